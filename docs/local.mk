nobase_dist_doc_DATA = README.md CONTRIBUTING.md LICENSE docs/explain.png \
	docs/architecture.md docs/arguments.md docs/benchmarks.md docs/check.md docs/cuda.md docs/datasets.md \
	docs/compare.md docs/guessing.md docs/cuda-library.md docs/subgroups.md \
	docs/dialects.md docs/explain.md docs/export.md docs/glossary.md docs/hardening.md docs/installing.md docs/llvm.md \
	docs/performance.md docs/python.md docs/recording.md docs/recording-format.md docs/report.md \
	docs/results.md docs/teaching.md docs/trace.md docs/tuning.md docs/tutorial.md

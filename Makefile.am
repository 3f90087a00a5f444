AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src $(BASE_CFLAGS)
AM_CFLAGS = -std=c17 -ffp-contract=off -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers -fPIC -fvisibility=hidden $(WERROR)
LDADD = libcommon.a $(BASE_LIBS)

# LLVM and an OpenCL driver never share a process, so there are three programs.
bin_PROGRAMS = oclude
pkglibexec_PROGRAMS = oclude-compile oclude-run
noinst_LIBRARIES = libcommon.a libpasses.a
ARFLAGS = cr

libcommon_a_SOURCES = \
	src/base/cells.c src/base/cells.h src/base/channel.c src/base/channel.h src/base/child.c \
	src/base/child.h src/base/files.c src/base/files.h src/base/journal.c src/base/journal.h \
	src/base/json.c src/base/json.h src/base/memory_file.c src/base/memory_file.h \
	src/base/quoting.c src/base/quoting.h src/base/statistics.c src/base/statistics.h \
	src/base/status.c src/base/status.h src/base/turns.c src/base/turns.h src/base/units.c \
	src/base/units.h \
	src/model/dtype.c src/model/dtype.h src/model/facts.h src/model/fill.c src/model/fill.h \
	src/model/hidden.h src/model/image.c src/model/image.h src/model/job.c src/model/job.h \
	src/model/launch.c src/model/launch.h src/model/literal.c src/model/literal.h \
	src/model/npy.c src/model/npy.h src/model/number.c src/model/number.h src/model/opcodes.h \
	src/model/signature.c src/model/signature.h src/model/trace.h src/model/type.c \
	src/model/type.h

oclude_SOURCES = \
	src/batch/batch.c src/batch/batch.h src/batch/dataset.c src/batch/dataset.h \
	src/batch/digest.c src/batch/digest.h src/batch/ledger.c src/batch/ledger.h \
	src/batch/manifest.c src/batch/manifest.h src/batch/merge.c src/batch/merge.h \
	src/batch/plan.c src/batch/plan.h src/batch/slurm.c src/batch/slurm.h \
	src/cli/batch.c src/cli/command_table.c src/cli/command_table.h src/cli/commands.c \
	src/cli/commands.h src/cli/explain.c src/cli/export.c src/cli/help.c src/cli/help.h \
	src/cli/hints.c src/cli/hints.h src/cli/interrupt.c src/cli/interrupt.h src/cli/main.c \
	src/cli/option_table.c src/cli/option_table.h src/cli/options.c src/cli/options.h \
	src/cli/output.c src/cli/output.h src/cli/progress.c src/cli/progress.h src/cli/tune.c \
	src/compile/cache.c src/compile/cache.h src/compile/command.c src/compile/command.h \
	src/compile/compiler.c src/compile/compiler.h src/compile/source.c src/compile/source.h \
	src/compile/toolchain.c src/compile/toolchain.h \
	src/export/benchmark.c src/export/benchmark.h src/export/export.c src/export/export.h \
	src/export/folder.c src/export/folder.h src/export/reference.c src/export/reference.h \
	src/export/simulation.c src/export/simulation.h src/export/sources.c src/export/sources.h \
	src/features/addresses.c src/features/addresses.h src/features/features.c \
	src/features/features.h src/features/survey.c src/features/survey.h \
	src/profile/counts.c src/profile/counts.h src/profile/describe.c src/profile/describe.h \
	src/profile/inspect.c src/profile/inspect.h src/profile/profile.c src/profile/profile.h \
	src/profile/result.c src/profile/result.h src/profile/timing.c src/profile/timing.h \
	src/profile/workshop.c src/profile/workshop.h \
	src/report/classic.c src/report/csv.c src/report/csv.h src/report/device.c \
	src/report/explanation.c src/report/figures.c src/report/inspection.c src/report/join.c \
	src/report/page.c src/report/report.h src/report/rows.c src/report/steps.c \
	src/report/table.c src/report/table.h src/report/text.c src/report/tuning.c \
	src/report/tuning_page.c \
	src/run/choose.c src/run/choose.h src/run/limits.c src/run/limits.h src/run/outcome.c \
	src/run/outcome.h src/run/program.c src/run/program.h src/run/runner.c src/run/runner.h \
	src/run/spare_cache.c src/run/spare_cache.h \
	src/search/bench.c src/search/bench.h src/search/candidate.c src/search/candidate.h \
	src/search/crosscheck.c src/search/crosscheck.h src/search/explore.c src/search/explore.h \
	src/search/faults.c src/search/faults.h src/search/geometry.c src/search/geometry.h \
	src/search/given.c src/search/given.h src/search/lean.c src/search/lean.h \
	src/search/memo.c src/search/memo.h src/search/quality.c src/search/quality.h \
	src/search/rules.c src/search/rules.h src/search/search.c src/search/search.h \
	src/search/trial.c src/search/trial.h \
	src/trace/capture.c src/trace/capture.h src/trace/follow.c src/trace/follow.h \
	src/trace/listing.c src/trace/listing.h src/trace/naming.c src/trace/naming.h \
	src/trace/sampling.c src/trace/sampling.h src/trace/script.c src/trace/script.h \
	src/trace/steps.c src/trace/steps.h \
	src/tune/arithmetic.c src/tune/arithmetic.h src/tune/crew.c src/tune/crew.h \
	src/tune/evaluate.c src/tune/evaluate.h src/tune/expression.c src/tune/expression.h \
	src/tune/level.c src/tune/level.h src/tune/problem.c src/tune/problem.h src/tune/ranking.c \
	src/tune/ranking.h src/tune/records.c src/tune/records.h src/tune/reference.c \
	src/tune/reference.h src/tune/replay.c src/tune/space.c src/tune/space.h \
	src/tune/strategy.c src/tune/strategy.h src/tune/syntax.c src/tune/syntax.h src/tune/t1.c \
	src/tune/t1.h src/tune/tune.c src/tune/tune.h src/tune/why.c src/tune/why.h \
	src/warp/estimate.c src/warp/estimate.h src/warp/explain.c src/warp/explain.h \
	src/warp/findings.c src/warp/findings.h src/warp/gpu.c src/warp/gpu.h src/warp/replay.c \
	src/warp/replay.h src/warp/request.c src/warp/request.h src/warp/sample.c \
	src/warp/sample.h src/warp/summary.c src/warp/summary.h

libpasses_a_SOURCES = \
	passes/alignment.c passes/alignment.h passes/barriers.c passes/builtins.c \
	passes/builtins.h passes/calls.c passes/cfg.c passes/cfg.h passes/constants.c \
	passes/constants.h passes/counters.c passes/depend.c passes/depend.h passes/fingerprint.c \
	passes/flatten.c passes/fuel.c passes/generic.c passes/given.c passes/given.h \
	passes/grewe.c passes/guards.c passes/idle.c passes/idle.h passes/instrument.c \
	passes/instrument.h passes/interval.c passes/interval.h passes/ir.c passes/ir.h \
	passes/kernel.c passes/kernel.h passes/lean.c passes/machine.c passes/machine.h \
	passes/mangle.c passes/mangle.h passes/objects.c passes/passes.h passes/print.c \
	passes/print.h passes/print_call.c passes/print_counters.c passes/print_flow.c \
	passes/print_intrinsic.c passes/print_memory.c passes/print_operation.c \
	passes/print_value.c passes/printer.h passes/proofs.c passes/proofs.h passes/ranges.c \
	passes/ranges.h passes/roles.c passes/shadow.c passes/shadow.h passes/survey.c \
	passes/tables.c passes/trace.c passes/uniform.c passes/uniform.h passes/usage.c \
	passes/variables.c passes/version.c passes/version.h
libpasses_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes $(LLVM_CFLAGS)

oclude_compile_SOURCES = \
	src/frontend/clang.c src/frontend/clang.h src/frontend/layout.c src/frontend/layout.h \
	src/frontend/main.c src/frontend/original.c src/frontend/original.h src/frontend/parse.c \
	src/frontend/parse.h
oclude_compile_CPPFLAGS = $(libpasses_a_CPPFLAGS)
oclude_compile_LDADD = libpasses.a $(LDADD) $(LLVM_LIBS)

# Automake knows no shared object without libtool, but links one as a program. LLVM is opt's own.
if PLUGIN
plugindir = $(pkglibdir)
plugin_PROGRAMS = oclude-count.so
endif
oclude_count_so_SOURCES = plugin/count.c plugin/count.h plugin/plugin.cpp
oclude_count_so_CPPFLAGS = $(libpasses_a_CPPFLAGS)
oclude_count_so_CXXFLAGS = $(LLVM_CXXFLAGS) -Wall -Wextra -Wno-missing-field-initializers -fPIC \
	-fvisibility=hidden $(WERROR)
# GLib cannot be unloaded.
oclude_count_so_LDFLAGS = -shared -Wl,-z,nodelete
oclude_count_so_LDADD = libpasses.a $(LDADD)

oclude_run_SOURCES = \
	runtime/arguments.c runtime/arguments.h runtime/build.c runtime/build.h runtime/compare.c \
	runtime/compare.h runtime/contents.c runtime/contents.h runtime/device.c runtime/device.h \
	runtime/flush.c runtime/flush.h runtime/launch.c runtime/launch.h runtime/main.c \
	runtime/measure.c runtime/measure.h runtime/opencl.c runtime/opencl.h runtime/outputs.c \
	runtime/outputs.h runtime/transfer.c runtime/transfer.h
oclude_run_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
oclude_run_LDADD = $(LDADD) $(OPENCL_LIBS)

BUILT_SOURCES = prelude.inc peaks.inc h100.inc wave64.inc page_css.inc page_js.inc \
	bench_mk.inc bench_h.inc bench_main.inc bench_options.inc bench_data.inc helpers.inc
AS_C_STRING = $(SED) -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'
prelude.inc: $(srcdir)/passes/prelude.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/prelude.cl >$@
peaks.inc: $(srcdir)/runtime/peaks.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/runtime/peaks.cl >$@
h100.inc: $(srcdir)/profiles/h100.json
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/profiles/h100.json >$@
wave64.inc: $(srcdir)/profiles/wave64.json
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/profiles/wave64.json >$@
page_css.inc: $(srcdir)/src/report/page.css
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/page.css >$@
page_js.inc: $(srcdir)/src/report/page.js
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/page.js >$@
bench_mk.inc: $(srcdir)/src/export/template/bench.mk
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/export/template/bench.mk >$@
bench_h.inc: $(srcdir)/src/export/template/bench.h
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/export/template/bench.h >$@
bench_main.inc: $(srcdir)/src/export/template/main.c
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/export/template/main.c >$@
bench_options.inc: $(srcdir)/src/export/template/options.c
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/export/template/options.c >$@
bench_data.inc: $(srcdir)/src/export/template/data.c
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/export/template/data.c >$@

# Where each helper is installed. A file and not a -D, so that configuring anew rebuilds its user.
helpers.inc: Makefile
	$(AM_V_GEN)for name in $(pkglibexec_PROGRAMS); do \
		path="$(pkglibexecdir)/$$(echo $$name | $(SED) '$(transform)')" && \
		relative=$$(realpath -ms --relative-to="$(bindir)" "$$path") && \
		printf '{"%s", "%s", "%s"},\n' $$name "$$relative" "$$path" || exit; \
	done >$@.tmp && mv $@.tmp $@
helpers_user = src/base/child.$(OBJEXT)
$(helpers_user): helpers.inc

man1_MANS = \
	man/oclude-batch.1 man/oclude-device.1 man/oclude-explain.1 man/oclude-export.1 \
	man/oclude-inspect.1 man/oclude-merge.1 man/oclude-trace.1 man/oclude-tune.1 man/oclude.1
SUFFIXES = .1.scd .1
.1.scd.1:
	$(AM_V_GEN)$(MKDIR_P) man && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@

nobase_dist_doc_DATA = README.md CONTRIBUTING.md LICENSE docs/explain.png \
	docs/architecture.md docs/arguments.md docs/benchmarks.md docs/datasets.md docs/explain.md \
	docs/export.md docs/hardening.md docs/installing.md docs/llvm.md docs/performance.md \
	docs/python.md docs/results.md docs/teaching.md docs/trace.md docs/tuning.md
samplesdir = $(pkgdatadir)/samples
dist_samples_DATA = \
	samples/histogram.cl samples/mandelbrot.cl samples/matmul.cl samples/matmul_tiled.cl \
	samples/reduce.cl samples/spmv.cl samples/stencil.cl samples/transpose.cl \
	samples/vecadd.cl
lessonsdir = $(samplesdir)/lessons
dist_lessons_DATA = \
	samples/lessons/banks.cl samples/lessons/coalescing.cl samples/lessons/divergence.cl
tuningdir = $(samplesdir)/tuning
dist_tuning_DATA = \
	samples/tuning/convolution.cl samples/tuning/matmul.cl
bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = completion/bash/oclude
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = completion/zsh/_oclude
profilesdir = $(pkgdatadir)/profiles
dist_profiles_DATA = \
	profiles/h100.json profiles/wave64.json

check_PROGRAMS = tests/unit/units tests/unit/evaluate tests/fuzz/mutate
tests_unit_evaluate_SOURCES = tests/unit/evaluate.c src/tune/arithmetic.c src/tune/expression.c src/tune/syntax.c
tests_unit_units_SOURCES = passes/mangle.c \
	tests/unit/units.c
tests_unit_units_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
# From an archive the linker takes what the targets need, and leaves the command's main.
check_LIBRARIES = tests/fuzz/libcommand.a
tests_fuzz_libcommand_a_SOURCES = passes/mangle.c
tests_fuzz_libcommand_a_LIBADD = $(oclude_OBJECTS)
tests_fuzz_libcommand_a_DEPENDENCIES = $(BUILT_SOURCES) $(oclude_OBJECTS)
tests_fuzz_mutate_SOURCES = tests/fuzz/mutate.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_fuzz_mutate_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_fuzz_mutate_LDADD = tests/fuzz/libcommand.a $(LDADD)

# The longest come first, so that no core waits for them at the end.
BATS_TESTS = \
	tests/language.bats tests/install.bats tests/twins.bats tests/oclgrind.bats tests/docs.bats \
	tests/faults.bats tests/scale.bats tests/explain.bats tests/tune.bats tests/batch.bats \
	tests/barriers.bats tests/cache.bats tests/cases.bats tests/export.bats tests/search.bats \
	tests/cli.bats tests/driver.bats tests/files.bats tests/completion.bats tests/trace.bats \
	tests/python.bats tests/process.bats tests/features.bats tests/fuzz.bats tests/slurm.bats \
	tests/plugin.bats
TESTS = $(BATS_TESTS) tests/unit/units
TEST_EXTENSIONS = .bats
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = bats --tap --print-output-on-failure
AM_TESTS_ENVIRONMENT = export OCLUDE_BUILD='$(abs_builddir)';
AM_DISTCHECK_CONFIGURE_FLAGS = --with-llvm-config='$(LLVM_CONFIG)'

EXTRA_DIST = src/export/template $(man1_MANS:=.scd) python tests/datasets tests/shown-commands tests/slurm-node examples \
	README passes/prelude.cl runtime/peaks.cl $(BATS_TESTS) bench scripts \
	src/report/page.css src/report/page.js tests/fuzz/seeds tests/helpers.bash tests/leaks.supp tests/cases tests/kernels tests/oracle
EXTRA_DIST += .ci .clang-format .clang-tidy .gitattributes .gitignore mypy.ini pyproject.toml ruff.toml \
	debian/changelog debian/control debian/copyright debian/rules debian/source
CLEANFILES = $(BUILT_SOURCES) $(man1_MANS)

# A folder in EXTRA_DIST is copied whole, with whatever Python and editors left in it.
dist-hook:
	cd "$(distdir)" && rm -rf python/build && find . \( -name __pycache__ -o -name '*.egg-info' \
		-o -name .mypy_cache -o -name .ruff_cache -o -name '*~' \) -prune -exec rm -rf {} +

uninstall-hook:
	for folder in "$(pkglibexecdir)" "$(pkglibdir)" "$(pkgdatadir)" "$(docdir)/docs"; do \
		test ! -d "$(DESTDIR)$$folder" || find "$(DESTDIR)$$folder" -type d -empty -delete || exit; \
	done
	test ! -d "$(DESTDIR)$(docdir)" || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(docdir)"

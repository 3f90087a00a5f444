AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src $(BASE_CFLAGS)
AM_CFLAGS = -std=c17 -ffp-contract=off -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wno-missing-field-initializers -fPIC -fvisibility=hidden $(WERROR)
LDADD = libcommon.a $(BASE_LIBS)

# LLVM and an OpenCL driver never share a process, so there are three programs.
bin_PROGRAMS = oclude
pkglibexec_PROGRAMS = oclude-compile oclude-run
noinst_LIBRARIES = libcommon.a libpasses.a
ARFLAGS = cr

# Each folder lists its own files.
libcommon_a_SOURCES =
libpasses_a_SOURCES =
oclude_SOURCES =
oclude_compile_SOURCES =
oclude_run_SOURCES =
include src/base/local.mk
include src/model/local.mk
include src/recording/local.mk
include src/compile/local.mk
include src/run/local.mk
include src/session/local.mk
include src/check/local.mk
include src/search/local.mk
include src/profile/local.mk
include src/trace/local.mk
include src/warp/local.mk
include src/features/local.mk
include src/compare/local.mk
include src/export/local.mk
include src/tune/local.mk
include src/timeline/local.mk
include src/report/local.mk
include src/batch/local.mk
include src/cli/local.mk
include src/frontend/local.mk
include src/frontend/cuda/local.mk
include cuda/local.mk
include passes/local.mk
include passes/ir/local.mk
include passes/analysis/local.mk
include passes/transform/local.mk
include passes/features/local.mk
include passes/backend/local.mk
include passes/cuda/local.mk
include runtime/local.mk
include recorder/local.mk

libpasses_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes $(LLVM_CFLAGS)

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

oclude_run_CPPFLAGS = $(AM_CPPFLAGS) $(OPENCL_CFLAGS)
oclude_run_LDADD = $(LDADD) $(OPENCL_LIBS)

BUILT_SOURCES = prelude.inc shadow.inc masks.inc peaks.inc fit.inc h100.inc h200.inc wave64.inc page_css.inc page_js.inc \
	explanation_js.inc recording_css.inc recording_js.inc timeline_js.inc \
	bench_mk.inc bench_h.inc bench_main.inc bench_options.inc bench_data.inc helpers.inc
BUILT_SOURCES += meetings.inc lane_order.inc half.inc library.inc outlined.inc collectives.inc
AS_C_STRING = $(SED) -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/'
prelude.inc: $(srcdir)/passes/backend/prelude.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/prelude.cl >$@
shadow.inc: $(srcdir)/passes/backend/shadow.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/shadow.cl >$@
library.inc: $(srcdir)/passes/backend/library.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/library.cl >$@
masks.inc: $(srcdir)/passes/backend/masks.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/masks.cl >$@
meetings.inc: $(srcdir)/passes/backend/meetings.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/meetings.cl >$@
lane_order.inc: $(srcdir)/passes/backend/lane_order.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/lane_order.cl >$@
half.inc: $(srcdir)/passes/backend/half.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/half.cl >$@
outlined.inc: $(srcdir)/passes/backend/outlined.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/outlined.cl >$@
collectives.inc: $(srcdir)/passes/backend/collectives.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/passes/backend/collectives.cl >$@
fit.inc: $(srcdir)/runtime/fit.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/runtime/fit.cl >$@
peaks.inc: $(srcdir)/runtime/peaks.cl
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/runtime/peaks.cl >$@
h100.inc: $(srcdir)/profiles/h100.json
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/profiles/h100.json >$@
h200.inc: $(srcdir)/profiles/h200.json
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/profiles/h200.json >$@
wave64.inc: $(srcdir)/profiles/wave64.json
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/profiles/wave64.json >$@
page_css.inc: $(srcdir)/src/report/page.css
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/page.css >$@
page_js.inc: $(srcdir)/src/report/page.js
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/page.js >$@
explanation_js.inc: $(srcdir)/src/report/explanation.js
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/explanation.js >$@
recording_css.inc: $(srcdir)/src/report/recording.css
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/recording.css >$@
recording_js.inc: $(srcdir)/src/report/recording.js
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/recording.js >$@
timeline_js.inc: $(srcdir)/src/report/timeline.js
	$(AM_V_GEN)$(AS_C_STRING) $(srcdir)/src/report/timeline.js >$@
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
	man/oclude-batch.1 man/oclude-check.1 man/oclude-compare.1 man/oclude-device.1 man/oclude-explain.1 \
	man/oclude-export.1 man/oclude-inspect.1 man/oclude-merge.1 man/oclude-record.1 man/oclude-report.1 \
	man/oclude-trace.1 man/oclude-tune.1 man/oclude.1
SUFFIXES = .1.scd .1
.1.scd.1:
	$(AM_V_GEN)$(MKDIR_P) man && $(SCDOC) <$< >$@.tmp && mv $@.tmp $@

include docs/local.mk
samplesdir = $(pkgdatadir)/samples
dist_samples_DATA = \
	samples/histogram.cl samples/histogram.cu samples/host.py samples/mandelbrot.cl \
	samples/mandelbrot.cu samples/matmul.cl samples/matmul.cu samples/matmul_tiled.cl \
	samples/matmul_tiled.cu samples/reduce.cl samples/reduce.cu samples/spmv.cl samples/spmv.cu \
	samples/stencil.cl samples/stencil.cu samples/transpose.cl samples/transpose.cu samples/vecadd.cl \
	samples/vecadd.cu
lessonsdir = $(samplesdir)/lessons
dist_lessons_DATA = \
	samples/lessons/banks.cl samples/lessons/banks.cu samples/lessons/coalescing.cl \
	samples/lessons/coalescing.cu samples/lessons/divergence.cl samples/lessons/divergence.cu \
	samples/lessons/debugging.cl samples/lessons/debugging.cu samples/lessons/races.cl \
	samples/lessons/races.cu samples/lessons/reduction.cl samples/lessons/reduction.cu \
	samples/lessons/histogram.cl samples/lessons/histogram.cu samples/lessons/scan.cl \
	samples/lessons/scan.cu
laddersdir = $(samplesdir)/ladders
dist_ladders_DATA = \
	samples/ladders/README.md samples/ladders/blur.cl samples/ladders/dice.cl \
	samples/ladders/integral.cl samples/ladders/ladders.tsv samples/ladders/largest.cl \
	samples/ladders/logistic.cl samples/ladders/matmul.cl samples/ladders/matvec.cl \
	samples/ladders/median.cl samples/ladders/moments.cl samples/ladders/nbody.cl \
	samples/ladders/nearest.cl samples/ladders/options.cl samples/ladders/saxpy.cl \
	samples/ladders/smooth.cl samples/ladders/softmax.cl samples/ladders/species.cl \
	samples/ladders/spmv.cl samples/ladders/stencil.cl samples/ladders/substitute.cl \
	samples/ladders/tallies.cl samples/ladders/transpose.cl samples/ladders/tree.cl \
	samples/ladders/window.cl
tuningdir = $(samplesdir)/tuning
dist_tuning_DATA = \
	samples/tuning/convolution.cl samples/tuning/distances.cl samples/tuning/matmul.cl
bashdir = $(datadir)/bash-completion/completions
dist_bash_DATA = completion/bash/oclude
zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = completion/zsh/_oclude
profilesdir = $(pkgdatadir)/profiles
dist_profiles_DATA = \
	profiles/h100.json profiles/h200.json profiles/wave64.json

AM_DISTCHECK_CONFIGURE_FLAGS = --with-llvm-config='$(LLVM_CONFIG)'

EXTRA_DIST = README bench examples python scripts $(man1_MANS:=.scd) passes/backend/prelude.cl \
	passes/backend/library.cl passes/backend/outlined.cl passes/backend/collectives.cl \
	passes/backend/shadow.cl passes/backend/masks.cl \
	passes/backend/meetings.cl passes/backend/lane_order.cl passes/backend/half.cl \
	runtime/fit.cl runtime/peaks.cl src/export/template src/report/page.css src/report/page.js \
	src/report/explanation.js src/report/recording.css src/report/recording.js src/report/timeline.js
EXTRA_DIST += .ci .clang-format .clang-tidy .gitattributes .gitignore mypy.ini pyproject.toml ruff.toml \
	debian/changelog debian/control debian/copyright debian/rules debian/source
include tests/local.mk
CLEANFILES = $(BUILT_SOURCES) $(man1_MANS)

# A folder in EXTRA_DIST is copied whole, with whatever the build, Python and editors left in it.
dist-hook: dist-stand-ins
	cd "$(distdir)" && rm -rf python/build && find . \( -name __pycache__ -o -name '*.egg-info' \
		-o -name .mypy_cache -o -name .ruff_cache -o -name '*~' -o -name '*.$(OBJEXT)' \
		-o -name $(DEPDIR) -o -name $(am__dirstamp) \) -prune -exec rm -rf {} +

uninstall-hook: uninstall-stand-ins
	for folder in "$(pkglibexecdir)" "$(pkglibdir)" "$(pkgdatadir)" "$(docdir)/docs"; do \
		test ! -d "$(DESTDIR)$$folder" || find "$(DESTDIR)$$folder" -type d -empty -delete || exit; \
	done
	test ! -d "$(DESTDIR)$(docdir)" || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(docdir)"

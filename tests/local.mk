# These need no device, and nothing built but themselves.
UNIT_TESTS = tests/passes/passes tests/unit/members tests/unit/units
check_PROGRAMS = $(UNIT_TESTS) tests/unit/evaluate tests/unit/options tests/fuzz/mutate \
	tests/unit/as_recorded
tests_unit_evaluate_SOURCES = tests/unit/evaluate.c src/tune/arithmetic.c src/tune/expression.c src/tune/syntax.c
tests_unit_units_SOURCES = passes/ir/mangle.c src/compile/command.c src/recording/words.c \
	tests/unit/codec.c tests/unit/driver_options.c tests/unit/launch.c tests/unit/suites.h tests/unit/units.c \
	tests/unit/words.c
tests_unit_units_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_unit_members_CPPFLAGS = $(libpasses_a_CPPFLAGS)
tests_unit_members_LDADD = $(LDADD) $(LLVM_LIBS)
tests_passes_passes_SOURCES = \
	src/compile/command.c src/frontend/clang.c src/frontend/layout.c src/frontend/parse.c \
	tests/passes/cases.c \
	tests/passes/compile.c tests/passes/compile.h \
	tests/passes/describe.c tests/passes/describe.h \
	tests/passes/generate.c tests/passes/generate.h \
	tests/passes/interpret.c tests/passes/interpret.h \
	tests/passes/intervals.c \
	tests/passes/main.c \
	tests/passes/plain.c tests/passes/plain.h \
	tests/passes/random_kernels.c \
	tests/passes/sharing.c \
	tests/passes/suites.h
tests_passes_passes_CPPFLAGS = $(libpasses_a_CPPFLAGS)
tests_passes_passes_LDADD = libpasses.a $(LDADD) $(LLVM_LIBS)
# From an archive the linker takes what the targets need, and leaves the command's main.
check_LIBRARIES = tests/fuzz/libcommand.a
tests_fuzz_libcommand_a_SOURCES = passes/ir/mangle.c
tests_fuzz_libcommand_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_fuzz_libcommand_a_LIBADD = $(oclude_OBJECTS)
tests_fuzz_libcommand_a_DEPENDENCIES = $(BUILT_SOURCES) $(oclude_OBJECTS)
tests_unit_options_LDADD = tests/fuzz/libcommand.a $(LDADD)
tests_unit_as_recorded_LDADD = tests/fuzz/libcommand.a $(LDADD)
tests_fuzz_mutate_SOURCES = tests/fuzz/mutate.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_fuzz_mutate_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_fuzz_mutate_LDADD = tests/fuzz/libcommand.a $(LDADD)
check_PROGRAMS += tests/hosts/own_loader tests/hosts/scenes
tests_hosts_own_loader_LDADD =
tests_hosts_scenes_SOURCES = \
	tests/hosts/host.c tests/hosts/host.h \
	tests/hosts/mix.c tests/hosts/mix.h \
	tests/hosts/scenes.c tests/hosts/scenes.h \
	tests/hosts/scenes_control.c tests/hosts/scenes_memory.c tests/hosts/scenes_programs.c
tests_hosts_scenes_LDADD = $(OPENCL_LIBS) -lpthread

# The longest come first, so that no core waits for them at the end.
BATS_TESTS = \
	tests/language.bats tests/install.bats tests/twins.bats tests/oclgrind.bats tests/docs.bats \
	tests/races.bats tests/subgroups.bats tests/replay.bats tests/record.bats tests/cuda.bats \
	tests/faults.bats tests/scale.bats tests/explain.bats tests/tune.bats tests/batch.bats \
	tests/interpreter.bats tests/guess.bats tests/graphs.bats tests/compare.bats tests/findings.bats \
	tests/cuda_library.bats tests/cuda_commands.bats tests/cuda_native.bats \
	tests/check.bats tests/compatibility.bats tests/launch.bats tests/launch_many.bats tests/tools.bats \
	tests/dialect.bats tests/truth.bats tests/barriers.bats tests/cache.bats tests/cases.bats tests/export.bats tests/search.bats \
	tests/cli.bats tests/driver.bats tests/files.bats tests/completion.bats tests/trace.bats \
	tests/python.bats tests/report.bats tests/process.bats tests/features.bats tests/fuzz.bats tests/slurm.bats \
	tests/launch_models.bats tests/aliases.bats tests/doubts.bats tests/plugin.bats tests/helpers.bats
TESTS = $(BATS_TESTS) $(UNIT_TESTS) tests/unit/options
QUICK_TESTS = \
	tests/faults.bats tests/cases.bats tests/search.bats tests/cli.bats tests/trace.bats \
	tests/features.bats tests/plugin.bats $(UNIT_TESTS)
# What can depend on the version of LLVM. The other files test the host's side, or use clang 14.
LLVM_TESTS = \
	tests/races.bats tests/subgroups.bats tests/dialect.bats tests/cuda.bats \
	tests/language.bats tests/twins.bats tests/scale.bats tests/explain.bats tests/barriers.bats \
	tests/check.bats tests/truth.bats tests/launch.bats tests/files.bats tests/aliases.bats \
	tests/interpreter.bats $(QUICK_TESTS)
TEST_EXTENSIONS = .bats
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = bats --tap --timing --print-output-on-failure
AM_TESTS_ENVIRONMENT = export OCLUDE_BUILD='$(abs_builddir)' OCLUDE_SOURCE='$(abs_srcdir)';

.PHONY: check-unit
check-unit: config.h $(BUILT_SOURCES)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) $(UNIT_TESTS)
	$(AM_V_at)$(AM_TESTS_ENVIRONMENT) for program in $(UNIT_TESTS); do $$program || exit; done

EXTRA_DIST += $(BATS_TESTS) tests/cases tests/datasets tests/fuzz/seeds tests/helpers.bash tests/scenes.bash \
	tests/census tests/compatibility tests/hosts \
	tests/kernels tests/leaks.supp tests/oracle tests/passes/cases tests/shown-commands tests/slurm-node

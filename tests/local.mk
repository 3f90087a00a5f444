check_PROGRAMS = tests/unit/units tests/unit/evaluate tests/fuzz/mutate
tests_unit_evaluate_SOURCES = tests/unit/evaluate.c src/tune/arithmetic.c src/tune/expression.c src/tune/syntax.c
tests_unit_units_SOURCES = passes/ir/mangle.c \
	tests/unit/units.c
tests_unit_units_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
# From an archive the linker takes what the targets need, and leaves the command's main.
check_LIBRARIES = tests/fuzz/libcommand.a
tests_fuzz_libcommand_a_SOURCES = passes/ir/mangle.c
tests_fuzz_libcommand_a_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_fuzz_libcommand_a_LIBADD = $(oclude_OBJECTS)
tests_fuzz_libcommand_a_DEPENDENCIES = $(BUILT_SOURCES) $(oclude_OBJECTS)
tests_fuzz_mutate_SOURCES = tests/fuzz/mutate.c tests/fuzz/targets.c tests/fuzz/targets.h
tests_fuzz_mutate_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/passes
tests_fuzz_mutate_LDADD = tests/fuzz/libcommand.a $(LDADD)

# The longest come first, so that no core waits for them at the end.
BATS_TESTS = \
	tests/language.bats tests/install.bats tests/twins.bats tests/oclgrind.bats tests/docs.bats \
	tests/faults.bats tests/scale.bats tests/explain.bats tests/tune.bats tests/batch.bats \
	tests/compatibility.bats tests/launch.bats \
	tests/barriers.bats tests/cache.bats tests/cases.bats tests/export.bats tests/search.bats \
	tests/cli.bats tests/driver.bats tests/files.bats tests/completion.bats tests/trace.bats \
	tests/python.bats tests/process.bats tests/features.bats tests/fuzz.bats tests/slurm.bats \
	tests/launch_models.bats tests/aliases.bats tests/plugin.bats tests/helpers.bats
TESTS = $(BATS_TESTS) tests/unit/units
TEST_EXTENSIONS = .bats
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
BATS_LOG_DRIVER = $(LOG_DRIVER)
BATS_LOG_COMPILER = bats --tap --print-output-on-failure
AM_TESTS_ENVIRONMENT = export OCLUDE_BUILD='$(abs_builddir)';

EXTRA_DIST += $(BATS_TESTS) tests/cases tests/datasets tests/fuzz/seeds tests/helpers.bash \
	tests/compatibility \
	tests/kernels tests/leaks.supp tests/oracle tests/shown-commands tests/slurm-node

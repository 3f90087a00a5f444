/* A host program's build options, and what becomes of them for each compiler. */
#include "model/driver_options.h"
#include "base/status.h"
#include "compile/command.h"
#include "suites.h"

typedef struct {
    Job job;
    GPtrArray *strings;
    GPtrArray *ignored;
    GError *error;
} Taken;

static Taken take(const char *options)
{
    GPtrArray *lists[5];
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        lists[i] = g_ptr_array_new_null_terminated(1, i < 2 ? NULL : g_free, true);
    Taken taken = {{lists[0], .definitions = lists[1], .include_folders = lists[0],
                    .cl_options = lists[2], .language = "CL1.2", .level = 2},
                   lists[3],
                   lists[4]};
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    bool done =
        job_take_driver_options(&taken.job, words, taken.strings, taken.ignored, &taken.error);
    g_assert_true(done == !taken.error);
    return taken;
}

static void taken_clear(Taken *taken)
{
    g_ptr_array_unref(taken->job.files);
    g_ptr_array_unref(taken->job.definitions);
    g_ptr_array_unref(taken->job.cl_options);
    g_ptr_array_unref(taken->strings);
    g_ptr_array_unref(taken->ignored);
    g_clear_error(&taken->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taken, taken_clear)

static void assert_list(const GPtrArray *list, const char *expected)
{
    g_autofree char *joined = g_strjoinv(" ", (GStrv)list->pdata);
    g_assert_cmpstr(joined, ==, expected);
}

static void assert_driver_gets(const Job *job, const char *platform, const char *expected)
{
    g_autofree char *options =
        command_for_original(job, &(DeviceInfo){.platform = (char *)platform});
    g_assert_cmpstr(options, ==, expected);
}

static void test_macros(void)
{
    g_auto(Taken) taken = take("-DA=1 -D AB=2 -I folder -Iother -D F(x)=x -UA -U F -DA=3 -D");
    assert_list(taken.job.definitions, "AB=2 A=3");
    assert_list(taken.job.cl_options, "-UA -UF");
    assert_list(taken.ignored, "-D");
    assert_driver_gets(&taken.job, "any", "-cl-std=CL1.2");
}

static void test_vendors(void)
{
    g_auto(Taken) taken = take("-Werror -g -cl-nv-maxrregcount 32 -cl-nv-verbose -cl-mad-enable "
                               "-cl-intel-256-GRF-per-thread -fno-bin-llvmir -x spir -spir-std=1.2 "
                               "-create-library -cl-std=CL2.2 -mllvm -O0 -cl-unheard-of -O5");
    g_assert_cmpint(taken.job.level, ==, 3);
    assert_list(taken.ignored, "-mllvm=-O0 -cl-unheard-of");
    assert_driver_gets(&taken.job, "Portable Computing Language", "-cl-std=CL2.0 -cl-mad-enable");
    assert_driver_gets(&taken.job, "NVIDIA CUDA",
                       "-cl-std=CL2.0 -cl-nv-maxrregcount=32 -cl-mad-enable");
    assert_driver_gets(&taken.job, "Intel(R) OpenCL Graphics",
                       "-cl-std=CL2.0 -cl-mad-enable -cl-intel-256-GRF-per-thread");
}

static void test_no_optimiser(void)
{
    const char *const spellings[] = {"-O0", "-cl-opt-disable -O3"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_auto(Taken) taken = take(spellings[i]);
        g_assert_cmpint(taken.job.level, ==, 0);
        assert_list(taken.job.cl_options, "-cl-opt-disable");
    }
}

static void test_refusals(void)
{
    const char *const refused[] = {"-cl-std=CL9.9", "-include first.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_auto(Taken) taken = take(refused[i]);
        g_assert_cmpint(status_of(taken.error), ==, STATUS_UNSUPPORTED);
    }
}

void add_driver_option_tests(void)
{
    g_test_add_func("/driver-options/macros", test_macros);
    g_test_add_func("/driver-options/vendors", test_vendors);
    g_test_add_func("/driver-options/no-optimiser", test_no_optimiser);
    g_test_add_func("/driver-options/refusals", test_refusals);
}

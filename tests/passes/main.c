/* Tests of the passes, without a device. `-l` lists them, and `-p /cases/guards.cl` runs one. */
#include "suites.h"

#include <glib.h>

int main(int argc, char **argv)
{
    g_setenv("OCLUDE_VERIFY", "1", TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    add_interval_tests();
    add_random_kernel_tests();
    add_sharing_tests();
    add_case_tests();
    return g_test_run();
}

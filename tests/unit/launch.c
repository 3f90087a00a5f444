/* Arguments that share a buffer, and NULL. */
#include "model/launch.h"
#include "suites.h"

enum { INTS, LONGS, NOTHING };

/* Ten ints that count up, with room for 16; longs from byte 12 of those; and NULL. */
static Launch *aliased_launch(Signature *signature)
{
    for (size_t i = INTS; i <= NOTHING; i++)
        *list_add(signature, args) = (Arg){.kind = ARG_BUFFER,
                                           .space = SPACE_GLOBAL,
                                           .type = type_new(TYPE_INT, i == LONGS ? 8 : 4)};
    Launch *launch = launch_new(signature_number_inputs(signature));
    launch->bindings[INTS].extent[0] = 10;
    launch->bindings[INTS].capacity = 16;
    launch->fills[INTS] = (Fill){FILL_IOTA, 1, {{.whole = 1}}};
    launch->bindings[LONGS].buffer = INTS;
    launch->bindings[LONGS].offset = 12;
    launch->bindings[NOTHING].buffer = NO_BUFFER;
    return launch;
}

static void test_sizes(void)
{
    g_auto(Signature) signature = {0};
    g_autoptr(Launch) launch = aliased_launch(&signature);
    g_assert_cmpuint(launch_bytes(launch, INTS), ==, 40);
    /* The 28 bytes from the offset on hold three whole longs, and the 52 of the capacity six. */
    g_assert_cmpuint(launch_elements(launch, LONGS), ==, 3);
    g_assert_cmpuint(launch_bytes(launch, LONGS), ==, 24);
    g_assert_cmpuint(launch_capacity_bytes(launch, LONGS), ==, 48);
    g_assert_cmpuint(launch_least_elements(launch, INTS), ==, 5);
    g_assert_true(launch_is_null(launch, NOTHING) && !launch_is_null(launch, LONGS));
    g_assert_cmpuint(launch_capacity_bytes(launch, NOTHING), ==, 0);
    g_assert_cmpuint(launch_elements(launch, NOTHING), ==, 0);
    g_assert_true(launch_may_resize(launch, INTS));
    g_assert_false(launch_may_resize(launch, LONGS) || launch_may_resize(launch, NOTHING));

    launch->bindings[LONGS].offset = 41;
    g_assert_cmpuint(launch_bytes(launch, LONGS), ==, 0);
    g_assert_cmpuint(launch_least_elements(launch, INTS), ==, 13);
}

static void test_contents(void)
{
    g_auto(Signature) signature = {0};
    g_autoptr(Launch) launch = aliased_launch(&signature);
    g_autoptr(Launch) copy = launch_copy(launch);
    g_autoptr(Launch) decoded = codec_copy(&launch_codec, launch);
    decoded->signature = &signature;
    const Launch *forms[] = {launch, copy, decoded};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        static const int32_t expected[13] = {3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0};
        int32_t data[13] = {0};
        g_assert_true(launch_contents(forms[i], LONGS, (uint8_t *)data, NULL));
        g_assert_true(launch_contents(forms[i], NOTHING, (uint8_t *)data, NULL));
        g_assert_cmpmem(data, sizeof data, expected, sizeof expected);
    }
}

void add_launch_tests(void)
{
    g_test_add_func("/launch/sizes-of-aliases", test_sizes);
    g_test_add_func("/launch/contents-of-aliases", test_contents);
}

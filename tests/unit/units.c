/* Unit tests of what is easier to check from the inside. GLib prints the seed of its random tests.
 */
#include "base/units.h"
#include "base/statistics.h"
#include "ir/mangle.h"
#include "model/fill.h"
#include "model/hidden.h"
#include "model/literal.h"
#include "suites.h"

#include <math.h>

static void test_demangle(void)
{
    Demangled call = demangle("_Z6remquoDv4_fS_PU3AS1Dv4_i");
    g_assert_true(call.has_params);
    g_assert_cmpstr(call.name, ==, "remquo");
    g_assert_cmpuint(call.n_params, ==, 3);
    g_assert_cmpstr(call.params[1].type, ==, "float4");
    g_assert_true(call.params[2].is_pointer && call.params[2].is_signed &&
                  call.params[2].size == 16);

    call = demangle("_Z25atomic_fetch_add_explicitPU3AS4VU7_Atomicjj12memory_order.2");
    g_assert_cmpstr(call.params[0].type, ==, "atomic_uint");
    g_assert_true(call.params[0].is_volatile);
    g_assert_cmpstr(call.params[2].type, ==, "memory_order");

    g_assert_cmpuint(demangle("_Z12get_work_dimv").n_params, ==, 0);
    call = demangle("printf");
    g_assert_cmpstr(call.name, ==, "printf");
    const char *const damaged[] = {"_Z", "_Z99x", "_Z1fS_", "_Z1fDv4", "_Z1fPPPf", "_Z1fU3AS"};
    for (size_t i = 0; i < G_N_ELEMENTS(damaged); i++)
        g_assert_false(demangle(damaged[i]).has_params);
}

static void test_every_half_survives(void)
{
    const Type half = {.kind = TYPE_FLOAT, .size = 2};
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        Number number = number_load(&half, &bits);
        uint16_t stored = 0;
        number_store(&half, number, &stored);
        g_assert_true(isnan(number.real) || stored == bits);
    }
    g_assert_cmpfloat(number_load(&half, &(uint16_t){0x3555}).real, ==, 0.333251953125);
    g_assert_cmpfloat(number_from_double(&half, 2049).real, ==, 2048);
    g_assert_cmpfloat(number_from_double(&half, 2051).real, ==, 2052);
}

static void test_numbers_survive_as_text(void)
{
    for (int round = 0; round < 2000; round++) {
        Type scalar = {.kind = (TypeKind)g_test_rand_int_range(TYPE_INT, TYPE_FLOAT + 1),
                       .size = 1U << g_test_rand_int_range(1, 4)};
        uint64_t bits = fill_mix(g_test_rand_int());
        Number number = number_load(&scalar, &bits);
        g_autoptr(GString) text = g_string_new(NULL);
        number_append(text, &scalar, number);
        Number parsed = {0};
        g_assert_true(number_parse(&scalar, text->str, false, &parsed));
        g_assert_true(parsed.whole == number.whole || (isnan(parsed.real) && isnan(number.real)));
    }
}

static void test_random_floats_are_normal_and_keep_their_place(void)
{
    enum { COUNT = 4096 };
    g_autoptr(Type) type = type_new(TYPE_FLOAT, sizeof(float));
    g_autoptr(GArray) leaves = type_leaves(type, false);
    Fill fill = fill_random((Number){.real = 0}, (Number){.real = 4 * FLT_MIN});
    uint64_t key = g_test_rand_int();
    static float dense[COUNT];
    static float spaced[COUNT];
    fill_write(&fill, (Leaf *)leaves->data, key, (uint8_t *)dense, sizeof(float), 0, COUNT);
    fill_write(&fill, (Leaf *)leaves->data, key, (uint8_t *)spaced, 2 * sizeof(float), 0,
               COUNT / 2);
    for (size_t i = 0; i < COUNT; i++)
        g_assert_true(isnormal(dense[i]) && dense[i] < 4 * FLT_MIN);
    for (size_t i = 0; i < COUNT / 2; i++)
        g_assert_cmpfloat(spaced[2 * i], ==, dense[i]);
}

/* One number at a time takes the plain path, and a whole buffer the vectorised one. */
static void test_fills_do_not_depend_on_their_pieces(void)
{
    enum { COUNT = 700, FIRST = 13 };
    static const char *const rules[] = {"random:1:100", "iota:3", "7"};
    for (TypeKind kind = TYPE_INT; kind <= TYPE_FLOAT; kind++) {
        for (size_t size = kind == TYPE_FLOAT ? 2 : 1; size <= 8; size *= 2) {
            g_autoptr(Type) type = type_new(kind, size);
            g_autoptr(GArray) leaves = type_leaves(type, false);
            for (size_t variant = 0; variant < 2 * G_N_ELEMENTS(rules); variant++) {
                Fill fill;
                g_assert_true(fill_parse(type, rules[variant / 2], &fill, NULL));
                size_t stride = size << variant % 2;
                uint64_t key = g_test_rand_int();
                g_autofree uint8_t *whole = g_malloc0(COUNT * stride);
                g_autofree uint8_t *pieces = g_malloc0(COUNT * stride);
                fill_write(&fill, (Leaf *)leaves->data, key, whole, stride, FIRST, COUNT);
                for (size_t i = 0; i < COUNT; i++)
                    fill_write(&fill, (Leaf *)leaves->data, key, pieces + i * stride, stride,
                               FIRST + i, 1);
                g_assert_cmpmem(whole, COUNT * stride, pieces, COUNT * stride);
            }
        }
    }
}

static void test_probe_group_count(void)
{
    for (uint64_t groups = 1; groups < 300; groups++) {
        for (unsigned shift = 0; shift < 6; shift++) {
            uint64_t running = 0;
            for (uint64_t group = 0; group < groups; group++)
                running +=
                    ((group ^ group >> shift) & ((1U << shift) - 1)) == 0 || group == groups - 1;
            g_assert_cmpuint(probe_group_count(groups, shift), ==, running);
        }
    }
}

static void test_literals(void)
{
    const char *text = "{'descr': [('a', '<f4', (2L,))], \"order\": False, }";
    g_autoptr(json_t) parsed = literal_parse(text, strlen(text));
    g_autoptr(json_t) expected =
        json_loads("{\"descr\": [[\"a\", \"<f4\", [2]]], \"order\": false}", 0, NULL);
    g_assert_true(json_equal(parsed, expected));
    for (size_t cut = 0; cut < strlen(text); cut++)
        g_assert_null(literal_parse(text, cut));
    g_autofree char *deep = g_strnfill(100000, '[');
    g_assert_null(literal_parse(deep, strlen(deep)));
}

static void test_summary(void)
{
    const double samples[] = {3, 1, 2, 100, 4, 2};
    Summary summary = summarise(samples, G_N_ELEMENTS(samples));
    g_assert_true(summary.median == 2.5 && summary.min == 1 && summary.max == 100);
    g_assert_cmpfloat_with_epsilon(summary.mean, 112.0 / 6, 1e-9);
    g_assert_cmpfloat_with_epsilon(summary.spread, 1.4826, 1e-9);
    g_assert_cmpuint(summary.outliers, ==, 1);
}

static void assert_reads(Quantity quantity, const char *text)
{
    g_assert_cmpstr(quantity.text, ==, text);
}

static void test_quantities(void)
{
    assert_reads(grouped((long double)UINT64_MAX), "18,446,744,073,709,551,615");
    assert_reads(grouped(1234.5L), "1,234.5");
    assert_reads(in_bytes(1536), "1.5 KiB");
    assert_reads(rounded(0.00012345), "0.000123");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/mangle/demangle", test_demangle);
    g_test_add_func("/number/every-half-survives", test_every_half_survives);
    g_test_add_func("/number/survives-as-text", test_numbers_survive_as_text);
    g_test_add_func("/fill/random-floats", test_random_floats_are_normal_and_keep_their_place);
    g_test_add_func("/fill/pieces", test_fills_do_not_depend_on_their_pieces);
    g_test_add_func("/hidden/probe-group-count", test_probe_group_count);
    g_test_add_func("/literal/parse", test_literals);
    g_test_add_func("/statistics/summary", test_summary);
    g_test_add_func("/units/quantities", test_quantities);
    add_codec_tests();
    add_driver_option_tests();
    add_launch_tests();
    add_word_tests();
    return g_test_run();
}

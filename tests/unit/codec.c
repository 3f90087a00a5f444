/* Lists, and structs on their way through JSON text and back. */
#include "base/codec.h"
#include "suites.h"

#include <float.h>
#include <math.h>

typedef struct {
    int number;
    char *name;
} Inner;

typedef struct {
    bool flag;
    int negative;
    unsigned large;
    int64_t least;
    uint64_t most;
    char *text;
    char *path;
    GStrv words;
    GBytes *bytes;
    json_t *json;
    uint64_t array[3];
    Inner inner;
    Inner *pointer;
    Inner *inners;
    size_t n_inners;
    double *reals;
    size_t n_reals;
    char **texts;
    size_t n_texts;
} Shapes;

static const Codec inner_codec = {MEMBERS(Inner, MEMBER(Inner, number), MEMBER(Inner, name))};
DECLARE_CODEC(Shapes, shapes)
const Codec shapes_codec = {
    MEMBERS(Shapes, MEMBER(Shapes, flag), MEMBER(Shapes, negative), MEMBER(Shapes, large),
            MEMBER(Shapes, least), MEMBER(Shapes, most), MEMBER(Shapes, text),
            MEMBER_AS(Shapes, path, raw_codec), MEMBER_AS(Shapes, words, raw_strv_codec),
            MEMBER(Shapes, bytes), MEMBER(Shapes, json), ARRAY(Shapes, array),
            MEMBER_AS(Shapes, inner, inner_codec), POINTER_TO(Shapes, pointer, inner_codec),
            LIST_OF(Shapes, inners, inner_codec), LIST(Shapes, reals), LIST(Shapes, texts))};

static Shapes *through_text(const Shapes *shapes)
{
    g_autoptr(json_t) sent = codec_encode(&shapes_codec, shapes);
    g_autofree char *text = json_dumps(sent, 0);
    g_autoptr(json_t) received = json_loads(text, 0, NULL);
    g_assert_nonnull(received);
    return codec_new(&shapes_codec, received);
}

static void test_list(void)
{
    g_auto(Shapes) shapes = {0};
    FOR_EACH (real, &shapes, reals)
        g_assert_not_reached();
    for (int i = 1; i <= 100; i++) {
        double *added = list_add(&shapes, reals);
        g_assert_true(*added == 0 && added == list_last(&shapes, reals));
        *added = i;
    }
    /* 70 and 100 items have the same room, and what was dropped must not come back. */
    list_resize(&shapes, reals, 70);
    list_resize(&shapes, reals, 300);
    double sum = 0;
    FOR_EACH (real, &shapes, reals)
        sum += *real;
    g_assert_cmpfloat(sum, ==, 70.0 * 71 / 2);
    list_resize(&shapes, reals, 0);
    g_assert_true(*list_add(&shapes, reals) == 0 && shapes.n_reals == 1);
}

static void test_every_shape(void)
{
    g_autoptr(json_t) json = json_pack("{si}", "key", 1);
    Shapes sent = {true,
                   INT_MIN,
                   UINT_MAX,
                   INT64_MIN,
                   UINT64_MAX,
                   "\"caf\u00e9\"\n",
                   .json = json,
                   .array = {0, 5, 0},
                   .inner = {1, ""},
                   .pointer = &(Inner){0},
                   .inners = (Inner[]){{0}, {2, "two"}},
                   .n_inners = 2,
                   .texts = (char *[]){NULL, "last"},
                   .n_texts = 2};
    g_autoptr(Shapes) got = through_text(&sent);
    g_assert_true(got->flag && got->negative == INT_MIN && got->large == UINT_MAX);
    g_assert_true(got->least == INT64_MIN && got->most == UINT64_MAX);
    g_assert_cmpstr(got->text, ==, sent.text);
    g_assert_true(json_equal(got->json, json));
    g_assert_cmpmem(got->array, sizeof got->array, sent.array, sizeof sent.array);
    g_assert_cmpint(got->inner.number, ==, 1);
    g_assert_cmpstr(got->inner.name, ==, "");
    g_assert_true(got->pointer && !got->pointer->number && !got->pointer->name);
    g_assert_true(got->n_inners == 2 && !got->inners[0].name && got->inners[1].number == 2);
    g_assert_true(got->n_texts == 2 && !got->texts[0]);
    g_assert_cmpstr(got->texts[1], ==, "last");

    /* A list that was decoded can grow, and a copy shares nothing. */
    list_add(got, inners)->number = 3;
    g_autoptr(Shapes) copy = codec_copy(&shapes_codec, got);
    shapes_clear(got);
    g_assert_true(!got->inners && !got->n_inners && !got->pointer && !got->flag);
    g_assert_cmpstr(copy->inners[1].name, ==, "two");
    g_assert_cmpint(copy->inners[2].number, ==, 3);
}

static void test_zeros(void)
{
    static const char zeros[sizeof(Shapes)];
    g_autoptr(Shapes) got = through_text(&(Shapes){0});
    g_assert_cmpmem(got, sizeof *got, zeros, sizeof zeros);
}

static void test_reals(void)
{
    double reals[] = {0, -0.0, 0.1, 1.0 / 3, DBL_MAX, DBL_TRUE_MIN, INFINITY, -INFINITY, NAN};
    size_t count = G_N_ELEMENTS(reals);
    g_autoptr(Shapes) got = through_text(&(Shapes){.reals = reals, .n_reals = count});
    g_assert_cmpuint(got->n_reals, ==, count);
    g_assert_cmpmem(got->reals, sizeof reals - sizeof *reals, reals, sizeof reals - sizeof *reals);
    g_assert_true(isnan(got->reals[count - 1]));
}

static void test_raw_bytes(void)
{
    char all[257] = {0};
    for (int i = 1; i < 256; i++)
        all[i] = (char)i;
    char *words[] = {all + 1, "", "caf\u00e9", "\xc3", NULL};
    for (size_t size = 0; size <= 256; size += size < 4 ? 1 : 252) {
        g_autoptr(GBytes) bytes = g_bytes_new(all, size);
        g_autoptr(Shapes) got = through_text(
            &(Shapes){.text = "a\xffz", .path = all + 1, .words = words, .bytes = bytes});
        g_assert_true(got->bytes && g_bytes_equal(got->bytes, bytes));
        g_assert_cmpstr(got->path, ==, all + 1);
        g_assert_cmpstrv(got->words, words);
        g_assert_cmpstr(got->text, ==, "a\ufffdz");
    }
}

void add_codec_tests(void)
{
    g_test_add_func("/list/grows-with-zeros", test_list);
    g_test_add_func("/codec/every-shape", test_every_shape);
    g_test_add_func("/codec/zeros", test_zeros);
    g_test_add_func("/codec/reals", test_reals);
    g_test_add_func("/codec/raw-bytes", test_raw_bytes);
}

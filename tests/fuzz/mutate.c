/* Runs a fuzz target without libFuzzer, on its seeds and on random edits of them:
 *
 *     FUZZ_TARGET=npy mutate SEED RUNS FILE...
 *
 * It prints how many of the edits were accepted. After a failure, ./input is the one to blame. */
#include "targets.h"

#include "base/files.h"

#include <stdio.h>
#include <unistd.h>

#define MOST_EDITS 3
#define LONGEST_PIECE 24

static const char *const awkward[] = {
    "0",
    "-1",
    "256",
    "1e308",
    "2147483648",
    "9223372036854775807",
    "-9223372036854775808",
    "\n",
    "\r",
    "\"",
    "'",
    ",",
    "null",
    "[]",
    "\xef\xbb\xbf",
    "\xff",
};

static size_t below(GRand *random, size_t end)
{
    return g_rand_int(random) % end;
}

static void edit(GString *text, const GString *other, GRand *random)
{
    size_t at = below(random, text->len + 1);
    size_t length = below(random, MIN(text->len - at, LONGEST_PIECE) + 1);
    size_t from = below(random, other->len + 1);
    switch (below(random, 5)) {
    case 0:
        g_string_erase(text, (gssize)at, (gssize)length);
        break;
    case 1:
        g_string_insert_len(text, (gssize)at, other->str + from,
                            (gssize)below(random, MIN(other->len - from, LONGEST_PIECE) + 1));
        break;
    case 2:
        g_string_overwrite_len(text, at, &(char){(char)below(random, 256)}, 1);
        break;
    case 3:
        g_string_truncate(text, at);
        break;
    default:
        at += strcspn(text->str + at, G_CSET_DIGITS);
        g_string_erase(text, (gssize)at, (gssize)strspn(text->str + at, G_CSET_DIGITS));
        g_string_insert(text, (gssize)at, awkward[below(random, G_N_ELEMENTS(awkward))]);
    }
}

static bool try_input(const GString *text)
{
    unlink("input");
    g_assert_true(file_write("input", text->str, text->len, NULL));
    return fuzz_run((const uint8_t *)text->str, text->len);
}

static void free_text(void *text)
{
    g_string_free(text, true);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, >, 3);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_ascii_strtoull(argv[1], NULL, 10));
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func(free_text);
    for (int i = 3; i < argc; i++) {
        g_autofree char *text = NULL;
        size_t size = 0;
        g_assert_true(g_file_get_contents(argv[i], &text, &size, NULL));
        g_ptr_array_add(seeds, g_string_new_len(text, (gssize)size));
        try_input(seeds->pdata[seeds->len - 1]);
    }
    size_t accepted = 0;
    for (uint64_t runs = g_ascii_strtoull(argv[2], NULL, 10); runs > 0; runs--) {
        const GString *seed = seeds->pdata[below(random, seeds->len)];
        g_autoptr(GString) text = g_string_new_len(seed->str, (gssize)seed->len);
        for (size_t edits = 1 + below(random, MOST_EDITS); edits > 0; edits--)
            edit(text, seeds->pdata[below(random, seeds->len)], random);
        accepted += try_input(text);
    }
    printf("%zu\n", accepted);
    return 0;
}

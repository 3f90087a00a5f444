#include "recording/words.h"
#include "suites.h"

#include <glib.h>

static void test_words(void)
{
    static const char *const cases[][2] = {
        {"", ""},
        {" \t-w\r\n-D  A=1 ", "-w|-D|A=1"},
        {"-I \"my headers\" -I\"a b\"/c -I a\\ b", "-I|my headers|-Ia b/c|-I|a b"},
        {"-DT=\"float\" -D \"U=unsigned int\" -DV='long int'",
         "-DT=float|-D|U=unsigned int|-DV=long int"},
        {"-DH=\"a.h\" -DC='x' -DN='\\n' -DS=\\\"text\\\"",
         "-DH=\"a.h\"|-DC='x'|-DN='\\n'|-DS=\"text\""},
        {"-DOPEN=\" a", "-DOPEN=\"|a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char **words = option_words(cases[i][0]);
        g_autofree char *joined = g_strjoinv("|", words);
        g_assert_cmpstr(joined, ==, cases[i][1]);
    }
}

/* The list and the words share one block, whose end the sanitizers watch. */
static void test_words_fit(void)
{
    for (int round = 0; round < 5000; round++) {
        char text[12] = "";
        for (int i = g_test_rand_int_range(0, sizeof text); i-- > 0;)
            text[i] = " a=\"'\\"[g_test_rand_int_range(0, 6)];
        g_autofree char **words = option_words(text);
        g_autofree char *joined = g_strjoinv(" ", words);
        g_assert_cmpuint(strlen(joined), <=, strlen(text));
    }
}

void add_word_tests(void)
{
    g_test_add_func("/words/quotes", test_words);
    g_test_add_func("/words/fit", test_words_fit);
}

/* Each row of the options' table says what it affects, and says the truth: the option changes the
 * text of stored files, and the key of the search's cache, exactly if its setting claims to. */
#include "cli/option_table.h"

/* Each option takes one of these, or the last choice that its placeholder lists. None is a default.
 */
static const char *const values[] = {"3", "a=1", "1/2", "l-mad-enable", "4", "error", NULL};

static Options before_any_option(void)
{
    static char *argv[] = {PACKAGE, "k.cl", NULL};
    Options options;
    g_assert_true(options_parse(&options, 2, argv, NULL));
    /* Parsing adds these defaults after the last option. */
    options.job.counts = options.job.times = false;
    g_ptr_array_set_size(options.batch.devices, 0);
    return options;
}

static void use(Options *options, const Option *option)
{
    const char *choice = option->value ? strrchr(option->value, '|') : NULL;
    bool is_taken = choice && option->take(options, option, choice + 1);
    for (const char *const *value = values; !is_taken && *value; value++)
        is_taken = option->take(options, option, *value);
    g_assert_true(is_taken);
}

static char *text_of(const Options *options, Affects what)
{
    GString *text = g_string_new(NULL);
    settings_append(text, &options->job, what);
    return g_string_free(text, false);
}

static void check_claim(const Option *option, Affects what)
{
    g_auto(Options) options = before_any_option();
    g_autofree char *before = text_of(&options, what);
    use(&options, option);
    g_autofree char *after = text_of(&options, what);
    g_assert_cmpint(!g_str_equal(before, after), ==, setting_affects(option->setting, what));
}

/* A member of the Job that no setting writes would be missing from both. */
static void check_job_is_untouched(const Option *option)
{
    g_auto(Options) options = before_any_option();
    uint8_t before[sizeof(Job)];
    memcpy(before, &options.job, sizeof before);
    use(&options, option);
    /* These decide no figure. */
    options.job.save_folder = options.job.keep_folder = NULL;
    options.job.ignore_cache = false;
    g_assert_cmpmem(before, sizeof before, &options.job, sizeof options.job);
}

static void test_row(const void *row)
{
    const Option *option = row;
    g_assert_cmpint(option->setting, !=, SETTING_UNSTATED);
    g_assert_nonnull(option->help);
    check_claim(option, AFFECTS_STORED);
    check_claim(option, AFFECTS_SEARCH);
    if (option->setting == SETTING_NONE || option->setting == SETTING_OF_COMMAND)
        check_job_is_untouched(option);
}

/* Each of a Job's own settings is written somewhere. */
static void test_settings(void)
{
    for (Setting setting = SETTING_LEVEL; setting < N_SETTINGS; setting++)
        g_assert_true(setting_affects(setting, AFFECTS_STORED | AFFECTS_SEARCH));
}

/* Release 1.0 wrote this text for these options, and knows its datasets by a hash of it. */
static void test_stored_text(void)
{
    g_auto(GStrv) argv =
        g_strsplit("oclude k.cl --clang cc -x 1.5 --unchecked --flush-cache -s 2 -t --seed 7 "
                   "--size a=9 --arg n=3 "
                   "--pad -l 8,4 -I inc -D A=1 -cl-mad-enable -cl-std=CL2.0 -O1 -g 64,64",
                   " ", -1);
    g_auto(Options) options;
    g_assert_true(options_parse(&options, (int)g_strv_length(argv), argv, NULL));
    g_autofree char *text = text_of(&options, AFFECTS_STORED);
    g_assert_cmpstr(
        text, ==,
        "-O1 -cl-std=CL2.0 -cl-mad-enable -DA=1 -Iinc -l 8x4 --pad --arg n=3 --size a=9 "
        "--seed 7 -t -s 2 --flush-cache --unchecked -x 1.5 --clang cc");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    FOR_OPTIONS (option, ~0U) {
        g_autofree char *path =
            g_strdup_printf("/options/%td-%s", option - option_table,
                            option->name ? option->name : (char[]){option->letter, 0});
        g_test_add_data_func(path, option, test_row);
    }
    g_test_add_func("/options/settings", test_settings);
    g_test_add_func("/options/stored-text", test_stored_text);
    return g_test_run();
}

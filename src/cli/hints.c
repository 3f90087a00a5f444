#include "cli/hints.h"

#include "cli/command_table.h"
#include "cli/help.h"
#include "cli/option_table.h"

/* True when one letter was added, dropped or replaced, or two neighbours were swapped. */
static bool is_typo_of(const char *word, const char *name)
{
    size_t same = 0;
    while (word[same] && word[same] == name[same])
        same++;
    word += same;
    name += same;
    if (!*word || !*name)
        return strlen(word) + strlen(name) == 1;
    return g_str_equal(word + 1, name) || g_str_equal(word, name + 1) ||
           g_str_equal(word + 1, name + 1) ||
           (word[0] == name[1] && word[1] == name[0] && g_str_equal(word + 2, name + 2));
}

static char *commands_with(const char *name)
{
    GString *names = g_string_new(NULL);
    for (const CommandRow *row = command_table; row->name; row++)
        FOR_OPTIONS (option, row->command)
            if (g_strcmp0(option->name, name) == 0) {
                g_autofree char *invocation = help_invocation(row->command);
                g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", invocation);
            }
    return g_string_free(names, names->len == 0);
}

char *hint_for_option(Command command, const char *word)
{
    g_autofree char *name =
        g_str_has_prefix(word, "--") ? g_strndup(word + 2, strcspn(word + 2, "=")) : g_strdup("");
    g_autofree char *owners = commands_with(name);
    g_autofree char *invocation = help_invocation(command);
    if (owners) {
        FOR_OPTIONS (option, command)
            if (g_strcmp0(option->name, name) == 0)
                return g_strdup_printf("--%s takes no value", name);
        return g_strdup_printf("it goes with %s", owners);
    }
    FOR_OPTIONS (option, command)
        if (option->name && is_typo_of(name, option->name))
            return g_strdup_printf("did you mean --%s?", option->name);
    return g_strdup_printf("see %s --help", invocation);
}

static char *hint_for_missing(const Options *options, const char *word, bool is_first)
{
    bool lacks_command = options->command == COMMAND_KERNEL;
    for (const CommandRow *row = command_table + 1; lacks_command && row->name; row++) {
        if (g_str_equal(word, row->name))
            return g_strdup_printf("The command comes first: oclude %s ...", word);
        if (is_typo_of(word, row->name))
            return g_strdup_printf("Did you mean oclude %s?", row->name);
    }
    if (!word[strspn(word, G_CSET_DIGITS)])
        return g_strdup("Numbers that belong together take commas and no spaces, as in 64,64.");
    if (options->command & (COMMAND_BATCH | COMMAND_MERGE))
        return is_first || !(g_str_has_suffix(word, ".csv") || g_str_has_suffix(word, ".jsonl"))
                   ? NULL
                   : g_strdup("To write the rows there, put -o before it.");
    if (word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")])
        return NULL;
    if (!is_first)
        return g_strdup_printf("To choose a kernel, write -k %s.", word);
    return lacks_command ? g_strdup("Nor is it a command. To profile a kernel, name its file "
                                    "first; oclude --help lists the commands.")
                         : NULL;
}

static char *hint_for_files(const Options *options, Status status, const char *message)
{
    const GPtrArray *files = options->job.files;
    if (status == STATUS_COMPILE_ERROR && files->len > 1 && strstr(message, "redefinition of"))
        return g_strdup("Several files make one program. oclude batch takes them one by one, and "
                        "oclude compare side by side.");
    for (size_t i = 0; status == STATUS_INPUT_ERROR && i < files->len; i++) {
        const char *word = files->pdata[i];
        g_autofree char *blame = g_strconcat(word, ": ", NULL);
        if (!g_str_has_prefix(message, blame) || !*word || g_str_equal(word, "-"))
            continue;
        if (!g_file_test(word, G_FILE_TEST_EXISTS))
            return hint_for_missing(options, word, i == 0);
        if (g_file_test(word, G_FILE_TEST_IS_DIR) && options->command == COMMAND_KERNEL &&
            !recording_is_at(word))
            return g_strdup("oclude batch takes folders.");
    }
    return NULL;
}

void hint_add_to_result(json_t *result, const Options *options, Status status)
{
    json_t *error = json_object_get(result, "error");
    const char *message = json_get_text(error, "message");
    g_autofree char *hint = message ? hint_for_files(options, status, message) : NULL;
    g_autofree char *both = hint ? g_strjoin("\n", message, hint, NULL) : NULL;
    if (both)
        json_put_text(error, "message", both);
}

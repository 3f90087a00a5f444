#include "recording/replay_parts.h"

#include "model/driver_options.h"
#include "recording/programs.h"
#include "recording/reasons.h"
#include "recording/words.h"

/* Libraries that are linked from libraries. */
#define MAX_LINK_DEPTH 16

typedef struct {
    Replayed *replayed;
    const char *recording;
    Job driver; /* what the options of all units set */
    GPtrArray *ignored;
} ProgramReader;

static char *keep(Replayed *replayed, char *text)
{
    g_ptr_array_add(replayed->strings, text);
    return text;
}

static bool has_text(const GPtrArray *list, const char *text)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)list, text, g_str_equal, NULL);
}

static bool defines(const GPtrArray *definitions, const char *definition)
{
    size_t length = strcspn(definition, "=(");
    for (size_t i = 0; i < definitions->len; i++)
        if (strcspn(definitions->pdata[i], "=(") == length &&
            strncmp(definitions->pdata[i], definition, length) == 0)
            return true;
    return false;
}

/* A macro may hold the absolute path of a header or of its folder. Without its slash, that leads to
 * the copy in the recording. */
static char *moved_definition(Replayed *replayed, const StoredProgram *program, char *definition)
{
    const char *value = strchr(definition, '=');
    const char *path = value ? value + 1 + (value[1] == '"' || value[1] == '<') : "";
    if (*path != '/')
        return definition;
    g_autofree char *name = g_strndup(path, strcspn(path, "\">"));
    g_autofree char *files = g_build_filename(program->folder, PROGRAM_FILES, NULL);
    g_autofree char *copy = g_build_filename(files, name, NULL);
    return g_strv_contains((const char *const *)program->search, files) &&
                   g_file_test(copy, G_FILE_TEST_EXISTS)
               ? keep(replayed,
                      g_strdup_printf("%.*s%s", (int)(path - definition), definition, path + 1))
               : definition;
}

static void add_unit(ProgramReader *reader, const StoredProgram *program)
{
    Replayed *replayed = reader->replayed;
    LinkedFile file = {g_ptr_array_new_null_terminated(1, NULL, true),
                       g_ptr_array_new_null_terminated(1, NULL, true)};
    for (size_t i = 0; i < reader->driver.definitions->len; i++) {
        char *definition = reader->driver.definitions->pdata[i];
        if (!defines(replayed->job.definitions, definition))
            g_ptr_array_add(file.definitions, moved_definition(replayed, program, definition));
    }
    for (char **folder = program->search; *folder; folder++)
        g_ptr_array_add(file.include_folders, keep(replayed, g_strdup(*folder)));
    g_ptr_array_add(replayed->job.files, g_strdup(program->source));
    *list_add(replayed, linked) = file;
}

static bool read_program(ProgramReader *reader, uint64_t name, int depth, GError **error)
{
    g_auto(StoredProgram) program = {0};
    if (!stored_program_read(reader->recording, name, &program, error))
        return false;
    g_autofree char **words = option_words(program.options);
    g_ptr_array_set_size(reader->driver.definitions, 0);
    if (!job_take_driver_options(&reader->driver, words, reader->replayed->strings, reader->ignored,
                                 error))
        return false;
    if (program.source)
        add_unit(reader, &program);
    if (depth == MAX_LINK_DEPTH)
        return fail(error, STATUS_UNSUPPORTED, "the program's libraries nest more than %d deep",
                    MAX_LINK_DEPTH);
    FOR_EACH (unit, &program, units)
        if (!read_program(reader, *unit, depth + 1, error))
            return false;
    return true;
}

static bool defines_kernel(const char *path, const char *kernel)
{
    g_autofree char *name = g_regex_escape_string(kernel, -1);
    g_autofree char *pattern = g_strdup_printf("kernel\\b[^;{]*\\b%s\\s*\\([^;{]*\\{", name);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) &&
           g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* Of a linked program, it replaces the file that has the kernel. */
static bool put_in_edited(Job *job, const char *edited, GError **error)
{
    for (size_t i = 0; i < job->files->len; i++) {
        if (job->files->len == 1 || defines_kernel(job->files->pdata[i], job->kernel)) {
            g_free(job->files->pdata[i]);
            job->files->pdata[i] = g_strdup(edited);
            return true;
        }
    }
    return fail(error, STATUS_INPUT_ERROR,
                "--source: the program is linked from several files, and none of them spells out "
                "'%s', so it is not clear which one %s replaces",
                job->kernel, edited);
}

static void merge_options(Replayed *replayed, const Job *driver)
{
    Job *job = &replayed->job;
    job->language = job->language_given ? job->language : driver->language;
    job->level = job->level_given ? job->level : MIN(job->level, driver->level);
    for (size_t i = 0; i < driver->cl_options->len; i++)
        if (!has_text(job->cl_options, driver->cl_options->pdata[i]))
            g_ptr_array_add(job->cl_options, g_strdup(driver->cl_options->pdata[i]));
    if (replayed->n_linked > 1) {
        job->linked = replayed->linked;
        return;
    }
    const LinkedFile *only = replayed->linked;
    for (size_t i = 0; i < only->definitions->len; i++)
        g_ptr_array_insert(job->definitions, (int)i, only->definitions->pdata[i]);
    g_ptr_array_extend(job->include_folders, only->include_folders, NULL, NULL);
}

bool replay_take_program(Replayed *replayed, const Recording *recording,
                         const RecordedKernel *kernel, GError **error)
{
    const char *edited = replayed->recorded.edited;
    const char *no_source = reason_for_no_source(kernel);
    if (no_source && edited)
        g_ptr_array_add(replayed->job.files, g_strdup(edited));
    if (no_source)
        return edited || fail_at(error, STATUS_UNSUPPORTED, recording->folder, 0,
                                 "%s has no source for '%s': %s. If you have the source, name it "
                                 "with --source",
                                 recording->folder, kernel->name, no_source);

    g_autoptr(GPtrArray) definitions = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GPtrArray) cl_options = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GPtrArray) ignored = g_ptr_array_new_null_terminated(1, g_free, true);
    ProgramReader reader = {replayed,
                            recording->folder,
                            {.definitions = definitions,
                             .cl_options = cl_options,
                             .language = replayed->job.language,
                             .level = replayed->job.level},
                            ignored};
    if (!read_program(&reader, kernel->program.hash, 0, error))
        return false;
    merge_options(replayed, &reader.driver);
    if (ignored->len > 0) {
        g_autofree char *list = g_strjoinv(" ", (char **)ignored->pdata);
        replayed->recorded.warning =
            g_strconcat("the replay leaves out these build options of the program: ", list, NULL);
    }
    return !edited || put_in_edited(&replayed->job, edited, error);
}

#include "tune/log.h"

#include "base/files.h"
#include "compile/cache.h"
#include "compile/kernel_names.h"
#include "model/settings.h"
#include "tune/record_json.h"

#include <math.h>

static const char log_start[] = "{\"tuning_log\": ";

typedef struct {
    const LogHeader *header; /* that the log must have; NULL for any */
    GPtrArray *records;
    const char *path;
    bool has_header;
} LogReader;

/* Stored logs are recognised by this text, so a new option may only add to it when it is used. */
LogHeader log_header_of(const TuningProblem *problem, const Reference *reference)
{
    const TuneOptions *options = problem->options;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s on %s, ", reference->signature->name, reference->device_name);
    settings_append(text, problem->job, AFFECTS_STORED);
    if (kernel_name_is_instance(problem->job->kernel))
        g_string_append_printf(text, " -k '%s'", problem->job->kernel);
    for (size_t i = 0; i < options->parameters->len; i++)
        g_string_append_printf(text, " --param %s", (char *)options->parameters->pdata[i]);
    for (size_t i = 0; i < options->restrictions->len; i++)
        g_string_append_printf(text, " --where '%s'", (char *)options->restrictions->pdata[i]);
    for (size_t i = 0; i < options->expected->len; i++) {
        g_autofree char *digest = file_digest(strchr(options->expected->pdata[i], '=') + 1);
        g_string_append_printf(text, " --expect %s (%s)", (char *)options->expected->pdata[i],
                               digest ? digest : "a number");
    }
    if (options->shared)
        g_string_append_printf(text, " --shared '%s'", options->shared);
    g_string_append_printf(text, " --atol %g --rtol %g", options->atol, options->rtol);
    if (problem->estimated) {
        g_autofree char *digest = gpu_digest(problem->estimated);
        g_string_append_printf(text, " --objective estimate, for %s (%s)", problem->estimated->name,
                               digest);
    }
    if (reference->is_native)
        g_string_append(text, ", timed through NVRTC");
    char *for_people = g_strdup(text->str);
    for (unsigned axis = 0; axis < problem->dims; axis++)
        g_string_append(text, problem->global[axis]);
    g_string_append_printf(text, " %s %zu ", reference->program, reference->index);
    json_append_text(text, json_object_get(reference->result, "repeat"));
    return (LogHeader){text_digest(text->str, text->len), for_people};
}

void log_header_clear(LogHeader *header)
{
    g_free(header->id);
    g_free(header->options);
}

static bool check_header(const LogReader *reader, const json_t *line, GError **error)
{
    if (json_get_int(line, "tuning_log") < 1 || !json_get_text(line, "options"))
        return fail(error, STATUS_INPUT_ERROR, "this is no log of oclude tune");
    if (json_get_int(line, "tuning_log") > TUNING_LOG_VERSION)
        return fail(error, STATUS_INPUT_ERROR, "the log is from a newer oclude");
    return !reader->header || g_strcmp0(json_get_text(line, "id"), reader->header->id) == 0 ||
           fail(error, STATUS_INPUT_ERROR,
                "the log is of another source, device or set of options; it was made with: %s",
                json_get_text(line, "options"));
}

/* A log in the cache has a checksum in each record, which binds it to the log's name. */
static char *seal_of(const char *path, const json_t *record)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GString) text = g_string_new(name);
    json_append_text(text, record);
    return text_digest(text->str, text->len);
}

static bool is_intact(const char *path, const json_t *record, const json_t *seal)
{
    g_autofree char *expected = seal ? seal_of(path, record) : NULL;
    return expected && g_strcmp0(expected, json_string_value(seal)) == 0;
}

static bool read_line(const JournalLine *line, void *state, GError **error)
{
    LogReader *reader = state;
    g_autoptr(json_t) json = json_loadb(line->text, line->size, 0, NULL);
    if (!reader->has_header)
        return reader->has_header = check_header(reader, json, error);
    g_autoptr(json_t) seal = json_incref(json_object_get(json, "seal"));
    json_object_del(json, "seal");
    if (cache_holds(reader->path) && !is_intact(reader->path, json, seal))
        return true;
    g_autoptr(Record) record = record_from_json(json);
    const char *status = json_get_text(json, "status");
    if (!status || !json_is_object(record->configuration) ||
        !json_is_integer(json_object_get(json, "index")) ||
        record->index >= (reader->header ? reader->records->len : MAX_CONFIGURATIONS) ||
        (!names_a_failure(status) && isinf(record_time_ms(record))))
        return fail(error, STATUS_INPUT_ERROR, "this is no measurement");
    records_put(reader->records, g_steal_pointer(&record));
    return true;
}

static bool append_line(Journal *log, json_t *json, GError **error)
{
    const char *path = journal_path(log);
    g_autoptr(json_t) sealed = json_copy(json);
    g_autofree char *seal = cache_holds(path) ? seal_of(path, json) : NULL;
    json_put_text(sealed, "seal", seal);
    g_autoptr(GString) line = g_string_new(NULL);
    json_append_text(line, sealed);
    return journal_append(log, line->str, error);
}

static bool keep_first_line(const JournalLine *line, void *state, GError **error G_GNUC_UNUSED)
{
    json_t **first = state;
    if (!*first)
        *first = json_loadb(line->text, line->size, 0, NULL);
    return true;
}

bool log_has_other_id(const char *path, const LogHeader *header)
{
    g_autoptr(json_t) first = NULL;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        journal_read(path, keep_first_line, (void *)&first, NULL);
    return g_strcmp0(json_get_text(first, "options"), header->options) == 0 &&
           g_strcmp0(json_get_text(first, "id"), header->id) != 0;
}

Journal *log_open(const char *path, const LogHeader *header, GPtrArray *records, GError **error)
{
    g_autoptr(Journal) log =
        journal_open(path, log_start, read_line, &(LogReader){header, records, path}, error);
    g_autoptr(json_t) first = json_pack("{sissso}", "tuning_log", TUNING_LOG_VERSION, "id",
                                        header->id, "options", json_text(header->options));
    return log && (!journal_is_empty(log) || append_line(log, first, error)) ? g_steal_pointer(&log)
                                                                             : NULL;
}

bool log_append(Journal *log, const Record *record, GError **error)
{
    g_autoptr(json_t) json = record_to_json(record);
    return append_line(log, json, error);
}

bool log_is_text(const char *text)
{
    return g_str_has_prefix(text, log_start);
}

GPtrArray *log_read(const char *path, GError **error)
{
    g_autoptr(GPtrArray) by_index = records_new(0);
    if (!journal_read(path, read_line, &(LogReader){NULL, by_index, path}, error))
        return NULL;
    GPtrArray *records = records_new(0);
    for (size_t i = 0; i < by_index->len; i++)
        if (by_index->pdata[i])
            g_ptr_array_add(records, g_steal_pointer(&by_index->pdata[i]));
    return records;
}

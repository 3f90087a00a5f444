/* What a batch or a merge says when it ends. */
#include "base/units.h"
#include "report/table.h"

static void print_statuses(GString *out, const json_t *result)
{
    g_autoptr(json_t) left = json_deep_copy(json_object_get(result, "statuses"));
    Table *table = table_new("lrr");
    while (json_object_size(left) > 0) {
        const char *most = json_object_iter_key(json_object_iter(left));
        const char *name = NULL;
        json_t *count = NULL;
        json_object_foreach (left, name, count)
            most = json_integer_value(count) > json_get_int(left, most) ? name : most;
        double rows = json_get_number(left, most);
        table_add(table, "%s\t%s\t%.1f%%", most, grouped(rows).text,
                  100 * rows / json_get_number(result, "rows"));
        json_object_del(left, most);
    }
    table_finish(table, out, (Style){0});
}

static void print_checks(GString *out, const json_t *result)
{
    static const char *const kinds[][2] = {{"racing_rows", "with a data race"},
                                           {"uninitialised_rows", "with an uninitialised value"},
                                           {"unchecked_rows", "not checked for races"}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        double rows = json_get_number(result, kinds[i][0]);
        if (rows > 0)
            g_string_append_printf(out, "%s row%s %s\n", grouped(rows).text, rows == 1 ? "" : "s",
                                   kinds[i][1]);
    }
}

static void print_submission(GString *out, const json_t *result)
{
    if (json_get_text(result, "job"))
        g_string_append_printf(out, "submitted shards %s as job %s\n",
                               json_get_text(result, "submitted"), json_get_text(result, "job"));
    if (json_get_int(result, "queued"))
        g_string_append_printf(out, "tasks that were still queued or running: %d\n",
                               (int)json_get_int(result, "queued"));
    g_string_append_printf(out,
                           "When the tasks have ended, run this command again: it submits what is "
                           "missing, or merges the shards into %s.\n",
                           json_get_text(result, "output"));
}

void report_rows(GString *out, const json_t *result)
{
    bool is_pending = json_get_text(result, "shards") && !json_get_bool(result, "merged");
    const char *where = json_get_text(result, is_pending ? "shards" : "output");
    double rows = json_get_number(result, "rows");
    g_string_append_printf(out, "%s row%s%s%s", grouped(rows).text, rows == 1 ? "" : "s",
                           where ? " in " : "", where ? where : "");
    if (json_get_int(result, "earlier_rows"))
        g_string_append_printf(out, ", %s from before",
                               grouped(json_get_number(result, "earlier_rows")).text);
    g_string_append_c(out, '\n');
    print_statuses(out, result);
    print_checks(out, result);
    json_t *statuses = json_object_get(result, "statuses");
    if (!is_pending && json_get_number(statuses, "ok") + json_get_number(statuses, "idle") < rows)
        g_string_append(out, "A row that failed says why in its message.\n");
    if (is_pending)
        print_submission(out, result);
}

/* What `oclude inspect` shows. */
#include "base/units.h"
#include "report/table.h"

static void add_fields(Table *table, const json_t *parent, const char *path, int64_t base)
{
    size_t i = 0;
    json_t *field = NULL;
    json_array_foreach (json_object_get(parent, "fields"), i, field) {
        g_autofree char *inner = g_strconcat(path, ".", json_get_text(field, "name"), NULL);
        int64_t offset = base + json_get_int(field, "offset");
        table_add(table, "%s\t\tat offset %d\t%d B\t%s", inner, (int)offset,
                  (int)json_get_int(field, "size"),
                  json_object_get(field, "fields") ? "" : json_get_text(field, "layout"));
        add_fields(table, field, inner, offset);
    }
}

static void print_arguments(GString *out, const json_t *kernel, const Language *language,
                            Style style)
{
    Table *table = table_new("lllrl");
    size_t i = 0;
    json_t *arg = NULL;
    json_array_foreach (json_object_get(kernel, "args"), i, arg) {
        g_autoptr(GString) type = g_string_new(NULL);
        report_join(type, json_object_get(arg, "qualifiers"), " ", false);
        g_string_append_printf(type, "%s%s", type->len ? " " : "", json_get_text(arg, "type"));
        const char *name = json_get_text(arg, "name");
        const char *space = say(language, json_get_text(arg, "space"));
        if (json_object_get(arg, "size"))
            table_add(table, "%s\t%s\t%s\t%d B\t%s", name, space, type->str,
                      (int)json_get_int(arg, "size"),
                      json_object_get(arg, "fields") ? "" : json_get_text(arg, "layout"));
        else
            table_add(table, "%s\t%s\t%s", name, space, type->str);
        add_fields(table, arg, "  ", 0);
    }
    table_finish(table, out, style);
}

static void append_span(GString *out, const json_t *files)
{
    const json_t *lines = json_object_iter_value(json_object_iter((json_t *)files));
    int64_t first = INT64_MAX;
    int64_t last = 0;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        first = MIN(first, json_at_int(lines, i));
        last = MAX(last, json_at_int(lines, i));
    }
    if (last > 0)
        g_string_append_printf(out, ":%d", (int)first);
    if (last > first)
        g_string_append_printf(out, "-%d", (int)last);
}

static void print_blocks(GString *out, const json_t *blocks, Style style)
{
    Table *table = table_new("lrl");
    size_t i = 0;
    json_t *block = NULL;
    json_array_foreach (blocks, i, block) {
        g_autoptr(GString) place = g_string_new(json_get_text(block, "function"));
        g_autoptr(GString) opcodes = g_string_new(NULL);
        append_span(place, json_object_get(block, "lines"));
        const char *name = NULL;
        json_t *count = NULL;
        json_object_foreach (json_object_get(block, "static_counts"), name, count)
            g_string_append_printf(opcodes, "%s%d %s", opcodes->len ? ", " : "",
                                   (int)json_integer_value(count), name);
        table_add(table, "%s\t%d\t%s", place->str, (int)json_get_int(block, "total"), opcodes->str);
    }
    table_finish(table, out, style);
}

static void print_kernel(GString *out, const json_t *kernel, const Language *language, Style style)
{
    print_title(out, style, "kernel");
    g_string_append_printf(out, "%s at %s:%d", json_get_text(kernel, "name"),
                           json_get_text(kernel, "file"), (int)json_get_int(kernel, "line"));
    if (json_object_get(kernel, "dimensions"))
        g_string_append_printf(out, ", %d-D", (int)json_get_int(kernel, "dimensions"));
    if (json_object_get(kernel, "required_local")) {
        g_string_append(out, ", in groups of ");
        report_join(out, json_object_get(kernel, "required_local"), "x", false);
    }
    if (json_object_get(kernel, "launch_bounds"))
        g_string_append_printf(out, ", with __launch_bounds__(%d)",
                               (int)json_get_int(kernel, "launch_bounds"));
    g_string_append_c(out, '\n');
    print_arguments(out, kernel, language, style);
    if (json_object_get(kernel, "error")) {
        print_paragraphs(out, style,
                         json_get_bool(kernel, "template") ? "template"
                                                           : json_get_text(kernel, "status"),
                         json_string_value(json_find(kernel, "error.message")));
        return;
    }
    if (json_object_get(kernel, "unsupported")) {
        print_entry(out, style, "unsupported", "%s", json_get_text(kernel, "unsupported"));
        return;
    }
    print_entry(out, style, say(language, "local memory"), "%s declared",
                in_bytes(json_get_number(kernel, "local_memory")).text);
    print_title(out, style, "instructions");
    long double total = json_count_value(json_object_get(kernel, "static_total"));
    g_string_append_printf(out, "%s in the code, helpers included\n", grouped(total).text);
    print_histogram(out, style, json_object_get(kernel, "static_counts"), total);
    print_entry(out, style, say(language, "blocks"), "%zu",
                json_array_size(json_object_get(kernel, "blocks")));
    print_blocks(out, json_object_get(kernel, "blocks"), style);
}

void report_inspection(GString *out, const json_t *result, Style style)
{
    size_t i = 0;
    json_t *kernel = NULL;
    json_array_foreach (json_object_get(result, "kernels"), i, kernel) {
        g_string_append(out, i ? "\n" : "");
        print_kernel(out, kernel, result_language(result), style);
    }
}

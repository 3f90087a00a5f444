/* CSV with fixed columns, so that rows of different kernels can share a table. */
#include "model/opcodes.h"
#include "report/report.h"

#define COUNTED(name)                                                                              \
    {                                                                                              \
        name, "counts.instructions." name, "counts"                                                \
    }
#define OPCODE_COLUMN(id, name) COUNTED(name),
#define BYTES(name)                                                                                \
    {                                                                                              \
        name "_bytes", "counts.bytes." name, "counts"                                              \
    }

static const struct {
    const char *name;
    const char *path;
    const char *zero_within; /* where an absent value is zero, provided that this part is there */
} columns[] = {{"schema", "schema", NULL},
               {"file", "file", NULL},
               {"kernel", "kernel", NULL},
               {"status", "status", NULL},
               {"message", "error.message", NULL},
               {"device", "device.name", NULL},
               {"driver", "device.driver", NULL},
               {"options", "options", NULL},
               {"global", "launch.global", NULL},
               {"local", "launch.local", NULL},
               {"seed", "seed", NULL},
               {"checked", "checked", NULL},
               {"repeat", "repeat", NULL},
               {"device_ms", "time_ms.device.median", NULL},
               {"host_ms", "time_ms.host.median", NULL},
               {"transfer_ms", "time_ms.transfer.median", NULL},
               {"work_items", "counts.work_items.total", NULL},
               {"work_items_wrote", "counts.work_items.wrote", NULL},
               {"blocks_executed", "counts.blocks.executed", NULL},
               {"blocks_total", "counts.blocks.total", NULL},
               {"flops", "counts.flops", NULL},
               BYTES("global_read"),
               BYTES("global_written"),
               BYTES("local_read"),
               BYTES("local_written"),
               BYTES("constant_read"),
               BYTES("private_read"),
               BYTES("private_written"),
               {"total", "counts.total", NULL},
               COUNTED("load private"),
               COUNTED("load global"),
               COUNTED("load constant"),
               COUNTED("load local"),
               COUNTED("store private"),
               COUNTED("store global"),
               COUNTED("store local"),
               OPCODES(OPCODE_COLUMN)};

/* Loads and stores have a column per address space instead. */
static bool is_shown(size_t column)
{
    return !g_str_equal(columns[column].name, "load") &&
           !g_str_equal(columns[column].name, "store");
}

void report_csv_header(GString *out)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (is_shown(i))
            g_string_append_printf(out, "%s%s", i ? "," : "", columns[i].name);
    g_string_append_c(out, '\n');
}

static void append_text(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    /* A spreadsheet would run such a cell as a formula. */
    if (*text && strchr("=+-@\t\r", *text))
        g_string_prepend_c(cell, '\'');
    bool quote = strpbrk(text, ",;\"\n\r");
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, quote ? "\"%s\"" : "%s", cell->str);
}

static void append_cell(GString *out, const json_t *value)
{
    if (json_is_array(value)) {
        g_autoptr(GString) joined = g_string_new(NULL);
        report_join(joined, value, json_is_string(json_array_get(value, 0)) ? " " : "x", true);
        append_text(out, joined->str);
    } else if (json_is_string(value)) {
        append_text(out, json_string_value(value));
    } else {
        report_json(out, value);
    }
}

void report_csv_row(GString *out, const json_t *result)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        if (!is_shown(i))
            continue;
        const json_t *value = json_find(result, columns[i].path);
        g_string_append(out, i ? "," : "");
        if (value)
            append_cell(out, value);
        else if (columns[i].zero_within && json_find(result, columns[i].zero_within))
            g_string_append_c(out, '0');
    }
    g_string_append_c(out, '\n');
}

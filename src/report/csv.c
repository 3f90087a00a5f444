#include "report/csv.h"

#include "model/opcodes.h"
#include "report/report.h"

typedef struct {
    const char *name;
    const char *path;
    const char *within; /* where an absent value is known, provided that this part is there */
    char otherwise;     /* that value, a digit; 0 for zero */
    enum { DROPPED, AS_TEXT, AS_NUMBER } recovered;
    const char *between; /* the sentences of a list; NULL for a list of words or numbers */
} Column;

// clang-format off
#define COUNTED(name) {name, "counts.instructions." name, "counts"}
#define STATIC(name) {"static " name, "static_counts." name, "static_counts"}
#define COUNTED_OPCODE(id, name) COUNTED(name),
#define STATIC_OPCODE(id, name) STATIC(name),
#define ACCESSES(X) X("load private"), X("load global"), X("load constant"), X("load local"), \
    X("store private"), X("store global"), X("store local")
#define BYTES(name) {name "_bytes", "counts.bytes." name, "counts"}
#define EDGES(name) {name "_x", "launch." name ".0"}, {name "_y", "launch." name ".1", "launch", '1'}, \
    {name "_z", "launch." name ".2", "launch", '1'}
#define GREWE(name) {"grewe_" name, "features.grewe." name}
#define AIWC(name) {"aiwc_" name, "features.aiwc." name}
#define ENTROPY(bits) {"aiwc_local_memory_address_entropy_" #bits, \
    "features.aiwc.local_memory_address_entropy." #bits}
#define WARP(name) {"warp_" name, "warp." name}
#define TRAFFIC(access, figure) {"warp_" access "_" figure, "warp." access "." figure, "warp"}
#define TERM(name) {"estimate_" name "_ms", "estimate.terms." name ".ms", "estimate"}
#define PLACE(name, how) {"batch_" name, "batch." name, .recovered = (how)}

static const Column result_columns[] = {
    {"schema", "schema"},
    {"file", "file", .recovered = AS_TEXT},
    {"kernel", "kernel"},
    {"status", "status", .recovered = AS_TEXT},
    {"message", "error.message"},
    {"device", "device.name", .recovered = AS_TEXT},
    {"driver", "device.driver"},
    {"options", "options"},
    {"global", "launch.global"},
    {"local", "launch.local"},
    {"seed", "seed"},
    {"checked", "checked"},
    {"repeat", "repeat"},
    {"device_ms", "time_ms.device.median"},
    {"host_ms", "time_ms.host.median"},
    {"transfer_ms", "time_ms.transfer.median"},
    {"work_items", "counts.work_items.total"},
    {"work_items_wrote", "counts.work_items.wrote"},
    {"blocks_executed", "counts.blocks.executed"},
    {"blocks_total", "counts.blocks.total"},
    {"flops", "counts.flops"},
    BYTES("global_read"), BYTES("global_written"), BYTES("local_read"), BYTES("local_written"),
    BYTES("constant_read"), BYTES("private_read"), BYTES("private_written"),
    {"total", "counts.total"},
    ACCESSES(COUNTED),
    OPCODES(COUNTED_OPCODE)
};

/* Stored datasets have these, in this order: a change needs a new DATASET_VERSION. */
static const Column dataset_columns[] = {
    {"hash", "hash"},
    {"size", "batch.size"},
    EDGES("global"), EDGES("local"),
    {"device_spread_ms", "time_ms.device.spread"},
    {"platform", "device.platform"},
    {"compiler", "compiler"},
    {"oclude", "oclude"},
    {"warnings", "warnings", .between = " "},
    {"arithmetic_intensity", "features.arithmetic_intensity"},
    {"static_total", "static_total"},
    ACCESSES(STATIC), STATIC("load generic"), STATIC("store generic"),
    OPCODES(STATIC_OPCODE)
    GREWE("comp"), GREWE("mem"), GREWE("localmem"), GREWE("coalesced"), GREWE("transfer"),
    GREWE("wgsize"), GREWE("f1"), GREWE("f2"), GREWE("f3"), GREWE("f4"),
    AIWC("opcode"), AIWC("total_instruction_count"), AIWC("work_items"), AIWC("total_barriers_hit"),
    AIWC("min_itb"), AIWC("max_itb"), AIWC("median_itb"),
    AIWC("min_ipt"), AIWC("max_ipt"), AIWC("median_ipt"),
    AIWC("max_simd_width"), AIWC("mean_simd_width"), AIWC("sd_simd_width"),
    AIWC("total_memory_footprint"), AIWC("memory_footprint_90"),
    AIWC("unique_reads"), AIWC("unique_writes"), AIWC("unique_read_write_ratio"),
    AIWC("total_reads"), AIWC("total_writes"), AIWC("reread_ratio"), AIWC("rewrite_ratio"),
    AIWC("global_memory_address_entropy"),
    ENTROPY(1), ENTROPY(2), ENTROPY(3), ENTROPY(4), ENTROPY(5),
    ENTROPY(6), ENTROPY(7), ENTROPY(8), ENTROPY(9), ENTROPY(10),
    AIWC("total_unique_branch_instructions"), AIWC("branch_instructions_90"),
    AIWC("yokota_branch_entropy"), AIWC("average_linear_branch_entropy"),
    AIWC("sampled"), AIWC("traced_work_items"),
    WARP("model"), WARP("sampled"), WARP("instructions"), WARP("efficiency"), WARP("branches"),
    WARP("divergent_branches"), WARP("barriers"),
    TRAFFIC("global_load", "requests"), TRAFFIC("global_load", "sectors"),
    TRAFFIC("global_store", "requests"), TRAFFIC("global_store", "sectors"),
    TRAFFIC("global_atomic", "requests"), TRAFFIC("global_atomic", "sectors"),
    TRAFFIC("local_load", "requests"), TRAFFIC("local_load", "conflicts"),
    TRAFFIC("local_store", "requests"), TRAFFIC("local_store", "conflicts"),
    TRAFFIC("local_atomic", "requests"), TRAFFIC("local_atomic", "conflicts"),
    TRAFFIC("constant_load", "requests"), TRAFFIC("constant_load", "conflicts"),
    TRAFFIC("image_load", "requests"), TRAFFIC("image_store", "requests"),
    {"warp_imbalance", "warp.imbalance.ratio"},
    {"warp_footprint_bytes", "warp.footprint.bytes"},
    {"warp_occupancy", "warp.occupancy.ratio"},
    {"estimate_ms", "estimate.device_ms"},
    TERM("launch"), TERM("compute"), TERM("global"), TERM("local"), TERM("latency"), TERM("dispatch"),
    PLACE("version", AS_NUMBER), PLACE("id", AS_TEXT), PLACE("options", AS_TEXT),
    PLACE("device", AS_TEXT), PLACE("source", AS_TEXT), PLACE("input", AS_NUMBER),
    PLACE("inputs", AS_NUMBER), PLACE("part", AS_NUMBER), PLACE("parts", AS_NUMBER),
    PLACE("sizes", AS_NUMBER), PLACE("shards", AS_NUMBER),
};

/* In a result, and in a dataset from version 2 on. */
static const Column check_columns[] = {
    {"races", "checks.races", .recovered = AS_TEXT},
    {"uninitialised", "checks.uninitialised", .recovered = AS_TEXT},
    {"checks_whole", "checks.whole"},
    {"problem", "problems.0.message"},
    {"doubts", "launch.doubts", .between = " | "},
    {"offset", "launch.offset", "launch"},
    {"recording", "replay.recording"},
    {"launch", "replay.launch"},
    {"recorded_device", "replay.device"},
    {"recorded_device_ms", "replay.device_ms"},
    {"replay_outputs", "replay.outputs"},
};

/* In a result, and in a dataset from version 3 on. */
static const Column language_columns[] = {
    {"language", "language"},
    {"timed_as", "timed_as"},
    {"guessed", "guessed"},
};

static const Column family_column = {"family", "family"};

static const Column kernel_columns[] = {
    {"name", "name"},
    {"launches", "launches"},
    {"device_ms", "device_ms"},
    {"share", "share"},
    {"median_ms", "median_ms"},
    {"spread_ms", "spread_ms"},
    {"min_ms", "min_ms"},
    {"max_ms", "max_ms"},
    {"samples", "samples"},
    {"disturbed", "disturbed"},
    {"untimed", "untimed"},
    {"failed", "failed"},
    {"unfinished", "unfinished"},
    {"distinct_shapes", "distinct_shapes"},
    {"global", "shapes.0.global"},
    {"local", "shapes.0.local"},
    {"captured", "captured", .between = " "},
    {"source", "source"},
    {"no_replay", "no_replay"},
};
// clang-format on

/* A spreadsheet would run a cell that starts so as a formula. */
static const char formula_starts[] = "=+-@\t\r";

static void add_columns(GPtrArray *shown, const Column *columns, size_t count)
{
    /* Loads and stores have a column per address space instead. */
    for (const Column *column = columns; column < columns + count; column++)
        if (!g_str_has_suffix(column->path, ".load") && !g_str_has_suffix(column->path, ".store"))
            g_ptr_array_add(shown, (void *)column);
}

static GPtrArray *columns_of(CsvKind kind)
{
    GPtrArray *shown = g_ptr_array_new();
    if (kind == CSV_KERNEL) {
        add_columns(shown, kernel_columns, G_N_ELEMENTS(kernel_columns));
        return shown;
    }
    add_columns(shown, result_columns, G_N_ELEMENTS(result_columns));
    add_columns(shown, dataset_columns, kind == CSV_RESULT ? 0 : G_N_ELEMENTS(dataset_columns));
    add_columns(shown, check_columns, kind == CSV_DATASET_1 ? 0 : G_N_ELEMENTS(check_columns));
    if (kind == CSV_RESULT || kind == CSV_DATASET)
        add_columns(shown, language_columns, G_N_ELEMENTS(language_columns));
    add_columns(shown, &family_column, kind == CSV_DATASET);
    return shown;
}

size_t csv_count_columns(CsvKind kind)
{
    g_autoptr(GPtrArray) columns = columns_of(kind);
    return columns->len;
}

void csv_append_header(GString *out, CsvKind kind)
{
    g_autoptr(GPtrArray) columns = columns_of(kind);
    for (size_t i = 0; i < columns->len; i++)
        g_string_append_printf(out, "%s%s", i ? "," : "",
                               ((const Column *)columns->pdata[i])->name);
}

static void append_text(GString *out, GString *cell, CsvKind kind)
{
    if (cell->len > 0 && strchr(formula_starts, *cell->str))
        g_string_prepend_c(cell, '\'');
    g_strdelimit(cell->str, kind == CSV_RESULT ? "" : "\r\n", ' ');
    bool quote = strpbrk(cell->str, ",;\t\"\n\r");
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, quote ? "\"%s\"" : "%s", cell->str);
}

static void append_cell(GString *out, const Column *column, const json_t *value, CsvKind kind)
{
    g_autoptr(GString) cell = g_string_new(json_string_value(value));
    if (column->between)
        report_join(cell, value, column->between, false);
    else if (json_is_array(value))
        report_join(cell, value, json_is_string(json_array_get(value, 0)) ? " " : "x", true);
    if (json_is_array(value) || json_is_string(value))
        append_text(out, cell, kind);
    else
        json_append_text(out, value);
}

void csv_append_row(GString *out, CsvKind kind, const json_t *result)
{
    g_autoptr(GPtrArray) columns = columns_of(kind);
    for (size_t i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        const json_t *value = json_find(result, column->path);
        g_string_append(out, i ? "," : "");
        if (value)
            append_cell(out, column, value, kind);
        else if (column->within && json_find(result, column->within))
            g_string_append_c(out, column->otherwise ? column->otherwise : '0');
    }
}

void csv_append_text(GString *out, const char *text)
{
    g_autoptr(GString) cell = g_string_new(text);
    bool is_number = g_regex_match_simple("^[-+]?[\\d.]+([eE][-+]?\\d+)?$", cell->str,
                                          G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
    g_string_append_c(out, ',');
    if (is_number)
        g_string_append(out, text);
    else
        append_text(out, cell, CSV_DATASET);
}

json_t *csv_recover(CsvKind kind, size_t n_more, char **cells)
{
    g_autoptr(GPtrArray) columns = columns_of(kind);
    if (g_strv_length(cells) != columns->len + n_more)
        return NULL;
    json_t *result = json_object();
    for (size_t i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        const char *cell = cells[i];
        if (column->recovered == DROPPED || !*cell)
            continue;
        cell += cell[0] == '\'' && cell[1] && strchr(formula_starts, cell[1]);
        g_auto(GStrv) path = g_strsplit(column->path, ".", 2);
        json_object_set_new(path[1] ? json_put_object(result, path[0]) : result,
                            path[path[1] != NULL],
                            column->recovered == AS_TEXT ? json_text(cell)
                                                         : json_loads(cell, JSON_DECODE_ANY, NULL));
    }
    return result;
}

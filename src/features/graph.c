#include "features/graph.h"

#include "compile/listing.h"

typedef struct {
    SourceLine place;
    uint64_t instructions;
} LineCount;

static int by_place(const void *a, const void *b)
{
    return places_compare(((const LineCount *)a)->place, ((const LineCount *)b)->place);
}

static json_t *lines_to_json(const Facts *facts, const Outcome *outcome)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(LineCount));
    FOR_EACH (row, facts, rows)
        FOR_EACH (step, row, instructions)
            if (step->place.file)
                g_array_append_val(all,
                                   ((LineCount){step->place, outcome->rows[row - facts->rows]}));
    g_array_sort(all, by_place);
    json_t *lines = json_array();
    for (size_t i = 0; i < all->len;) {
        LineCount line = g_array_index(all, LineCount, i);
        for (i++; i < all->len && by_place(&line, &g_array_index(all, LineCount, i)) == 0; i++)
            line.instructions += g_array_index(all, LineCount, i).instructions;
        json_array_append_new(lines, json_pack("{sosiso}", "file", json_text(line.place.file),
                                               "line", line.place.line, "instructions",
                                               json_count(line.instructions)));
    }
    return lines;
}

static json_t *block_to_json(const Row *row, uint64_t runs)
{
    json_t *opcodes = json_array();
    FOR_EACH (step, row, instructions)
        json_array_append_new(opcodes, json_text(step->opcode));
    json_t *lines = row_lines_to_json(row);
    return json_pack("{sosososo}", "function", json_text(row->function), "lines",
                     lines ? lines : json_object(), "runs", json_count(runs), "instructions",
                     opcodes);
}

json_t *graph_to_json(const Facts *facts, const Outcome *outcome)
{
    json_t *blocks = json_array();
    g_autofree json_int_t *numbers = g_new0(json_int_t, facts->n_rows + 1);
    for (size_t i = 0; i < facts->n_rows; i++) {
        numbers[i] = (json_int_t)json_array_size(blocks);
        if (facts->rows[i].function)
            json_array_append_new(blocks, block_to_json(&facts->rows[i], outcome->rows[i]));
    }
    json_t *edges = json_array();
    FOR_EACH (row, facts, rows)
        FOR_EACH (edge, row, edges)
            json_array_append_new(edges, json_pack("{sIsIso}", "from", numbers[row - facts->rows],
                                                   "to", numbers[edge->to], "runs",
                                                   json_count(outcome->rows[edge->counted_by])));
    return json_pack("{sososo}", "blocks", blocks, "edges", edges, "lines",
                     lines_to_json(facts, outcome));
}

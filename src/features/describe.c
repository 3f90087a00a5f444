#include "features/describe.h"

#include "warp/describe.h"

static json_t *grewe_to_json(const Grewe *grewe)
{
    GreweCounts code = grewe->code;
    json_t *json =
        json_pack("{sisisisisoso}", "comp", code.comp, "mem", code.mem, "localmem", code.localmem,
                  "coalesced", code.coalesced, "transfer", json_count(grewe->transfer_bytes),
                  "wgsize", json_count(grewe->group_size));
    double comp = code.comp;
    double mem = code.mem;
    json_put_ratio(json, "f1", (double)grewe->transfer_bytes, comp + mem);
    json_put_ratio(json, "f2", code.coalesced, mem);
    json_put_ratio(json, "f3", code.localmem * (double)grewe->group_size, mem);
    json_put_ratio(json, "f4", comp, mem);
    return json;
}

static json_t *counted_to_json(const AiwcCounted *counted, const Counts *counts)
{
    json_t *json = json_object();
    json_put_int(json, "opcode", counted->opcodes_90);
    json_object_set_new(json, "total_instruction_count", counts_total_to_json(counts));
    json_object_set_new(json, "work_items", json_count(counted->work_items));
    json_put_int(json, "total_barriers_hit", counted->barriers);
    json_put_int(json, "total_reads", counted->reads);
    json_put_int(json, "total_writes", counted->writes);
    json_put_int(json, "max_simd_width", counted->max_simd_width);
    json_put_real(json, "mean_simd_width", counted->mean_simd_width);
    json_put_real(json, "sd_simd_width", counted->sd_simd_width);
    json_put_int(json, "total_unique_branch_instructions", counted->branch_instructions);
    json_put_int(json, "branch_instructions_90", counted->branch_instructions_90);
    return json;
}

static void put_spread(json_t *json, const char *name, Spread spread)
{
    g_autofree char *least = g_strconcat("min_", name, NULL);
    g_autofree char *most = g_strconcat("max_", name, NULL);
    g_autofree char *median = g_strconcat("median_", name, NULL);
    json_put_int(json, least, (int64_t)spread.least);
    json_put_int(json, most, (int64_t)spread.most);
    json_put_real(json, median, spread.median);
}

static void put_memory(json_t *json, const AiwcMemory *memory, const AiwcCounted *counted)
{
    json_put_int(json, "total_memory_footprint", (int64_t)memory->footprint);
    json_put_int(json, "memory_footprint_90", (int64_t)memory->footprint_90);
    json_put_int(json, "unique_reads", (int64_t)memory->unique_reads);
    json_put_int(json, "unique_writes", (int64_t)memory->unique_writes);
    json_put_ratio(json, "unique_read_write_ratio", memory->unique_reads, memory->unique_writes);
    json_put_ratio(json, "reread_ratio", memory->unique_reads, (double)counted->reads);
    json_put_ratio(json, "rewrite_ratio", memory->unique_writes, (double)counted->writes);
    json_put_real(json, "global_memory_address_entropy", memory->entropy[0]);
    json_t *entropies = json_put_object(json, "local_memory_address_entropy");
    for (unsigned skipped = 1; skipped <= MOST_SKIPPED_BITS; skipped++) {
        g_autofree char *key = g_strdup_printf("%u", skipped);
        json_put_real(entropies, key, memory->entropy[skipped]);
    }
}

static json_t *traced_to_json(const AiwcTraced *traced, const AiwcCounted *counted)
{
    json_t *json = json_object();
    put_spread(json, "itb", traced->instructions_to_barrier);
    put_spread(json, "ipt", traced->instructions_per_item);
    put_memory(json, &traced->memory, counted);
    json_put_real(json, "yokota_branch_entropy", traced->yokota_branch_entropy);
    json_put_real(json, "average_linear_branch_entropy", traced->linear_branch_entropy);

    json_t *sampled = json_array();
    const char *name = NULL;
    json_t *unused = NULL;
    if (traced->traced_items < counted->work_items)
        json_object_foreach (json, name, unused)
            json_array_append_new(sampled, json_string(name));
    json_object_set_new(json, "sampled", sampled);
    json_put_int(json, "traced_work_items", (int64_t)traced->traced_items);
    return json;
}

static json_t *features_to_json(const Features *features)
{
    const Counts *counts = features->counts;
    json_t *json = json_object();
    if (counts)
        json_put_ratio(json, "arithmetic_intensity", counts_mean(counts, METRIC_FLOPS, NULL),
                       counts_global_bytes(counts));
    json_object_set_new(json, "grewe", grewe_to_json(&features->grewe));
    if (!features->has_all)
        return json;
    json_t *aiwc = counted_to_json(&features->counted, counts);
    if (!features->traced_error)
        json_object_update_new(aiwc, traced_to_json(&features->traced, &features->counted));
    json_object_set_new(json, "aiwc", aiwc);
    return json;
}

void describe_features(const Features *features, json_t *result)
{
    json_put_text(result, "family", features->facts->family);
    json_put_int(result, "static_total", (int64_t)features->static_total);
    json_object_set_new(result, "static_counts", counts_static(features->facts, NULL));
    json_object_set_new(result, "features", features_to_json(features));
    if (features->explanation)
        describe_explanation_totals(features->explanation, result);
    if (features->explanation_error)
        result_warn(result, "the warp figures are missing: %s",
                    features->explanation_error->message);
    if (features->traced_error)
        result_warn(result, "AIWC's traced features are missing: %s",
                    features->traced_error->message);
}

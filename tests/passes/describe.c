#include "describe.h"

#include "analysis/uniform.h"

#define add(...) g_string_append_printf(lines, __VA_ARGS__)

static void add_flag(GString *lines, bool is_set, const char *word)
{
    if (is_set)
        add(" %s", word);
}

static void add_line(const Kernel *kernel, GString *lines, SourceLine place)
{
    if (place.file)
        add(" %+d", place.line - kernel->signature->place.line);
}

static void add_input(const Kernel *kernel, GString *lines, size_t input)
{
    FOR_EACH (arg, kernel->signature, args)
        if (input >= arg->first_input && input - arg->first_input < arg->leaves->len)
            add(" %s%s", arg->name, arg_leaf(arg, input - arg->first_input)->path);
}

static const char *object_name(const Kernel *kernel, const MemoryObject *object)
{
    return object->arg >= 0 ? kernel->signature->args[object->arg].name : object->name;
}

static void describe_objects(const Kernel *kernel, GString *lines)
{
    for (size_t id = 1; id < kernel->facts->n_objects; id++) {
        const MemoryObject *object = &kernel->facts->objects[id];
        add("object: %s %s", object_name(kernel, object), space_name(object->space));
        if (!object->sized_by_host)
            add(" %lu", object->size);
        FOR_EACH (length, object, axes)
            add(" [%lu]", *length);
        add_flag(lines, object->read, "read");
        add_flag(lines, object->written, "written");
        add_flag(lines, !object->written && kernel_object(kernel, id)->changes, "changes");
        add_flag(lines, object->is_scattered, "scattered");
        if (object->proven_bytes)
            add(" proven=%lu", object->proven_bytes);
        add("\n");
    }
}

static void describe_shadows(const Kernel *kernel, GString *lines)
{
    FOR_EACH (object, kernel->facts, objects) {
        if (!object->cell_bytes)
            continue;
        add("shadow: %s cell=%u", object_name(kernel, object), (unsigned)object->cell_bytes);
        add_flag(lines, object->is_race_free, "race-free");
        add_flag(lines, object->is_same_in_all_groups, "same-in-all-groups");
        add("\n");
    }
}

static void describe_shared_accesses(const Kernel *kernel, GString *lines)
{
    static const char *const types[] = {"reads", "writes", "atomic", "peeks"};
    FOR_EACH (access, kernel->facts, shared_accesses) {
        add("shared:");
        add_line(kernel, lines, access->place);
        for (size_t bit = 0; bit < G_N_ELEMENTS(types); bit++)
            add_flag(lines, access->touch >> bit & 1, types[bit]);
        add_flag(lines, access->releases, "releases");
        add_flag(lines, access->acquires, "acquires");
        add("\n");
    }
}

static void describe_usage(const Kernel *kernel, GString *lines)
{
    add("usage: dims=%u", kernel->facts->dims);
    add_flag(lines, kernel->facts->knows_groups, "knows-groups");
    add_flag(lines, kernel->facts->polls, "polls");
    add("\n");
}

static void describe_roles(const Kernel *kernel, GString *lines)
{
    static const char *const roles[] = {"branch",     "address", "id-bound", "linear-bound",
                                        "loop-bound", "sweep",   "offsets",  "stride",
                                        "factor",     "divisor", "shift",    "subtracted",
                                        "loop-step",  "indexed", "row-pitch"};
    FOR_EACH (use, kernel->facts, inputs) {
        if (!use->roles && !use->n_constants)
            continue;
        add("role:");
        add_input(kernel, lines, use - kernel->facts->inputs);
        for (size_t bit = 0; bit < G_N_ELEMENTS(roles); bit++)
            add_flag(lines, use->roles >> bit & 1, roles[bit]);
        for (unsigned d = 0; d < 3; d++) {
            add_flag(lines, IDS_DIMENSIONS(use->bound_ids) >> d & 1, (char[]){'<', "xyz"[d], 0});
            add_flag(lines, IDS_DIMENSIONS(use->stride_ids) >> d & 1, (char[]){'*', "xyz"[d], 0});
        }
        FOR_EACH (constant, use, constants)
            add(" %g", *constant);
        add("\n");
    }
}

static void describe_sites(const Kernel *kernel, GString *lines)
{
#define CHECK_NAME(name, ...) #name,
    static const char *const kinds[] = {CHECKS(CHECK_NAME)};
    FOR_EACH (site, kernel->facts, sites) {
        g_autofree char *kind = g_ascii_strdown(kinds[site->kind], -1);
        add("site: %s", kind);
        add_line(kernel, lines, site->place);
        add_flag(lines, site->outer_loop.file, "in");
        add_line(kernel, lines, site->outer_loop);
        FOR_EACH (input, site, inputs)
            add_input(kernel, lines, *input);
        add("\n");
    }
}

static void describe_barriers(const Kernel *kernel, GString *lines)
{
    const Facts *facts = kernel->facts;
    if (facts->has_barriers)
        add("barriers: %s\n", facts->is_state_machine       ? "state-machine"
                              : facts->has_branchy_barriers ? "branchy"
                                                            : "straight");
}

static void describe_rows(const Kernel *kernel, GString *lines)
{
    FOR_EACH (row, kernel->facts, rows) {
        g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
        FOR_EACH (amount, row, amounts) {
            g_autofree char *path = metric_path(amount->metric, amount->name);
            if (path && amount->count)
                g_ptr_array_add(words, g_strdup_printf("%s=%lu", path, amount->count));
        }
        add("row: %s", row->function ? row->function : "-");
        while (words->len) {
            size_t least = 0;
            for (size_t i = 1; i < words->len; i++)
                least = strcmp(words->pdata[i], words->pdata[least]) < 0 ? i : least;
            const char *word = words->pdata[least];
            add(" %s", g_str_has_prefix(word, "instructions.") ? strchr(word, '.') + 1 : word);
            g_ptr_array_remove_index(words, least);
        }
        add("\n");
    }
}

static void describe_counters(const Kernel *kernel, GString *lines)
{
    add("counters: %zu loops=%zu\n", kernel->facts->n_counters, kernel->facts->n_loops);
}

static void describe_events(const Kernel *kernel, GString *lines)
{
    FOR_EACH (event, &kernel->facts->script, events) {
        if (event->kind != EVENT_ACCESS && event->kind != EVENT_BARRIER &&
            event->kind != EVENT_BRANCH)
            continue;
        add("event:");
        add_line(kernel, lines, event->place);
        add_flag(lines, event->kind == EVENT_BARRIER, "barrier");
        add_flag(lines, event->kind == EVENT_BRANCH, "branch");
        add_flag(lines, event->reads, "reads");
        add_flag(lines, event->writes, "writes");
        if (event->kind == EVENT_ACCESS)
            add(" %s %lu", space_name(event->space), event->size);
        add(" words=%zu\n", event->words);
    }
}

static void describe_grewe(const Kernel *kernel, GString *lines)
{
    GreweCounts counts = kernel->facts->grewe;
    add("grewe: comp=%d mem=%d localmem=%d coalesced=%d\n", counts.comp, counts.mem,
        counts.localmem, counts.coalesced);
}

/* The rest is read from the IR, as the last pass left it. */

static void describe_accesses(const Kernel *kernel, GString *lines)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction))
            continue;
        Access access = accesses_of(kernel->layout, instruction).at[0];
        add("access: %s %s", access.writes ? "store" : "load",
            space_name(ir_space(access.pointer)));
        add_flag(lines, kernel_has_tag(kernel, instruction, TAG_CONDITIONAL), "conditional");
        add("\n");
    }
}

static void describe_fuel(const Kernel *kernel, GString *lines)
{
    FOR_ALL_INSTRUCTIONS (call, kernel->function)
        if (kernel_is_call(call, "oc_burn") || kernel_is_call(call, "oc_burn_together"))
            add("fuel: %s\n", kernel_is_call(call, "oc_burn") ? "alone" : "together");
}

static void describe_blocks(const Kernel *kernel, GString *lines)
{
    add("blocks:");
    FOR_BLOCKS (block, kernel->function)
        add(" %s", LLVMGetBasicBlockName(block));
    add("\n");
}

static void describe_exact(const Kernel *kernel, GString *lines)
{
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (g_hash_table_contains(kernel->exact, instruction))
            add("exact: %s\n", ir_name(instruction));
}

static void describe_variation(const Kernel *kernel, GString *lines, const char *topic, Among among)
{
    g_autoptr(Cfg) cfg = cfg_new(kernel->function);
    g_auto(Variation) variation = variation_find((Kernel *)kernel, cfg, among);
    add("%s:", topic);
    FOR_BLOCKS (block, kernel->function) {
        if (bits_has(variation.blocks, cfg_index(cfg, block)))
            add(" %s:", LLVMGetBasicBlockName(block));
        FOR_INSTRUCTIONS (value, block)
            add_flag(lines, *ir_name(value) && variation_has(&variation, value), ir_name(value));
    }
    add("\n");
}

static void describe_among_items(const Kernel *kernel, GString *lines)
{
    describe_variation(kernel, lines, "varies-among-items", AMONG_ITEMS);
}

static void describe_among_groups(const Kernel *kernel, GString *lines)
{
    describe_variation(kernel, lines, "varies-among-groups", AMONG_GROUPS);
}

static const struct {
    const char *name;
    void (*describe)(const Kernel *kernel, GString *lines);
} topics[] = {
    {"object", describe_objects},
    {"shadow", describe_shadows},
    {"shared", describe_shared_accesses},
    {"usage", describe_usage},
    {"role", describe_roles},
    {"site", describe_sites},
    {"barriers", describe_barriers},
    {"row", describe_rows},
    {"counters", describe_counters},
    {"event", describe_events},
    {"grewe", describe_grewe},
    {"access", describe_accesses},
    {"fuel", describe_fuel},
    {"blocks", describe_blocks},
    {"exact", describe_exact},
    {"varies-among-items", describe_among_items},
    {"varies-among-groups", describe_among_groups},
};

void describe_topic(const Kernel *kernel, const char *topic, GString *lines)
{
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++) {
        if (g_str_equal(topics[i].name, topic)) {
            topics[i].describe(kernel, lines);
            return;
        }
    }
    g_error("there is no topic '%s'", topic);
}

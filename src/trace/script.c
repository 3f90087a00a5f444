#include "trace/script.h"

char *spot_key(Spot spot)
{
    return g_strdup_printf("%d %s", spot.line, spot.file ? spot.file : "");
}

Spot spot_of(const json_t *json)
{
    return (Spot){json_get_text(json, "file"), (int)json_get_int(json, "line")};
}

static Event event_of(const json_t *json)
{
    return (Event){
        .kind = (EventKind)json_get_int(json, "kind"),
        .spot = spot_of(json),
        .words = json_get_int(json, "words"),
        .space = (Space)json_get_int(json, "space"),
        .reads = json_get_bool(json, "reads"),
        .writes = json_get_bool(json, "writes"),
        .is_counted = json_get_bool(json, "counted"),
        .is_combined = json_get_bool(json, "combined"),
        .by_group = json_get_bool(json, "by_group"),
        .size = json_get_int(json, "size"),
        .piece = json_get_int(json, "piece"),
        .slots = json_get_number(json, "slots"),
        .floats = json_get_number(json, "floats"),
        .doubles = json_get_number(json, "doubles"),
        .json = json,
    };
}

Script *script_new(const Program *traced)
{
    const json_t *blocks = json_object_get(traced->facts, "blocks");
    GArray *events = g_array_new(false, false, sizeof(Event));
    Script *script = g_new0(Script, 1);
    script->n_blocks = json_array_size(blocks);
    script->blocks = g_new0(Block, script->n_blocks);
    for (size_t i = 0; i < script->n_blocks; i++) {
        const json_t *json = json_array_get(blocks, i);
        const json_t *own = json_object_get(json, "events");
        Block *block = &script->blocks[i];
        *block = (Block){
            .number = json_get_text(json, "number"),
            .branch = spot_of(json),
            .first_event = events->len,
            .end_event = events->len + json_array_size(own),
            .join = json_get_int(json, "join"),
            .next = json_object_get(json, "next"),
            .waits = json_get_number(json, "waits"),
            .in_loop = json_get_int(json, "depth") > 0,
            .ends_loop = json_get_bool(json, "ends_loop"),
            .is_switch = json_get_bool(json, "switch"),
        };
        for (size_t k = 0; k < json_array_size(own); k++) {
            Event event = event_of(json_array_get(own, k));
            block->words += event.words;
            block->slots += event.slots;
            g_array_append_val(events, event);
        }
    }
    script->n_events = events->len;
    script->events = (Event *)g_array_free(events, false);
    return script;
}

void script_free(Script *script)
{
    if (!script)
        return;
    g_free(script->blocks);
    g_free(script->events);
    g_free(script);
}

bool block_leads_to(const Block *block, size_t next)
{
    for (size_t i = 0; i < json_array_size(block->next); i++)
        if ((size_t)json_at_int(block->next, i) == next)
            return true;
    return false;
}

#include "trace/steps.h"

#include "trace/naming.h"

typedef struct {
    const Capture *capture;
    Tape tape;
    Sieve sieve;
    uint64_t skipped_first; /* of the steps that pass the sieve */
    GPtrArray *visited;     /* the blocks of the current step */
    SourceLine spot;
    uint64_t n_steps;
    uint64_t n_passed;
    json_t *steps;  /* NULL while only counting */
    json_t *events; /* of the current step, if that is kept */
} Reader;

static void visit(Reader *reader, SourceLine spot)
{
    if (!spot.file ||
        (spot.line == reader->spot.line && g_strcmp0(spot.file, reader->spot.file) == 0))
        return;
    const Sieve *sieve = &reader->sieve;
    reader->spot = spot;
    reader->n_steps++;
    reader->events = NULL;
    g_ptr_array_set_size(reader->visited, 0);
    if (sieve->first_line &&
        ((uint64_t)spot.line < sieve->first_line || (uint64_t)spot.line > sieve->last_line))
        return;
    if (++reader->n_passed <= reader->skipped_first || !reader->steps ||
        (sieve->limit && json_array_size(reader->steps) == sieve->limit))
        return;
    json_t *step = json_pack("{sIsssis[]}", "step", (json_int_t)reader->n_steps, "file", spot.file,
                             "line", spot.line, "events");
    json_array_append_new(reader->steps, step);
    reader->events = json_object_get(step, "events");
}

static json_t *add_event(Reader *reader, const char *kind, const char *name, const char *value)
{
    json_t *json = json_pack("{ssss*ss*}", "kind", kind, "name", name, "value", value);
    json_array_append_new(reader->events, json);
    return json;
}

/* NULL if the tape ends first, as it does at a fault. */
static char *value_at(const Reader *reader, ValueShape shape, const uint64_t *words,
                      bool is_unsigned)
{
    return shape.lanes && shape.lanes <= reader->tape.end - words
               ? naming_value(shape, words, is_unsigned)
               : NULL;
}

static void read_access(Reader *reader, const Event *event, const uint64_t *words)
{
    uint64_t size =
        event->size * (event->is_counted && words + 1 < reader->tape.end ? words[1] : 1);
    Named place = naming_place(reader->capture, words[0], size);
    g_autofree char *name = place.name;
    g_autofree char *value = value_at(reader, event->value, words + 1, place.is_unsigned);
    const char *kind = event->reads && event->writes   ? "atomic"
                       : event->reads                  ? "load"
                       : event->space == SPACE_PRIVATE ? "set"
                                                       : "store";
    json_t *json = add_event(reader, kind, name, value);
    json_put_text(json, "space", space_name(event->space));
    json_put_text(json, "call", event->name);
    json_object_set_new(json, "bytes", json_count(size));
    if (place.is_outside)
        json_object_set_new(json, "out_of_bounds", json_true());
}

static void read_pixel(Reader *reader, const Event *event, const uint64_t *words)
{
    const Program *program = reader->capture->program;
    ValueShape shape = event->coordinates;
    size_t id = address_object(words[0]);
    g_autofree char *at = value_at(reader, shape, words + 1, false);
    g_autofree char *name =
        g_strdup_printf("%s at %s", program_object_name(program, id), at ? at : "?");
    g_autofree char *value =
        value_at(reader, event->value, words + 1 + shape.lanes,
                 id < program->facts->n_objects && program->facts->objects[id].pixels == TYPE_UINT);
    json_put_text(add_event(reader, event->writes ? "store" : "load", name, value), "space",
                  "image");
}

static void read_pointer(Reader *reader, const Event *event, uint64_t address)
{
    Named target = naming_place(reader->capture, address, event->size);
    g_autofree char *name = target.name;
    g_autofree char *value = *name == '*' ? g_strdup(name + 1) : g_strconcat("&", name, NULL);
    add_event(reader, "set", event->name, value);
}

static void read_event(Reader *reader, const Event *event)
{
    const uint64_t *words = reader->tape.at;
    reader->tape.at += MIN(event->words, (size_t)(reader->tape.end - words));
    if (event->words && *words == NO_ADDRESS)
        return;
    visit(reader, event->place);
    if (!reader->events)
        return;
    if (event->kind == EVENT_BARRIER)
        add_event(reader, "barrier", NULL, NULL);
    else if (event->kind == EVENT_ACCESS)
        read_access(reader, event, words);
    else if (event->kind == EVENT_IMAGE)
        read_pixel(reader, event, words);
    else if (event->kind == EVENT_POINTER)
        read_pointer(reader, event, *words);
}

static void read_tape(Reader *reader, bool has_fault)
{
    const Script *script = reader->capture->script;
    Tape *tape = &reader->tape;
    while (tape->at < tape->end && *tape->at < script->n_blocks) {
        const Block *block = &script->blocks[*tape->at++];
        /* Each trip of a loop on one line is a step of its own. */
        if (g_ptr_array_find(reader->visited, block, NULL))
            reader->spot = (SourceLine){0};
        for (size_t i = block->first_event; i < block->end_event; i++) {
            const Event *event = &script->events[i];
            bool is_past_end = tape->at == tape->end && (event->words || has_fault);
            if (is_past_end)
                return;
            read_event(reader, event);
        }
        g_ptr_array_add(reader->visited, (void *)block);
        if (block->n_successors == 2 && !block->is_switch && tape->at < tape->end && reader->events)
            add_event(reader, "branch", NULL, *tape->at == block->successors[0] ? "true" : "false");
    }
}

json_t *steps_read(const Capture *capture, Tape tape, Sieve sieve)
{
    g_autoptr(GPtrArray) visited = g_ptr_array_new();
    Reader counting = {capture, tape, sieve, .visited = visited};
    read_tape(&counting, sieve.keeps_last);
    uint64_t left_out = sieve.limit ? counting.n_passed - MIN(counting.n_passed, sieve.limit) : 0;
    Reader reader = {
        capture, tape, sieve, sieve.keeps_last ? left_out : 0, visited, .steps = json_array()};
    read_tape(&reader, sieve.keeps_last);
    return json_pack("{sosIsI}", "steps", reader.steps, "total_steps", (json_int_t)reader.n_steps,
                     "left_out", (json_int_t)left_out);
}

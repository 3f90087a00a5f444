#include "trace/steps.h"

#include "compile/listing.h"
#include "trace/naming.h"

typedef struct {
    const Capture *capture;
    Tape tape;
    StepFilter filter;
    uint64_t skipped_first; /* of the steps that pass the filter */
    GPtrArray *visited;     /* the blocks of the current step */
    Steps *kept;            /* NULL while only counting */
    Step *step;             /* the current one, if it is kept */
    SourceLine place;
    uint64_t n_steps;
    uint64_t n_passed;
} Reader;

static void visit(Reader *reader, SourceLine place)
{
    if (!place.file || places_compare(place, reader->place) == 0)
        return;
    const StepFilter *filter = &reader->filter;
    reader->place = place;
    reader->n_steps++;
    reader->step = NULL;
    g_ptr_array_set_size(reader->visited, 0);
    if (filter->first_line &&
        ((uint64_t)place.line < filter->first_line || (uint64_t)place.line > filter->last_line))
        return;
    if (++reader->n_passed <= reader->skipped_first || !reader->kept ||
        (filter->limit && reader->kept->n_steps == filter->limit))
        return;
    reader->step = list_add(reader->kept, steps);
    *reader->step = (Step){reader->n_steps, place};
}

/* Takes its name and its value. */
static void add_event(Reader *reader, StepEvent event)
{
    *list_add(reader->step, events) = event;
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
    char *value = value_at(reader, event->value, words + 1, place.is_unsigned);
    const char *kind = event->reads && event->writes   ? "atomic"
                       : event->reads                  ? "load"
                       : event->space == SPACE_PRIVATE ? "set"
                                                       : "store";
    add_event(reader,
              (StepEvent){kind, place.name, value, space_name(event->space), event->name,
                          .has_bytes = true, .bytes = size, .is_out_of_bounds = place.is_outside});
}

static void read_pixel(Reader *reader, const Event *event, const uint64_t *words)
{
    const Program *program = reader->capture->program;
    ValueShape shape = event->coordinates;
    size_t id = address_object(words[0]);
    g_autofree char *at = value_at(reader, shape, words + 1, false);
    char *name = g_strdup_printf("%s at %s", program_object_name(program, id), at ? at : "?");
    char *value =
        value_at(reader, event->value, words + 1 + shape.lanes,
                 id < program->facts->n_objects && program->facts->objects[id].pixels == TYPE_UINT);
    add_event(reader, (StepEvent){event->writes ? "store" : "load", name, value, "image"});
}

static void read_pointer(Reader *reader, const Event *event, uint64_t address)
{
    add_event(reader, (StepEvent){"set", g_strdup(event->name),
                                  naming_pointer(reader->capture, address, event->size)});
}

static void read_event(Reader *reader, const Event *event)
{
    const uint64_t *words = reader->tape.at;
    reader->tape.at += MIN(event->words, (size_t)(reader->tape.end - words));
    if (event->words && *words == NO_ADDRESS)
        return;
    visit(reader, event->place);
    if (!reader->step)
        return;
    if (event->kind == EVENT_BARRIER)
        add_event(reader, (StepEvent){"barrier"});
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
            reader->place = (SourceLine){0};
        for (size_t i = block->first_event; i < block->end_event; i++) {
            const Event *event = &script->events[i];
            bool is_past_end = tape->at == tape->end && (event->words || has_fault);
            if (is_past_end)
                return;
            read_event(reader, event);
        }
        g_ptr_array_add(reader->visited, (void *)block);
        if (block->n_successors == 2 && !block->is_switch && tape->at < tape->end && reader->step)
            add_event(reader,
                      (StepEvent){
                          "branch",
                          .value = g_strdup(*tape->at == block->successors[0] ? "true" : "false")});
    }
}

Steps steps_read(const Capture *capture, Tape tape, StepFilter filter, bool ends_in_fault)
{
    g_autoptr(GPtrArray) visited = g_ptr_array_new();
    Reader counting = {capture, tape, filter, .visited = visited};
    read_tape(&counting, ends_in_fault);
    Steps steps = {.total = counting.n_steps};
    if (filter.limit && counting.n_passed > filter.limit)
        steps.left_out = counting.n_passed - filter.limit;
    Reader keeping = {capture, tape, filter, ends_in_fault ? steps.left_out : 0, visited, &steps};
    read_tape(&keeping, ends_in_fault);
    return steps;
}

void steps_clear(Steps *steps)
{
    FOR_EACH (step, steps, steps) {
        FOR_EACH (event, step, events) {
            g_free(event->name);
            g_free(event->value);
        }
        g_free(step->events);
    }
    g_free(steps->steps);
    *steps = (Steps){0};
}

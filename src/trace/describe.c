#include "trace/describe.h"

static json_t *event_to_json(const StepEvent *event)
{
    json_t *json =
        json_pack("{ssss*ss*}", "kind", event->kind, "name", event->name, "value", event->value);
    json_put_text(json, "space", event->space);
    json_put_text(json, "call", event->call);
    if (event->has_bytes)
        json_object_set_new(json, "bytes", json_count(event->bytes));
    if (event->is_out_of_bounds)
        json_object_set_new(json, "out_of_bounds", json_true());
    return json;
}

static json_t *step_to_json(const Step *step)
{
    json_t *events = json_array();
    FOR_EACH (event, step, events)
        json_array_append_new(events, event_to_json(event));
    return json_pack("{sIsssiso}", "step", (json_int_t)step->number, "file", step->place.file,
                     "line", step->place.line, "events", events);
}

void describe_item_trace(const ItemTrace *trace, json_t *result)
{
    json_t *steps = json_array();
    FOR_EACH (step, &trace->steps, steps)
        json_array_append_new(steps, step_to_json(step));
    json_t *json =
        json_pack("{sosbsosIsI}", "item", json_ints(trace->id, trace->dims), "cut_short",
                  trace->is_cut_short, "steps", steps, "total_steps",
                  (json_int_t)trace->steps.total, "left_out", (json_int_t)trace->steps.left_out);
    if (trace->fault)
        json_object_set_new(json, "fault", error_to_json(trace->fault));
    if (trace->another_faults)
        json_object_set_new(json, "faulty_item", json_ints(trace->faulty_id, trace->dims));
    json_object_set_new(result, "trace", json);
    describe_listing(&trace->listing, result);
}

void describe_listing(const Listing *listing, json_t *result)
{
    json_t *source = json_object();
    FOR_EACH (listed, listing, files) {
        json_t *lines = json_array();
        for (char **line = listed->lines; *line; line++)
            json_array_append_new(lines, json_string(*line));
        json_object_set_new(source, listed->file, lines);
    }
    json_object_set_new(result, "source", source);
}

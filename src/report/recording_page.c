/* A recording as one page, with the explanations of its kernels inside. */
#include "report/page.h"

/* The page names a few, and --capture can keep a million. */
#define MOST_CAPTURED 8

static const char style[] =
#include "recording_css.inc"
    ;
// clang-format off
static const char script[] =
#include "timeline_js.inc"
#include "recording_js.inc"
    ;
// clang-format on

static void prepare_kernel(json_t *kernel, const json_t *explanation)
{
    json_t *captured = json_object_get(kernel, "captured");
    json_put_int(kernel, "captures", (int64_t)json_array_size(captured));
    while (json_array_size(captured) > MOST_CAPTURED)
        json_array_remove(captured, json_array_size(captured) - 1);
    if (json_is_object(explanation))
        json_object_set_new(kernel, "explanation", page_explanation(explanation));
    else
        json_put_text(kernel, "no_explanation", json_string_value(explanation));
}

void report_recording_page(GString *out, const json_t *result, const json_t *overview,
                           const json_t *explanations)
{
    g_autoptr(json_t) data = json_deep_copy(result);
    size_t i = 0;
    json_t *kernel = NULL;
    json_array_foreach (json_object_get(data, "kernels"), i, kernel)
        prepare_kernel(kernel, json_array_get(explanations, i));
    json_object_set(data, "timeline", (json_t *)overview);
    page_append(out, &(Page){"oclude report", style, script}, data);
}

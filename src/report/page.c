#include "report/page.h"

#include <stdlib.h>

static const char style[] =
#include "page_css.inc"
    ;
static const char script[] =
#include "explanation_js.inc"
#include "page_js.inc"
    ;

static json_t *side_of(const json_t *result, const json_t *other)
{
    g_autofree char *title = report_side_title(result, other);
    g_autofree char *sampling = report_sampling(json_object_get(result, "warp"));
    json_t *side = json_deep_copy(result);
    json_object_del(side, "compared");
    json_object_update_new(side, json_pack("{sssoss}", "title", title, "figures",
                                           report_figures(result), "sampling", sampling));
    json_put_text(side, "races", report_race_verdict(result));
    return side;
}

json_t *page_explanation(const json_t *result)
{
    const json_t *other = json_object_get(result, "compared");
    g_autoptr(json_t) sides =
        json_pack("[oo*]", side_of(result, other), other ? side_of(other, result) : NULL);
    return json_pack(
        "{sOso}", "sides", sides, "figures",
        report_figures_of_either(json_object_get(json_array_get(sides, 0), "figures"),
                                 json_object_get(json_array_get(sides, 1), "figures")));
}

void page_append(GString *out, const Page *page, const json_t *data)
{
    char *dumped = json_dumps(data, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9));
    /* No text may end the element, or open a comment in it. */
    g_auto(GStrv) parts = g_strsplit(dumped, "<", -1);
    g_autofree char *text = g_strjoinv("\\u003c", parts);
    free(dumped);
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'; script-src 'unsafe-inline'\">\n"
        "<title>%s</title>\n<style>\n%s%s</style>\n</head>\n<body>\n"
        "<noscript>This page draws itself with JavaScript.</noscript>\n"
        "<script id=\"data\" "
        "type=\"application/json\">%s</script>\n<script>\n%s%s</script>\n</body>\n</html>\n",
        page->title, style, page->style, text, script, page->script);
}

void report_page(GString *out, const json_t *result)
{
    g_autoptr(json_t) data = page_explanation(result);
    page_append(out, &(Page){"oclude explain", "", "drawExplanationPage();\n"}, data);
}

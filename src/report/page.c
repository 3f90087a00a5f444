#include "report/page.h"

#include <stdlib.h>

static const char style[] =
#include "page_css.inc"
    ;
static const char script[] =
#include "explanation_js.inc"
#include "page_js.inc"
    ;

static void add_word(json_t *words, const json_t *result, const char *text)
{
    if (text && !g_str_equal(text, say_in(result, text)))
        json_put_text(words, text, say_in(result, text));
}

/* For each text that the script puts into the result's language. */
static json_t *words_of(const json_t *result)
{
    static const char *const in_script[] = {"work-items", "local memory", "local load",
                                            "local store", "local atomic"};
    json_t *words = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(in_script); i++)
        add_word(words, result, in_script[i]);
    const char *name = NULL;
    json_t *term = NULL;
    json_object_foreach (json_find(result, "estimate.terms"), name, term) {
        const json_t *parts = json_object_get(term, "parts");
        for (size_t i = 0; i < json_array_size(parts); i++) {
            add_word(words, result, json_get_text(json_array_get(parts, i), "name"));
            add_word(words, result, json_get_text(json_array_get(parts, i), "arithmetic"));
        }
    }
    return words;
}

static json_t *side_of(const json_t *result, const json_t *other, const Language *labels)
{
    g_autofree char *title = report_side_title(result, other);
    g_autofree char *sampling = report_sampling(result);
    g_autofree char *launch = report_launch(result);
    json_t *side = json_deep_copy(result);
    json_object_del(side, "compared");
    json_object_update_new(side, json_pack("{sssossssso}", "title", title, "figures",
                                           report_figures(result, labels), "sampling", sampling,
                                           "shape", launch, "words", words_of(result)));
    g_autofree char *none = report_no_findings(result);
    json_put_text(side, "no_findings", none);
    size_t i = 0;
    json_t *finding = NULL;
    json_array_foreach (json_object_get(side, "findings"), i, finding) {
        g_autofree char *saving = report_saving(result, finding);
        json_put_text(finding, "saving", saving);
    }
    json_put_text(side, "timed", report_timed_as(result));
    json_put_text(side, "races", report_race_verdict(result));
    return side;
}

json_t *page_explanation(const json_t *result)
{
    const json_t *other = json_object_get(result, "compared");
    const Language *labels = result_language(result);
    g_autoptr(json_t) sides = json_pack("[oo*]", side_of(result, other, labels),
                                        other ? side_of(other, result, labels) : NULL);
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

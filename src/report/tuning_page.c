/* The result of `oclude tune` as one page without scripts: a plot of time per parameter, and
 * tables. */
#include "model/fill.h"
#include "report/report.h"
#include "tune/space.h"

#include <math.h>

#define WIDTH 360
#define HEIGHT 240
#define LEFT 56
#define MARGIN 28
#define MOST_LABELS 12
#define MOST_ROWS 1000

static const char style[] = ":root{color-scheme:light dark}body{font:15px/1.5 "
                            "system-ui,sans-serif;max-width:75rem;margin:2rem auto;padding:0 1rem}"
                            "figure{display:inline-block;margin:0 1rem 1rem "
                            "0}figcaption{text-align:center;font-family:monospace}"
                            "svg{width:360px;max-width:100%;font-size:11px;fill:currentColor}line{"
                            "stroke:#8885}circle{fill:#3b82c4;opacity:.55}"
                            "circle.best{fill:#e8590c;opacity:1}table{border-collapse:collapse}td,"
                            "th{padding:.15rem .7rem;text-align:left;"
                            "border-bottom:1px solid #8884;font-variant-numeric:tabular-nums}";

typedef struct {
    double low; /* logarithms of the times */
    double high;
} Range;

/* Every string that it is given stays text. */
static void append(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void append(GString *out, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, args);
    va_end(args);
    g_string_append(out, text);
}

static double log_time(const json_t *record)
{
    return log10(fmax(json_number_value(json_find(record, "time_ms.median")), 1e-9));
}

static double y_of(Range range, double logarithm)
{
    return HEIGHT - MARGIN -
           (HEIGHT - 1.5 * MARGIN) * (logarithm - range.low) / (range.high - range.low);
}

static void append_plot(GString *out, const json_t *results, const char *name, const json_t *values,
                        Range range)
{
    size_t count = json_array_size(values);
    double step = (double)(WIDTH - LEFT) / (double)count;
    append(out, "<figure><svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"time against %s\">\n",
           WIDTH, HEIGHT, name);
    for (int tick = 0; tick <= 4; tick++) {
        double logarithm = range.low + (range.high - range.low) * tick / 4;
        double y = y_of(range, logarithm);
        append(out,
               "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"%d\" y=\"%.1f\" "
               "text-anchor=\"end\">%s</text>\n",
               LEFT, WIDTH, y, y, LEFT - 6, y + 4, rounded(pow(10, logarithm)).text);
    }
    for (size_t k = 0; k < count; k += count / MOST_LABELS + 1) {
        g_autofree char *label = space_value_text(json_array_get(values, k));
        append(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
               LEFT + step * ((double)k + 0.5), HEIGHT - 6, label);
    }
    /* The best comes last, and so lies on top. */
    for (size_t i = json_array_size(results); i-- > 0;) {
        const json_t *record = json_array_get(results, i);
        size_t k = 0;
        while (k < count &&
               !json_equal(json_array_get(values, k),
                           json_object_get(json_object_get(record, "configuration"), name)))
            k++;
        g_autofree char *configuration = report_configuration(record);
        double jitter = (double)(fill_mix(i) % 101) / 250 - 0.2;
        if (json_object_get(record, "time_ms"))
            append(out,
                   "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\"><title>%s: %s "
                   "ms</title></circle>\n",
                   i ? "other" : "best", LEFT + step * ((double)k + 0.5 + jitter),
                   y_of(range, log_time(record)), i ? 3 : 5, configuration,
                   rounded(pow(10, log_time(record))).text);
    }
    append(out, "</svg><figcaption>%s</figcaption></figure>\n", name);
}

static void append_plots(GString *out, const json_t *result)
{
    const json_t *results = json_object_get(result, "results");
    Range range = {log_time(json_array_get(results, 0)),
                   log_time(json_array_get(results, 0)) + 0.05};
    for (size_t i = 0; json_object_get(json_array_get(results, i), "time_ms"); i++)
        range.high = fmax(range.high, log_time(json_array_get(results, i)));
    append(out,
           "<h2>Time against each parameter</h2>\n<p>Milliseconds, %s, on a logarithmic "
           "scale. A dot is a correct configuration; the orange one wins.</p>\n",
           report_is_modelled(result) ? "modelled" : "measured");
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(result, "parameters"), name, values)
        append_plot(out, results, name, values, range);
}

static void append_winner(GString *out, const json_t *result)
{
    g_autoptr(GString) options = g_string_new(NULL);
    g_autofree char *gain = report_gain(result);
    g_autofree char *checks = report_best_checks(result);
    report_best(options, result);
    append(out, "<h2>The best</h2>\n<p><code>%s</code></p>\n<p>%s</p>\n<p>Its %s.</p>\n<table>\n",
           options->str, gain ? gain : "", checks);
    size_t i = 0;
    json_t *figure = NULL;
    json_array_foreach (json_find(result, "why.figures"), i, figure) {
        if (i == 0)
            append(out, "<tr><th>at -O%d</th><th>best</th><th>first</th><th></th></tr>\n",
                   (int)json_integer_value(json_find(result, "why.level")));
        append(out, "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
               json_get_text(figure, "label"),
               report_figure_value(json_get_number(figure, "best")).text,
               report_figure_value(json_get_number(figure, "first")).text,
               json_get_text(figure, "origin"));
    }
    append(out, "</table>\n");
}

static void append_results(GString *out, const json_t *results)
{
    append(out, "<h2>Ranking</h2>\n<table>\n<tr><th></th><th>ms</th><th>spread, ms</"
                "th><th>configuration</th><th>status</th><th></th></tr>\n");
    for (size_t i = 0; i < MIN(json_array_size(results), MOST_ROWS); i++) {
        const json_t *record = json_array_get(results, i);
        const json_t *median = json_find(record, "time_ms.median");
        const json_t *spread = json_find(record, "time_ms.spread");
        const char *message = json_string_value(json_find(record, "error.message"));
        g_autofree char *configuration = report_configuration(record);
        append(out,
               "<tr><td>%zu</td><td>%s</td><td>%s</td><td><code>%s</code></td><td>%s</td><td>%s</"
               "td></tr>\n",
               i + 1, median ? rounded(json_number_value(median)).text : "",
               spread ? rounded(json_number_value(spread)).text : "", configuration,
               json_get_text(record, "status"), message ? message : "");
    }
    append(out, "</table>\n");
    if (json_array_size(results) > MOST_ROWS)
        append(out, "<p>The other %zu are in the JSON.</p>\n",
               json_array_size(results) - MOST_ROWS);
}

void report_tuning_page(GString *out, const json_t *result)
{
    const char *subject =
        json_get_text(result, json_get_text(result, "replayed") ? "replayed" : "kernel");
    const char *device = json_string_value(json_find(result, "device.name"));
    const json_t *results = json_object_get(result, "results");
    g_string_append_printf(
        out,
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
        "'unsafe-inline'\">\n"
        "<title>oclude tune</title>\n<style>%s</style>\n</head>\n<body>\n",
        style);
    append(out, "<h1>Tuning %s</h1>\n<p>%s: %s search, %zu of %d configurations.</p>\n", subject,
           device ? device : "Replayed", json_get_text(result, "strategy"),
           json_array_size(results), (int)json_get_int(result, "configurations"));
    if (report_timed_as(result))
        append(out, "<p>The times are of %s.</p>\n", report_timed_as(result));
    if (json_object_get(result, "best")) {
        append_winner(out, result);
        append_plots(out, result);
    }
    append_results(out, results);
    g_string_append(out, "</body>\n</html>\n");
}

/* A list of a result as one text. */
#include "base/quoting.h"
#include "report/report.h"

void report_join(GString *out, const json_t *array, const char *separator, bool quote)
{
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (array, i, item) {
        const char *text = json_string_value(item);
        g_string_append(out, i ? separator : "");
        if (!text) {
            json_append_text(out, item);
            continue;
        }
        g_autofree char *quoted = quote ? quoted_for_shell(text) : NULL;
        g_string_append(out, quoted ? quoted : text);
    }
}

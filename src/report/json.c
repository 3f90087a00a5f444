/* JSON output, and reading values back out of a result. */
#include "report/report.h"

/* Enough for every float; json_dumps would print 0.1 as 0.10000000000000001. */
#define PRECISION 15

void report_json(GString *out, const json_t *result)
{
    char *text = json_dumps(result, JSON_ENCODE_ANY | JSON_REAL_PRECISION(PRECISION));
    g_string_append(out, text);
    free(text);
}

void report_join(GString *out, const json_t *array, const char *separator, bool quote)
{
    size_t i = 0;
    json_t *item = NULL;
    json_array_foreach (array, i, item) {
        const char *text = json_string_value(item);
        g_string_append(out, i ? separator : "");
        if (!text) {
            report_json(out, item);
            continue;
        }
        bool is_safe = !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./")];
        g_autofree char *quoted = quote && !is_safe ? g_shell_quote(text) : NULL;
        g_string_append(out, quoted ? quoted : text);
    }
}

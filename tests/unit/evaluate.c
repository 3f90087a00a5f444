/* For tests/oracle/expressions.py: the value of each line of the input as JSON, or null. */
#include "tune/expression.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(json_t) names = json_loads(argc > 1 ? argv[1] : "{}", 0, NULL);
    char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) value = expression_value(line, names, &error);
        g_assert(!value != !error);
        json_dumpf(value ? value : json_null(), stdout, JSON_ENCODE_ANY);
        putchar('\n');
    }
    return 0;
}

#include "base/units.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

Quantity grouped(long double count)
{
    char digits[32];
    g_snprintf(digits, sizeof digits, count == floorl(count) ? "%.0Lf" : "%.1Lf", count);
    Quantity result = {0};
    size_t whole = strcspn(digits, ".");
    for (size_t from = 0, to = 0; digits[from]; from++) {
        if (from > 0 && from < whole && (whole - from) % 3 == 0)
            result.text[to++] = ',';
        result.text[to++] = digits[from];
    }
    return result;
}

Quantity in_bytes(double bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    Quantity result;
    g_snprintf(result.text, sizeof result.text, bytes == floor(bytes) ? "%.0f %s" : "%.1f %s",
               bytes, units[unit]);
    return result;
}

Quantity rounded(double value)
{
    int decimals = value > 0 ? 2 - (int)floor(log10(value)) : 0;
    Quantity result;
    g_snprintf(result.text, sizeof result.text, "%.*f", CLAMP(decimals, 0, 9), value);
    return result;
}

Quantity in_time(double ms)
{
    bool is_short = ms > 0 && ms < 1;
    bool is_long = ms >= 1000;
    Quantity result = rounded(is_short ? ms * 1000 : is_long ? ms / 1000 : ms);
    g_strlcat(result.text, is_short ? " us" : is_long ? " s" : " ms", sizeof result.text);
    return result;
}

#include "model/number.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define HALF_INFINITY 0x7c00
#define HALF_SIGN 0x8000
#define BRAIN_BITS 7 /* after the point */

static uint16_t half_from_double(double value)
{
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (isnan(value))
        return HALF_INFINITY | 0x200;
    if (fabs(value) >= 65520)
        return sign | HALF_INFINITY;
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    /* The implicit one carries into the exponent, and so does rounding up. */
    return sign | (((exponent + 14) << 10) + (int)rint(ldexp(fabs(value), 10 - exponent)));
}

static double half_to_double(uint16_t bits)
{
    int exponent = (bits & HALF_INFINITY) >> 10;
    int fraction = bits & 0x3ff;
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(fraction + 0x400, exponent - 25);
    return bits & HALF_SIGN ? -magnitude : magnitude;
}

static uint16_t brain_from_double(double value)
{
    int exponent = MAX(isfinite(value) && value != 0 ? ilogb(value) : 0, FLT_MIN_EXP - 1);
    float rounded = (float)ldexp(rint(ldexp(value, BRAIN_BITS - exponent)), exponent - BRAIN_BITS);
    uint32_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return bits >> 16;
}

static uint64_t largest(const Type *scalar)
{
    if (scalar->kind == TYPE_BOOL)
        return 1;
    return UINT64_MAX >> (64 - 8 * scalar->size + (scalar->kind == TYPE_INT));
}

static int64_t smallest(const Type *scalar)
{
    return scalar->kind == TYPE_INT ? -(int64_t)largest(scalar) - 1 : 0;
}

Number number_wrapped(const Type *scalar, Number number)
{
    uint64_t bytes = 0;
    number_store(scalar, number, &bytes);
    return number_load(scalar, &bytes);
}

Number number_from_double(const Type *scalar, double value)
{
    if (scalar->kind == TYPE_FLOAT)
        return number_wrapped(scalar, (Number){.real = value});
    double most = fmin((double)largest(scalar), 0x1p62);
    return (Number){.whole = (int64_t)fmin(fmax(value, (double)smallest(scalar)), most)};
}

static bool parse_real(const Type *scalar, const char *text, Number *number)
{
    char *end = NULL;
    errno = 0;
    double value = g_ascii_strtod(text, &end);
    *number = number_from_double(scalar, value);
    bool overflowed = isinf(number->real) && (isfinite(value) || errno == ERANGE);
    /* Take the suffix of a C literal too. */
    return end != text && !overflowed && (!*end || g_ascii_strcasecmp(end, "f") == 0);
}

bool number_parse(const Type *scalar, const char *text, bool bound, Number *number)
{
    if (scalar->kind == TYPE_FLOAT)
        return parse_real(scalar, text, number);

    bool negative = *text == '-';
    text += negative || *text == '+';
    bool hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    uint64_t most = negative ? -(uint64_t)smallest(scalar) : largest(scalar);
    most += bound && !negative && scalar->size < 8;
    guint64 magnitude = 0;
    if (!g_ascii_string_to_unsigned(hex ? text + 2 : text, hex ? 16 : 10, 0, most, &magnitude,
                                    NULL))
        return false;
    number->whole = (int64_t)(negative ? -magnitude : magnitude);
    return true;
}

bool text_is_number(const char *text)
{
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return end != text && !*end;
}

bool number_read(const Type *scalar, const char *text, Number *number)
{
    if (number_parse(scalar, text, false, number))
        return scalar->kind != TYPE_FLOAT || number->real != 0 || strtold(text, NULL) == 0;
    /* A long double holds every integer of 64 bits. */
    long double value = strtold(text, NULL);
    if (scalar->kind == TYPE_FLOAT || value != truncl(value) || value < smallest(scalar) ||
        value > largest(scalar))
        return false;
    number->whole = value < 0 ? (int64_t)value : (int64_t)(uint64_t)value;
    return true;
}

void number_append(GString *text, const Type *scalar, Number number)
{
    if (scalar->kind != TYPE_FLOAT) {
        g_string_append_printf(text, scalar->kind == TYPE_INT ? "%" PRId64 : "%" PRIu64,
                               number.whole);
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (int precision = 4; precision <= DBL_DECIMAL_DIG; precision++) {
        g_autofree char *format = g_strdup_printf("%%.%dg", precision);
        g_ascii_formatd(digits, sizeof digits, format, number.real);
        if (number_from_double(scalar, g_ascii_strtod(digits, NULL)).real == number.real)
            break;
    }
    g_string_append(text, digits);
}

json_t *number_to_json(const Type *scalar, Number number)
{
    if (scalar->kind != TYPE_FLOAT)
        return scalar->kind == TYPE_INT ? json_integer(number.whole) : json_count(number.whole);
    g_autoptr(GString) text = g_string_new(NULL);
    number_append(text, scalar, number);
    return json_measure(g_ascii_strtod(text->str, NULL));
}

void number_store(const Type *scalar, Number number, void *bytes)
{
    if (scalar->is_brain_float)
        memcpy(bytes, &(uint16_t){brain_from_double(number.real)}, 2);
    else if (scalar->kind == TYPE_FLOAT && scalar->size == 2)
        memcpy(bytes, &(uint16_t){half_from_double(number.real)}, 2);
    else if (scalar->kind == TYPE_FLOAT && scalar->size == 4)
        memcpy(bytes, &(float){(float)number.real}, 4);
    else
        memcpy(bytes, &number, scalar->size);
}

Number number_load(const Type *scalar, const void *bytes)
{
    union {
        Number number;
        uint16_t half;
        float single;
    } raw = {0};
    memcpy((char *)&raw + (scalar->is_brain_float ? 2 : 0), bytes, scalar->size);
    if (scalar->is_brain_float)
        return (Number){.real = raw.single};
    if (scalar->kind == TYPE_FLOAT && scalar->size < 8)
        return (Number){.real = scalar->size == 2 ? half_to_double(raw.half) : raw.single};
    if (scalar->kind == TYPE_INT && (uint64_t)raw.number.whole > largest(scalar))
        raw.number.whole |= smallest(scalar);
    return raw.number;
}

const char *scalar_name(const Type *scalar)
{
    static const char *const names[][4] = {
        [TYPE_INT] = {"char", "short", "int", "long"},
        [TYPE_UINT] = {"uchar", "ushort", "uint", "ulong"},
        [TYPE_FLOAT] = {NULL, "half", "float", "double"},
        [TYPE_BOOL] = {"bool"},
        [TYPE_POINTER] = {[3] = "pointer"},
    };
    return scalar->is_brain_float ? "bfloat16"
                                  : names[scalar->kind][g_bit_nth_lsf(scalar->size, -1)];
}

/* Reads, prints and compares arrays. Their bytes are in the device's layout, little-endian. */
#include "bench.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[128];
} Text;

void *allocate(size_t bytes)
{
    void *memory = calloc(bytes ? bytes : 1, 1);
    if (!memory)
        die("there is no memory for %zu bytes", bytes);
    return memory;
}

char *read_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (length < 0 || fseek(file, 0, SEEK_SET) != 0)
        die("cannot read %s: %s", path, strerror(errno));
    *size = (size_t)length;
    char *data = allocate(*size + 1);
    if (fread(data, 1, *size, file) != *size || fclose(file) != 0)
        die("cannot read all of %s", path);
    return data;
}

size_t argument_bytes(const Argument *argument)
{
    return argument->elements * argument->element_size;
}

static uint64_t load_bits(const void *at, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, at, size);
    return bits;
}

/* The data of a .npy file. Its size is checked, but its type is taken on trust. */
void *read_array(const char *path, size_t bytes)
{
    size_t size = 0;
    char *data = read_file(path, &size);
    if (size < 12 || memcmp(data, "\223NUMPY", 6) != 0)
        die("%s is not a .npy file", path);
    size_t start = data[6] == 1 ? 10 + load_bits(data + 8, 2) : 12 + load_bits(data + 8, 4);
    if (start > size || size - start != bytes)
        die("%s does not hold the %zu bytes that launch.c asks for", path, bytes);
    return memmove(data, data + start, bytes);
}

static double load_real(const char *at, size_t size)
{
    if (size == sizeof(double)) {
        double value = 0;
        memcpy(&value, at, size);
        return value;
    }
    if (size == sizeof(float)) {
        float value = 0;
        memcpy(&value, at, size);
        return value;
    }
    int half = (int)load_bits(at, size);
    int exponent = half >> 10 & 31;
    int fraction = half & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                      : ldexp(fraction, -24);
    return half >> 15 ? -magnitude : magnitude;
}

static Text number_text(const Field *field, const char *at)
{
    Text out;
    uint64_t bits = load_bits(at, field->size);
    uint64_t sign = (uint64_t)1 << (8 * field->size - 1) % 64;
    if (field->kind == REAL)
        (void)snprintf(out.text, sizeof out.text, "%.*g", field->size == 8 ? 17 : 9,
                       load_real(at, field->size));
    else if (field->kind == SIGNED)
        (void)snprintf(out.text, sizeof out.text, "%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        (void)snprintf(out.text, sizeof out.text, "%" PRIu64, bits);
    return out;
}

/* What follows the argument's name, as in "[3].position[1]". */
static Text place_text(const Field *field, size_t element, size_t k)
{
    Text out;
    if (field->count > 1 || field->first > 0)
        (void)snprintf(out.text, sizeof out.text, "[%zu]%.80s[%zu]", element, field->name,
                       field->first + k);
    else
        (void)snprintf(out.text, sizeof out.text, "[%zu]%.80s", element, field->name);
    return out;
}

static const char *locate(const Argument *argument, const void *data, const Field *field,
                          size_t element, size_t k)
{
    return (const char *)data + element * argument->element_size + field->offset +
           k * field->stride;
}

void print_array(const Argument *argument, const void *data)
{
    for (size_t i = 0; i < argument->elements; i++)
        for (const Field *field = argument->fields; field->name; field++)
            for (size_t k = 0; k < field->count; k++)
                printf("%s%s = %s\n", argument->name, place_text(field, i, k).text,
                       number_text(field, locate(argument, data, field, i, k)).text);
}

/* A sum that cancels to nearly zero keeps the rounding errors of its terms, so the tolerance is
 * also taken of the field's mean magnitude. The cap keeps a few huge numbers from excusing all. */
static double typical_magnitude(const Argument *argument, const void *data, const Field *field)
{
    double sum = 0;
    for (size_t i = 0; i < argument->elements; i++) {
        for (size_t k = 0; k < field->count; k++) {
            double value = load_real(locate(argument, data, field, i, k), field->size);
            sum += isfinite(value) ? fmin(fabs(value), 1) : 0;
        }
    }
    return sum / (double)(argument->elements * field->count);
}

static bool agree(const Field *field, const char *got, const char *expected, double tolerance,
                  double typical)
{
    if (field->kind != REAL)
        return memcmp(got, expected, field->size) == 0;
    double a = load_real(got, field->size);
    double b = load_real(expected, field->size);
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    if (tolerance < 0)
        tolerance = field->size == 8 ? 1e-9 : field->size == 4 ? 1e-4 : 1e-2;
    return fabs(a - b) <= tolerance * (fabs(b) + typical);
}

Comparison compare(const Argument *argument, const void *got, const void *expected,
                   double tolerance)
{
    Comparison result = {0, 0, ""};
    for (const Field *field = argument->fields; field->name; field++) {
        double typical = field->kind == REAL ? typical_magnitude(argument, expected, field) : 0;
        result.numbers += argument->elements * field->count;
        for (size_t i = 0; i < argument->elements; i++) {
            for (size_t k = 0; k < field->count; k++) {
                const char *a = locate(argument, got, field, i, k);
                const char *b = locate(argument, expected, field, i, k);
                if (!agree(field, a, b, tolerance, typical) && result.different++ == 0)
                    (void)snprintf(result.first, sizeof result.first,
                                   "%.80s%s is %.32s and was %.32s", argument->name,
                                   place_text(field, i, k).text, number_text(field, a).text,
                                   number_text(field, b).text);
            }
        }
    }
    return result;
}

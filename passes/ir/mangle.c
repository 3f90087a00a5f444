#include "ir/mangle.h"

#include <glib.h>
#include <stdint.h>

#define MAX_SUBSTITUTIONS 32

typedef struct {
    const char *at;
    unsigned n_seen;
    Param seen[MAX_SUBSTITUTIONS]; /* what "S_", "S0_" and so on stand for */
    unsigned depth;
} Reader;

static const struct {
    const char *code;
    const char *name;
    unsigned size;
    bool is_signed;
} scalars[] = {
    {"v", "void", 0, false},   {"b", "bool", 1, false},   {"c", "char", 1, true},
    {"a", "char", 1, true},    {"h", "uchar", 1, false},  {"s", "short", 2, true},
    {"t", "ushort", 2, false}, {"i", "int", 4, true},     {"j", "uint", 4, false},
    {"l", "long", 8, true},    {"m", "ulong", 8, false},  {"Dh", "half", 2, false},
    {"f", "float", 4, false},  {"d", "double", 8, false},
};

static bool accept_code(Reader *reader, const char *code)
{
    bool found = g_str_has_prefix(reader->at, code);
    reader->at += found ? strlen(code) : 0;
    return found;
}

static uint64_t read_number(Reader *reader)
{
    char *end = (char *)reader->at;
    uint64_t number = g_ascii_isdigit(*reader->at) ? g_ascii_strtoull(reader->at, &end, 10) : 0;
    reader->at = end;
    return number;
}

static bool read_name(Reader *reader, char *name, size_t capacity)
{
    uint64_t length = read_number(reader);
    if (length == 0 || length >= capacity || strnlen(reader->at, length) < length)
        return false;
    g_strlcpy(name, reader->at, length + 1);
    reader->at += length;
    return true;
}

static bool read_type(Reader *reader, Param *param);

static bool read_scalar(Reader *reader, Param *param)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scalars); i++) {
        if (accept_code(reader, scalars[i].code)) {
            g_strlcpy(param->type, scalars[i].name, sizeof param->type);
            param->size = scalars[i].size;
            param->is_signed = scalars[i].is_signed;
            return true;
        }
    }
    return false;
}

static bool read_substitution(Reader *reader, Param *param)
{
    uint64_t index = g_ascii_isdigit(*reader->at) ? read_number(reader) + 1 : 0;
    if (!accept_code(reader, "_") || index >= reader->n_seen)
        return false;
    *param = reader->seen[index];
    return true;
}

static bool read_vector(Reader *reader, Param *param)
{
    uint64_t lanes = read_number(reader);
    bool is_width = lanes == 2 || lanes == 3 || lanes == 4 || lanes == 8 || lanes == 16;
    if (!is_width || !accept_code(reader, "_") || !read_scalar(reader, param))
        return false;
    size_t length = strlen(param->type);
    g_snprintf(param->type + length, sizeof param->type - length, "%u", (unsigned)lanes);
    param->size *= lanes == 3 ? 4 : lanes;
    return true;
}

static bool read_atomic(Reader *reader, Param *param)
{
    if (!read_type(reader, param))
        return false;
    Param plain = *param;
    g_snprintf(param->type, sizeof param->type, "atomic_%s", plain.type);
    return true;
}

/* The address space is dropped: the call's operand has the true one. */
static bool read_qualified(Reader *reader, Param *param)
{
    char space[16];
    if (!g_str_has_prefix(reader->at, "U7_Atomic") && accept_code(reader, "U") &&
        !read_name(reader, space, sizeof space))
        return false;
    accept_code(reader, "r");
    bool is_volatile = accept_code(reader, "V");
    bool is_const = accept_code(reader, "K");
    if (!read_type(reader, param))
        return false;
    param->is_volatile = is_volatile;
    param->is_const = is_const;
    return true;
}

static bool read_compound(Reader *reader, Param *param)
{
    if (accept_code(reader, "Dv"))
        return read_vector(reader, param);
    if (accept_code(reader, "U7_Atomic"))
        return read_atomic(reader, param);
    if (accept_code(reader, "P")) {
        bool known = read_type(reader, param) && !param->is_pointer;
        param->is_pointer = true;
        return known;
    }
    if (*reader->at && strchr("UrVK", *reader->at))
        return read_qualified(reader, param);
    return read_name(reader, param->type, sizeof param->type);
}

static bool read_type(Reader *reader, Param *param)
{
    *param = (Param){0};
    if (read_scalar(reader, param))
        return true;
    if (accept_code(reader, "S"))
        return read_substitution(reader, param);
    if (++reader->depth > MAX_SUBSTITUTIONS || !read_compound(reader, param))
        return false;
    reader->seen[reader->n_seen++] = *param;
    return true;
}

Demangled demangle(const char *symbol)
{
    Demangled result = {0};
    Reader reader = {.at = symbol};
    if (!accept_code(&reader, "_Z") || !read_name(&reader, result.name, sizeof result.name)) {
        g_strlcpy(result.name, symbol, MIN(sizeof result.name, strcspn(symbol, ".") + 1));
        return result;
    }
    accept_code(&reader, "v");
    for (; *reader.at && *reader.at != '.'; result.n_params++)
        if (result.n_params == MANGLE_MAX_PARAMS ||
            !read_type(&reader, &result.params[result.n_params]))
            return result;
    result.has_params = true;
    return result;
}

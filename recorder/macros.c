#include "macros.h"

#include "disk.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 4
#define BLANK " \t"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

void macros_define(Macros *macros, const char *definition)
{
    const char **list = reallocarray((void *)macros->definitions, macros->count + 1, sizeof *list);
    if (!list)
        return;
    list[macros->count++] = definition;
    macros->definitions = list;
}

void macros_clear(Macros *macros)
{
    free((void *)macros->definitions);
}

/* NULL if that definition is of another name, or takes arguments. */
static const char *value_of(const Macros *macros, size_t index, const char *name, size_t length)
{
    const char *definition = macros->definitions[index];
    if (strncmp(definition, name, length) != 0 || !definition[length] ||
        !strchr(BLANK "=", definition[length]))
        return NULL;
    return definition + length + 1 + strspn(definition + length + 1, BLANK);
}

/* Appends the text, with each name replaced by its latest definition, and without blanks. */
static void expand(const Macros *macros, const char *text, char *path, int depth)
{
    for (size_t length = 0; *text && !strchr(")\r\n", *text); text += length) {
        length = strspn(text, NAME_LETTERS);
        const char *value = NULL;
        for (size_t i = macros->count; length && depth < MAX_DEPTH && !value && i-- > 0;)
            value = value_of(macros, i, text, length);
        length = length ? length : 1;
        if (value)
            expand(macros, value, path, depth + 1);
        else if (!strchr(BLANK "\"", *text) && strlen(path) + length < PATH_MAX)
            strncat(path, text, length);
    }
}

static void name_headers(const Macros *macros, const char *operand, HeaderVisitor visit,
                         void *state, int depth)
{
    size_t length = strspn(operand, NAME_LETTERS);
    const char *next = operand + length + strspn(operand + length, BLANK);
    if (*operand == '"' || *operand == '<') {
        AUTO_TEXT name =
            strndup(operand + 1, strcspn(operand + 1, *operand == '"' ? "\"\r\n" : ">\r\n"));
        if (name && *name)
            visit(name, state);
    } else if (length && *next == '(') {
        AUTO_TEXT path = calloc(PATH_MAX, 1);
        if (path)
            expand(macros, next + 1, path, 0);
        if (path && *path)
            visit(path, state);
    } else if (length && depth < MAX_DEPTH) {
        /* A header that is visited adds definitions, which cannot apply here. */
        for (size_t i = 0, count = macros->count; i < count; i++) {
            const char *value = value_of(macros, i, operand, length);
            if (value)
                name_headers(macros, value, visit, state, depth + 1);
        }
    }
}

void macros_name_headers(const Macros *macros, const char *operand, HeaderVisitor visit,
                         void *state)
{
    name_headers(macros, operand, visit, state, 0);
}

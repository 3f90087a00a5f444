/* Enough of a preprocessor to tell which files an #include may name. */
#pragma once

#include <stddef.h>

/* The definitions so far. Each is borrowed, and ends with its line. */
typedef struct {
    const char **definitions;
    size_t count;
} Macros;

/* "NAME VALUE" or "NAME=VALUE". */
void macros_define(Macros *macros, const char *definition);
void macros_clear(Macros *macros);

typedef void (*HeaderVisitor)(const char *name, void *state);
/* Takes "a.h", <a.h>, a macro with each of its definitions, and QUOTE(FOLDER/a.h), where it assumes
 * that the macro makes a string of its argument. */
void macros_name_headers(const Macros *macros, const char *operand, HeaderVisitor visit,
                         void *state);

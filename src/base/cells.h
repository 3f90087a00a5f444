/* Rows of separated values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* `cells` ends in NULL, and they have no space around them. False stops the parsing. */
typedef bool (*RowVisitor)(char **cells, void *state);

/* Visits empty rows too. False when the visitor has stopped it, or a quote is never closed. */
bool cells_parse(const char *text, size_t size, char separator, RowVisitor visit, void *state);

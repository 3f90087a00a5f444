/* Aligned columns, headings and histograms for the terminal. */
#pragma once

#include "report/report.h"

#define TITLE_WIDTH 14

typedef struct Table Table;

/* One letter per column: 'l' or 'r'. */
Table *table_new(const char *alignments);
/* Cells are separated by tabs. */
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints the table, indented, and frees it. */
void table_finish(Table *table, GString *out, Style style);

/* A bold title in a column of its own; the caller ends the line. */
void print_title(GString *out, Style style, const char *title);
/* Ends the line. What the terminal has no room for goes on below, from the column `indent`. */
void print_end(GString *out, Style style, size_t indent);
/* A title and its text, as a whole line. */
void print_entry(GString *out, Style style, const char *title, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* The same for a text of several lines. */
void print_paragraphs(GString *out, Style style, const char *title, const char *text);
/* Name -> count, with shares of the total and bars. */
void print_histogram(GString *out, Style style, const json_t *counts, long double total);
/* File -> lines as "a.cl:3-5,9 b.h:2". */
void print_lines(GString *out, const json_t *files);
/* Words, wrapped under a title's column; `glue` ends each line that goes on. */
void print_wrapped(GString *out, Style style, const GPtrArray *words, const char *glue);

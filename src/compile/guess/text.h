/* Looks through source text by patterns, since it does not parse yet. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MATCH_GROUPS 6

typedef struct {
    size_t offset;
    GStrv groups; /* MATCH_GROUPS of them; empty for one that took no part */
} Match;

/* Both take a format for a pattern, in which ^ and $ hold at each line. The first gives Matches. */
GPtrArray *text_matches(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool text_has(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Spaces take their place. */
char *text_without_comments(const char *text);
/* Lines count from 1. */
size_t text_line_start(const char *text, int line);

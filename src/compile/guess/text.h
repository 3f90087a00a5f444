/* Looks through source text by patterns, since it does not parse yet. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MATCH_GROUPS 6
/* Parts of patterns. */
#define SCALAR_TYPE "(?:u?(?:char|short|int|long)|half|float|double)"
#define ADDRESS_SPACE "(?:__)?(?:global|local|constant|private)"
#define SWIZZLE "(?:[xyzw]{1,4}|[sS][0-9a-fA-F]+|lo|hi|even|odd)"
#define DEFINE "^[ \\t]*#[ \\t]*define[ \\t]+"
/* A word and a space, where a name that follows is being declared. */
#define DECLARING "\\b(?!(?:return|else|case|define)\\b)[A-Za-z_]\\w*[ \\t]+"

typedef struct {
    size_t offset;
    GStrv groups; /* MATCH_GROUPS of them; empty for one that took no part */
} Match;

/* Both take a format for a pattern, in which ^ and $ hold at each line. The first gives Matches. */
GPtrArray *text_matches(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool text_has(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The first group of the first match, or NULL. */
char *text_find(const char *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Of the call whose bracket opens next, without the spaces around each. */
GStrv text_arguments(const char *call);
/* Spaces take their place. */
char *text_without_comments(const char *text);
/* Likewise for strings too, whose words are no names. */
char *text_only_code(const char *text);
/* Lines count from 1. */
size_t text_line_start(const char *text, int line);

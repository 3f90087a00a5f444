#include "search/doubts.h"

const Codec doubts_codec = {MEMBERS(Doubts, LIST(Doubts, sentences), MEMBER(Doubts, avoided_race))};

void doubts_add(Doubts *doubts, SourceLine place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *words = g_strdup_vprintf(format, args);
    va_end(args);
    *list_add(doubts, sentences) = g_strdup_printf("%s:%d: %s", place.file, place.line, words);
}

void doubts_add_all(Doubts *doubts, const Doubts *more)
{
    FOR_EACH (sentence, more, sentences)
        *list_add(doubts, sentences) = g_strdup(*sentence);
    doubts->avoided_race |= more->avoided_race;
}

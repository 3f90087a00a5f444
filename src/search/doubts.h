/* What makes a launch a poor picture of its kernel, in sentences that each start with a place. */
#pragma once

#include "model/signature.h"

#include <glib.h>

typedef struct {
    char **sentences;
    size_t n_sentences;
    bool avoided_race; /* the first choice had a race, and this launch has none */
} Doubts;
DECLARE_CODEC(Doubts, doubts)

void doubts_add(Doubts *doubts, SourceLine place, const char *format, ...) G_GNUC_PRINTF(3, 4);
void doubts_add_all(Doubts *doubts, const Doubts *more);

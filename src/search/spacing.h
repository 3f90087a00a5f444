/* Rules that move the accesses of work-items apart: wider pitches, larger offsets, and indices that
 * each occur once. */
#pragma once

#include "search/candidate.h"

/* Whether the input is open, and can move accesses to memory that is written. */
bool spacing_can_help(const Search *search, size_t input);

/* What may take the place of a rule, from the least change to the greatest: an array of Rule. */
GArray *spacing_ladder(const Search *search, size_t input, const Rule *rule,
                       const Geometry *geometry);

/* Sets of rules that are likely to keep work-items apart, and wider than need be, the likeliest
 * first: an array of Candidate, none of them tried. */
GPtrArray *spacing_proposals(const Search *search, const Candidate *racing);

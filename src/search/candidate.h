/* A choice for all that the user left open. */
#pragma once

#include "search/context.h"
#include "search/geometry.h"
#include "search/quality.h"
#include "search/rules.h"
#include "session/trial.h"

/* Reference-counted: see g_rc_box_acquire. */
struct Candidate {
    Rule *rules; /* per input */
    uint64_t local[3];
    Trial *trial; /* NULL until tried */
    Quality quality;
    double cost; /* 0 unless it takes unreasonable time or memory */
};

/* `rules` are copied, and may be NULL. */
Candidate *candidate_new(const Search *search, const Rule *rules, const uint64_t local[3]);
Candidate *candidate_guess(const Search *search, const Geometries *geometries, Guess guess);
void candidate_unref(Candidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_unref)
/* Puts a new reference in place of the one that is there, if any. */
void candidate_keep(Candidate **place, Candidate *candidate);

/* With sizes to start from. */
Launch *candidate_launch(const Search *search, const Candidate *candidate, Geometry geometry);
double candidate_score(const Candidate *candidate);
bool candidate_same_rules(const Search *search, const Candidate *a, const Candidate *b);
/* Whether `next` is valid, and no less a picture of the kernel than the valid `before`. */
bool candidate_does_as_much(const Search *search, const Candidate *next, const Candidate *before);
/* The type of an input. An image's comes with its format, and `owner` then holds it. */
const Type *candidate_scalar(const Search *search, size_t input, Type **owner);

/* Whether it is open, and could make a difference: one input, the local size, or any of those. */
bool candidate_varies_input(const Search *search, size_t input);
bool candidate_varies_local(const Search *search, const Geometries *geometries);
bool candidate_has_choices(const Search *search, const Geometries *geometries);

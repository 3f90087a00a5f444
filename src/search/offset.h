/* A stencil that reads in[i - 1] is often launched from 1. The search never chooses that by itself,
 * since it would hide the same bug in any other kernel, but it says when it would help. */
#pragma once

#include "search/candidate.h"

/* For a candidate whose `faulty` trial went before the start of a buffer: a sentence that names the
 * least offset with which the whole launch has run validly. NULL if there is none. */
char *offset_hint(const Search *search, const Candidate *candidate, const Trial *faulty,
                  Geometry *valid);

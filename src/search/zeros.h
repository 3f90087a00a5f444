/* A width of zero is valid more easily than any other, and can hide a fault that any real use of
 * the kernel would meet. So can a flag that is off, or a count of one. */
#pragma once

#include "search/doubts.h"
#include "search/explore.h"

/* Gives each width, count and step that is zero a positive value, if one is valid. Doubts any such
 * value with which alone the launch is valid. The candidate is valid, before and after. */
void zeros_replace(Search *search, const Geometries *geometries, const Stage *stage,
                   Candidate **candidate, Doubts *doubts);

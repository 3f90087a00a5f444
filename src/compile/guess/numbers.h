/* Values for a missing name that stands for a number. */
#pragma once

#include "compile/guess/evidence.h"

/* The few that the code itself provides for: in its #if lines, or as the cases of a switch. */
void numbers_offer_choices(const Evidence *evidence, const char *name, GPtrArray *offers);
/* By the name, and by what the number is used for. */
void numbers_offer(const Evidence *evidence, const char *name, GPtrArray *offers);

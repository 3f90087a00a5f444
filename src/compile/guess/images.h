/* Hosts hide images behind macros, so that a kernel serves several types of pixel. This finds the
 * calls that read or write an image, and from them what the names around those calls stand for. */
#pragma once

#include "compile/guess/evidence.h"

/* Offers nothing for a name that has no part in such a call. */
void images_offer(const Evidence *evidence, const char *name, GPtrArray *offers);

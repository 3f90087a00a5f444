/* Random kernels in LLVM assembly, with these arguments. Each access has an address of its own. */
#pragma once
#include <glib.h>

enum { PARAM_IN, PARAM_OUT, PARAM_FIRST_SCALAR, N_PARAMS = PARAM_FIRST_SCALAR + 4 };

/* Both buffers hold i32. Scalar number i has 8 << i bits. */
char *generate_kernel(GRand *random);

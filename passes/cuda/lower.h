/* Makes clang's bitcode of a CUDA source into what an OpenCL source would have given: kernels that
 * get all they need as arguments, and pointers with named address spaces. */
#pragma once

#include "base/status.h"
#include "model/unit.h"

/* A device variable of this name holds the address of the only kernel that is wanted. */
#define CUDA_WANTED_KERNEL "__oclude_wanted"

typedef struct {
    int level;
    bool with_variables; /* keep the debug information that names them */
} Lowering;

/* Takes unoptimised bitcode with full debug information. Sets the unit's bitcode and kernels. */
bool cuda_lower(GBytes *bitcode, Lowering lowering, Unit *unit, GError **error);

/* Programs, from their creation through their builds to the binaries that the host takes of them.
 */
#pragma once

#include "opencl.h"
#include "recording/format.h"

/* As of its latest build. */
ProgramName program_name(cl_program handle);

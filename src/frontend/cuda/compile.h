/* The front end for CUDA. Its unit is like that of an OpenCL source, so no later stage differs. */
#pragma once

#include "model/compile_protocol.h"

bool compile_cuda_unit(const SourceRequest *request, Unit *unit, GError **error);
/* The preprocessed source, with and without the system headers and the stand-ins. */
GBytes *compile_cuda_text(const SourceRequest *request, GError **error);
GBytes *compile_cuda_own_text(const SourceRequest *request, GError **error);

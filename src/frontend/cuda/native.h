/* The text for NVIDIA's own compiler, NVRTC, which takes neither host code nor system headers. */
#pragma once

#include "model/compile_protocol.h"

/* What the request's kernel needs of the source, preprocessed as it was for the counts. */
GBytes *native_text(const SourceRequest *request, GError **error);

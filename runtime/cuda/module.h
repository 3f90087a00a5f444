/* A CUDA kernel as NVRTC builds it. */
#pragma once

#include "driver.h"
#include "model/run_protocol.h"

typedef struct {
    CudaPointer address; /* 0 for an argument that is no variable */
    size_t bytes;
} Variable;

typedef struct {
    const Cuda *cuda;
    CudaHandle handle;
    CudaHandle function;
    Variable *variables; /* per argument */
} Module;

/* `module` must be zeros. Sets the reply's log. */
bool module_build(Module *module, const Cuda *cuda, const BuildRequest *request, BuildReply *reply,
                  GError **error);
void module_clear(Module *module);

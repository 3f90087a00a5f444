/* From source to an instrumented kernel, through the cache and the compile helper. */
#pragma once

#include "compile/toolchain.h"
#include "model/compile_protocol.h"
#include "model/device.h"
#include "model/job.h"

typedef struct {
    Toolchain *toolchain;
    const Job *job;
    const DeviceInfo *device; /* may be NULL */
    const Deadline *deadline;

    GBytes *source;
    char *key; /* stands for the source and all options, but not for the headers */
    Unit unit;
    bool was_cached;
    GPtrArray *guessed; /* options; NULL without any */
    Job completed;      /* with those, and then what `job` points at */
} Compiler;

/* Reads and compiles the job's files. */
Compiler *compiler_new(Toolchain *toolchain, const Job *job, const DeviceInfo *device,
                       const Deadline *deadline, GError **error);
/* The same source for a job with other options; the standard input can only be read once. */
Compiler *compiler_new_like(const Compiler *first, const Job *job, GError **error);
void compiler_free(Compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiler, compiler_free)

/* The job with the language that its source needed, which is the one for a driver. It borrows. */
Job compiler_job(const Compiler *compiler);
/* The signature of the named kernel, or of the only one when `name` is NULL; borrowed. */
Signature *compiler_find_kernel(const Compiler *compiler, const char *name, GError **error);
/* A plan for the compiler's device. */
Plan compiler_plan(const Compiler *compiler, unsigned instruments);
/* Counters, and unless the job is unchecked, guards and fuel. */
unsigned compiler_general_instruments(const Job *job);
Facts *compiler_instrument(Compiler *compiler, Signature *signature, const Plan *plan,
                           GError **error);
/* Of the unit's bitcode or of an excerpt, the part that these kernels need. */
GBytes *compiler_excerpt(Compiler *compiler, GBytes *bitcode, Signature **kernels, size_t count,
                         GError **error);
Facts *compiler_instrument_from(Compiler *compiler, GBytes *bitcode, Signature *signature,
                                const Plan *plan, GError **error);

/* Intermediate forms, as text. The first two leave out what clang's own header declares. */
GBytes *compiler_preprocess(Compiler *compiler, GError **error);
GBytes *compiler_dump_ast(Compiler *compiler, GError **error);
GBytes *compiler_disassemble(Compiler *compiler, GError **error);
/* What NVRTC gets for a CUDA kernel. */
GBytes *compiler_native_text(Compiler *compiler, const Signature *signature, GError **error);

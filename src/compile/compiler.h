/* From source to an instrumented kernel, through the cache and the compile helper. */
#pragma once

#include "compile/toolchain.h"
#include "model/facts.h"
#include "model/hidden.h"
#include "model/job.h"

typedef struct {
    Toolchain *toolchain;
    const Job *job;
    const json_t *device; /* may be NULL */
    const Deadline *deadline;

    GBytes *source;
    json_t *unit; /* "bitcode", "original", "kernels", "compiler", "warnings", "vendor_macros" */
    bool was_cached;
} Compiler;

/* Reads and compiles the job's files. */
Compiler *compiler_new(Toolchain *toolchain, const Job *job, const json_t *device,
                       const Deadline *deadline, GError **error);
void compiler_free(Compiler *compiler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Compiler, compiler_free)

/* The signature of the named kernel, or of the only one when `name` is NULL; borrowed. */
json_t *compiler_find_kernel(const Compiler *compiler, const char *name, GError **error);
Form compiler_form(const Job *job, Variant variant);
/* The facts about a kernel; see passes/instrument.h. Takes ownership of `launch`, which may be
 * NULL. */
json_t *compiler_instrument(Compiler *compiler, json_t *signature, Form form, bool as_machine,
                            json_t *launch, GError **error);

/* Intermediate forms, as text. The first two leave out what clang's own header declares. */
GBytes *compiler_preprocess(Compiler *compiler, GError **error);
GBytes *compiler_dump_ast(Compiler *compiler, GError **error);
GBytes *compiler_disassemble(Compiler *compiler, GError **error);

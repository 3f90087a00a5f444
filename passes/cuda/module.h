/* Shared by the files that lower a CUDA module. */
#pragma once

#include "ir/debug_types.h"
#include "ir/kernel.h"

typedef struct {
    Kernel *kernel;         /* its function is the one that is being changed */
    GHashTable *constants;  /* the variables that are __constant__ */
    GHashTable *only_read;  /* the variables that no function can write */
    GHashTable *most_items; /* kernel -> its __launch_bounds__ */
    GHashTable *tables;     /* a constant in global space -> its copy in constant space */
} CudaModule;

/* globals.c */

/* Fills in the module's sets. It needs the code as clang wrote it, which is alike at all levels. */
void globals_survey(CudaModule *module);
/* The global variables that the function mentions, in the module's order. */
GPtrArray *globals_used_by(LLVMValueRef function);
/* Has the kernel's function use other pointers for these variables. They may be of other spaces.
 * Instructions that it needs go before `start`. */
void globals_replace(Kernel *kernel, GHashTable *replacements, LLVMValueRef start);

/* arguments.c: describes the inlined kernel's arguments, and replaces it by a function that takes
 * them all. */
bool arguments_gather(CudaModule *module, Signature *signature, GError **error);

/* library.c: gives the inlined kernel's printf calls OpenCL's formats. Fails if one has none, or if
 * the kernel calls a function that the stand-in headers refuse. */
bool library_lower_calls(Kernel *kernel, GError **error);

/* names.c */

/* As the source has it. */
char *names_of_variable(LLVMValueRef variable);
/* Of a kernel, without its arguments or its symbol. */
Signature names_describe(const CudaModule *module, LLVMValueRef function);
/* Gives overloaded kernels their parameters' types, and each function a symbol that OpenCL C takes.
 * `functions` has one for each kernel. */
void names_settle(Signature *kernels, const GPtrArray *functions);
/* Gives shared variables their names in the source, and marks the functions that nothing defines.
 */
void names_clean(LLVMModuleRef module);

/* All that differs between the LLVMs that oclude builds with. No other file tests a version. */
#pragma once

#include <glib.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

// NOLINTBEGIN(bugprone-macro-parentheses): for #include
#if LLVM_MAJOR >= 22
#define PASS_PLUGIN_HEADER <llvm/Plugins/PassPlugin.h>
#else
#define PASS_PLUGIN_HEADER <llvm/Passes/PassPlugin.h>
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* Named alone, a newer one aborts unless a single round has finished its work. */
#if LLVM_MAJOR >= 18
#define INSTCOMBINE_ONCE "instcombine<no-verify-fixpoint>"
#else
#define INSTCOMBINE_ONCE "instcombine"
#endif

/* Operands of debug nodes, for which the C API has no accessors. */
enum {
    DEBUG_SCOPE_PARENT = 1, /* of a type, a function or a namespace */
    DEBUG_SCOPE_NAME = 2,
    DEBUG_FUNCTION_TYPE = 4,
    DEBUG_VARIABLE_NAME = 1,
    DEBUG_VARIABLE_TYPE = 3,
    DEBUG_TYPE_BASE = LLVM_MAJOR >= 21 ? 5 : 3,
    DEBUG_TYPE_ELEMENTS,
    DEBUG_FUNCTION_TYPE_LIST = DEBUG_TYPE_BASE,
};

/* Gives a module the shape that the passes expect: each kernel is one function. */
void version_normalize(LLVMModuleRef module);

/* From LLVM 21 the verifier refuses a call of a kernel. This leaves such calls fit for inlining,
 * but not for other optimisations. */
void version_allow_kernel_calls(LLVMModuleRef module);

/* Where a phi can go: also before the debug records of the block's first instruction. */
void version_position_at_start(LLVMBuilderRef builder, LLVMBasicBlockRef block);

/* An image, sampler or event: from LLVM 17 a type of its own, and before that a pointer. */
bool version_is_handle(LLVMTypeRef type);

/* The value for which a switch takes the given successor; the first successor is the default. */
LLVMValueRef version_case_value(LLVMValueRef branch, unsigned successor);

/* A variable of the source. */
typedef struct {
    LLVMValueRef before; /* the instruction at which it is declared */
    LLVMValueRef address;
    LLVMValueRef variable; /* its debug node */
    LLVMMetadataRef location;
} Declaration;

/* Appends a Declaration for each variable that is declared at `instruction`. */
void version_find_declarations(LLVMValueRef instruction, GArray *declarations);

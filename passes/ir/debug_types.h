/* Types and names of the source, from debug information. Nodes are metadata as values. */
#pragma once

#include "ir/ir.h"

/* Past typedefs and qualifiers. NULL stands for void. */
LLVMValueRef debug_underlying(LLVMValueRef type);
/* Of a pointer or a reference; false for any other type. */
bool debug_pointee(LLVMValueRef type, LLVMValueRef *pointee);
bool debug_is_const(LLVMValueRef type);

/* A pointer inside a value. */
typedef struct {
    char *path; /* such as ".rows[1]" */
    size_t offset;
    LLVMValueRef type;
} DebugPointer;

/* The layout, or NULL for a type that has none. With `pointers`, a list of DebugPointer, the
 * pointers go there and are left out of their structs. */
Type *debug_layout(LLVMValueRef type, GArray *pointers);
/* As the source spells it, without qualifiers. */
char *debug_type_name(LLVMValueRef type);

/* Of a function or a global variable: its node, or NULL. */
LLVMValueRef debug_node_of(LLVMValueRef global);
/* Of such a node, with its namespaces. */
char *debug_full_name(LLVMValueRef node);

/* What each built-in and intrinsic means for counting and guarding, from one table. */
#pragma once

#include "ir/ir.h"
#include "ir/mangle.h"

typedef enum {
    BUILTIN_NONE, /* not a call, or a call to a function of the user's or of ours */
    BUILTIN_PURE, /* its result follows from its operands; pointer operands receive more results */
    BUILTIN_MATH, /* the same, and a floating-point operation per lane */
    BUILTIN_FUSED,
    BUILTIN_DOT,
    BUILTIN_COMPARING, /* min, max, clamp */
    BUILTIN_GLOBAL_ID,
    BUILTIN_LOCAL_ID,
    BUILTIN_GROUP_ID,
    BUILTIN_GLOBAL_SIZE,
    BUILTIN_GROUP_SIZE,   /* and the number of groups */
    BUILTIN_SUB_GROUP_ID, /* and the sizes of sub-groups */
    BUILTIN_SUB_GROUP,    /* see subgroups.h */
    BUILTIN_BARRIER,
    BUILTIN_COLLECTIVE, /* all of the work-group must call it together */
    BUILTIN_WAIT,
    BUILTIN_ASYNC_COPY,
    BUILTIN_VLOAD,
    BUILTIN_VSTORE,
    BUILTIN_ATOMIC,
    BUILTIN_ATOMIC_LOAD,
    BUILTIN_ATOMIC_STORE,
    BUILTIN_IMAGE_READ,
    BUILTIN_IMAGE_WRITE,
    BUILTIN_MEMCPY,
    BUILTIN_MEMSET,
    BUILTIN_SAMPLER,
    BUILTIN_TO_SPACE, /* to_global and its kin */
    BUILTIN_PRINTF,
    BUILTIN_HINT, /* has no effect that a program can see */
    BUILTIN_TRAP,
    BUILTIN_UNKNOWN, /* a plain name that nothing defines */
} BuiltinKind;

typedef struct {
    BuiltinKind kind;
    Demangled call; /* an intrinsic's name comes without its types: "llvm.fmuladd" */
} Builtin;

/* Borrowed; lives as long as the process. */
const Builtin *builtin_of(LLVMValueRef value);

/* `patterns` are globs, with spaces between them. */
bool builtin_matches(const char *name, const char *patterns);

static inline BuiltinKind builtin_kind(LLVMValueRef value)
{
    return builtin_of(value)->kind;
}

static inline bool builtin_synchronises(LLVMValueRef value)
{
    return builtin_kind(value) == BUILTIN_BARRIER || builtin_kind(value) == BUILTIN_COLLECTIVE;
}

/* The same before flattening, which makes a barrier of each wait for a copy. */
static inline bool builtin_waits(LLVMValueRef value)
{
    return builtin_synchronises(value) || builtin_kind(value) == BUILTIN_WAIT;
}

/* Floating-point operations of one execution of any instruction. */
unsigned instruction_flops(LLVMValueRef instruction);
/* What a math function computes on: smoothstep can start with scalars, and dot ends in one. */
LLVMTypeRef builtin_working_type(LLVMValueRef call);

/* Memory that an instruction touches through one pointer operand: `count` pieces of `size` bytes,
 * `stride` pieces apart. */
typedef struct {
    unsigned operand;
    LLVMValueRef pointer;
    bool reads;
    bool writes;
    uint64_t size;
    unsigned alignment;
    LLVMValueRef count;  /* NULL for one */
    LLVMValueRef stride; /* NULL for one */
    uint64_t step; /* vload, vstore: bytes per unit of the offset operand before the pointer */
} Access;

typedef struct {
    unsigned count;
    Access at[2];
} Accesses;

Accesses accesses_of(LLVMTargetDataRef layout, LLVMValueRef instruction);

/* The operands of read_image or write_image; `sampler` may be NULL. */
typedef struct {
    LLVMValueRef image;
    LLVMValueRef sampler;
    LLVMValueRef coordinates;
    bool writes;
} ImageAccess;

bool image_access_of(LLVMValueRef instruction, ImageAccess *access);
/* Whether the sampler is a constant, and its bits. */
bool sampler_constant(LLVMValueRef sampler, int64_t *bits);

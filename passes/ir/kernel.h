/* One kernel on its way through the passes.
 *
 * The passes add calls to functions named oc_*. prelude.cl defines most of them; the others are
 * markers, which a later pass replaces. */
#pragma once

#include "base/status.h"
#include "ir/builtins.h"
#include "model/plan.h"
#include "model/quirks.h"

/* The passes' side of a MemoryObject of the facts, which has the same number. */
typedef struct {
    LLVMValueRef value; /* an argument, an alloca or a global variable; NULL for NO_OBJECT */
    Space space;
    int arg; /* or -1 */
    bool sized_by_host;
    uint64_t size; /* unless sized by the host */
    unsigned alignment;
    bool escapes; /* a pointer to it is kept in memory or as an integer */
    bool read;
    bool written;
    bool has_masks;        /* a private variable is followed by as much again, for its unset bits */
    bool changes;          /* it is written, or an argument that shares its buffer is */
    uint64_t state_offset; /* of a program-scope global variable, among its kind */
} Object;

typedef struct {
    char *name;
    Type *layout; /* for a pointer, of what it points at */
} Variable;

/* Metadata on instructions. */
typedef enum {
    TAG_CONDITIONAL, /* see conditions.h */
    TAG_SKIP,        /* a branch into a block of one instruction if true, and else past it */
    TAG_LEAVE,       /* a branch out of a loop if its fuel is gone; or the `ret` that it leads to */
    TAG_MERGE, /* a phi of one instruction's value, and of a constant where that did not run */
    N_TAGS,
} Tag;

/* What the printer must provide for the meetings of a kernel; see meetings.c. */
typedef struct {
    unsigned mail_bits;  /* of what a lane posts; 0 when lanes never meet */
    bool compares_masks; /* lanes post them too, although all reach each meeting together */
    bool counts_votes;   /* at barriers */
} Meetings;

typedef struct {
    LLVMContextRef context;
    bool owns_context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    unsigned tag_kinds[N_TAGS];
    LLVMValueRef function;
    const Signature *signature;
    GPtrArray *functions; /* until it is inlined: those that it reaches, callees first */
    unsigned properties;  /* what the passes so far have established; see pipeline.c */

    const Plan *plan;
    Specialisation *specialisation; /* the plan's; its exits follow the branches that are dropped */
    Facts *facts;                   /* what the passes tell the host */
    Variable *declared;             /* the source's variables, for a trace of steps */
    size_t n_declared;

    GHashTable *block_numbers; /* of the flattened kernel, and so the same in every form */
    GHashTable *exact;         /* sums and products that never overflow */
    GHashTable *seldom;        /* blocks whose counts fit 32 bits */

    GArray *objects;        /* Object */
    GHashTable *object_ids; /* value -> its (first) object */
    GHashTable *origins;    /* pointer -> Bits of objects */
    struct Dependences *dependences;

    enum { BARRIERS_NONE, BARRIERS_UNIFORM, BARRIERS_MEET } barriers; /* see barriers.c */
    Meetings meetings;
    bool is_outlined;     /* see print_outlined.c */
    bool has_interpreter; /* see print_interpreter.c */
    bool is_traced;
    size_t n_anchors;
    size_t n_counters;
    bool counts_idle;     /* counter 0 starts at one */
    bool counts_misses;   /* the last counter says that a specialised kernel's check has failed */
    bool has_long_counts; /* some counter needs 64 bits */
} Kernel;

/* Both give a module without a chosen kernel. The first borrows it. */
Kernel *kernel_new(LLVMModuleRef module);
Kernel *kernel_parse(GBytes *bitcode, GError **error);
/* Chooses the function that the signature names. It borrows the signature and the plan. */
void kernel_choose(Kernel *kernel, const Signature *signature, const Plan *plan);
void kernel_free(Kernel *kernel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)

static inline Object *kernel_object(const Kernel *kernel, size_t id)
{
    return &g_array_index(kernel->objects, Object, id);
}

/* Whether the driver that will build the kernel has it. */
static inline bool kernel_has_quirk(const Kernel *kernel, Quirk quirk)
{
    return kernel->plan->quirks & quirk;
}

/* Of the sub-groups that the printed kernel emulates; 0 where it leaves them to the driver. */
unsigned kernel_sub_group_size(const Kernel *kernel);

LLVMTypeRef kernel_int_type(const Kernel *kernel, unsigned bits);
LLVMValueRef kernel_int(const Kernel *kernel, unsigned bits, uint64_t value);
LLVMTypeRef kernel_pointer_type(const Kernel *kernel, Space space);

/* Builds a call to a function that is declared to fit the arguments. `result` is NULL for void. */
LLVMValueRef kernel_call_with(Kernel *kernel, const char *name, LLVMTypeRef result,
                              LLVMValueRef *args, unsigned count);
#define kernel_call(kernel, name, result, ...)                                                     \
    kernel_call_with(kernel, name, result, (LLVMValueRef[]){__VA_ARGS__},                          \
                     G_N_ELEMENTS(((LLVMValueRef[]){__VA_ARGS__})))
/* A barrier for both local and global memory. */
LLVMValueRef kernel_build_barrier(Kernel *kernel);
bool kernel_is_call(LLVMValueRef value, const char *name);

void kernel_set_tag(const Kernel *kernel, LLVMValueRef instruction, Tag tag, bool is_set);
/* False for a value that is no instruction. */
bool kernel_has_tag(const Kernel *kernel, LLVMValueRef value, Tag tag);

/* A copy that outlives the module. */
SourceLine source_line_of(Place place);
/* Numbers a guarded place. `cause` is the value whose inputs decide whether it faults, or NULL. */
LLVMValueRef kernel_add_site(Kernel *kernel, SiteKind kind, Place place, LLVMValueRef cause);

void kernel_erase_unreachable(Kernel *kernel);
bool kernel_run_passes(Kernel *kernel, const char *pipeline, GError **error);
/* Fails with "FILE:LINE: message". */
#define fail_in(error, status, place, format, ...)                                                 \
    fail_at(error, status, (place).file, (place).line, "%s:%d: " format,                           \
            (place).file ? (place).file : "kernel", (place).line, __VA_ARGS__)

/* Shared by the print_*.c files.
 *
 * Every IR value becomes a variable. Integers are unsigned, held in the next size up with the spare
 * bits zero, and cast for signed operations; i1 is a uchar of 0 or 1. Pointers are byte pointers.
 * Functions that return text return it borrowed from the printer. */
#pragma once

#include "backend/print.h"
#include "backend/steps.h"

/* What an outlined body and its caller share. Each entry of the first two starts with a comma. */
typedef struct {
    GString *parameters;
    GString *arguments;
    GString *lent;    /* the caller's declarations */
    GString *members; /* of the frame */
    GString *aliases; /* the macros by which the body knows both */
} Outline;

typedef struct {
    Kernel *kernel;
    GString *globals; /* before the kernel */
    GString *types;   /* of its variables */
    GString *locals;  /* at the top of its body */
    GString *copies;  /* of arguments: its first statements */
    GString *body;
    GString *cases; /* of the state machine's switch */
    GPtrArray *texts;
    GHashTable *names;     /* value or block -> text */
    GHashTable *declared;  /* names of typedefs and samplers */
    LLVMValueRef current;  /* the instruction to blame */
    GError *error;         /* the first; printing goes on harmlessly after it */
    GHashTable *stand_ins; /* for some operands of that instruction, in place of their names */
    Outline outline;
    bool interprets; /* see print_interpreter.c */
    bool has_loops;
    bool uses_double;
    bool uses_half;
    bool uses_int64_atomics;
    bool needs_newer_language;
} Printer;

#define MAX_NATIVE_LANES 16

const char *text(Printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Notes that the printer does not know a construct, and returns a placeholder. */
const char *refuse(Printer *printer, const char *what);
/* Whether `name` is new, and is to be declared now. */
bool first_mention(Printer *printer, const char *name);

/* Of an integer or its lanes: bits in the IR, and bits in the type that holds it. */
unsigned width_of(LLVMTypeRef type);
unsigned held_width(LLVMTypeRef type);
unsigned held_lanes(LLVMTypeRef type);
/* Whether it is an integer of more than 64 bits. */
bool is_wide(LLVMTypeRef type);
const char *type_text(Printer *printer, LLVMTypeRef type);
const char *signed_type_text(Printer *printer, LLVMTypeRef type);
const char *space_text(Space space);

const char *value_text(Printer *printer, LLVMValueRef value);
const char *operand_text(Printer *printer, LLVMValueRef user, unsigned index);
/* Sign-extended, in the signed type of the same size. */
const char *signed_text(Printer *printer, LLVMValueRef value);
const char *lane_text(Printer *printer, LLVMValueRef vector, unsigned lane);
/* The same number in every lane. */
const char *literal_text(Printer *printer, LLVMTypeRef type, uint64_t number);
const char *zero_text(Printer *printer, LLVMTypeRef type);
/* A vector from the text of each lane. */
const char *vector_text(Printer *printer, LLVMTypeRef type, const char *const *lanes);
/* Brings an integer expression with lanes of the right size back to `type`, spare bits cleared. */
const char *wrapped_text(Printer *printer, LLVMTypeRef type, const char *expression);

/* print_operation.c: a statement that gives `result` the value of an instruction that touches no
 * memory and calls nothing; and the same as an expression, for constant expressions. */
const char *operation_statement(Printer *printer, LLVMValueRef instruction, const char *result);
const char *operation_text(Printer *printer, LLVMValueRef value);

/* A comparison as a value of i1 lanes; a vector comparison gives -1 for true. */
const char *truth_text(Printer *printer, LLVMTypeRef type, const char *comparison);

/* print.c: the line that follows a barrier of the frame */
const char *anchor_text(const Kernel *kernel);

/* print_variables.c: variables that keep their contents across barriers */
typedef struct {
    enum {
        STORAGE_VALUE,     /* private, and zero at first; no variable holds its address */
        STORAGE_ADDRESSED, /* private, and not set */
        STORAGE_SHARED,    /* local */
    } storage;
    const char *type; /* with its address space, unless that is private */
    const char *name;
    const char *extents; /* such as "[2][64]"; or NULL */
    unsigned alignment;  /* or 0 */
} Declared;
void declare_variable(Printer *printer, Declared variable);
/* One STORAGE_VALUE for each of the names, which spaces separate. */
void declare_values_of(Printer *printer, const char *type, const char *names);
/* Whether the body is outlined, and returns at barriers. */
bool is_resumable(const Kernel *kernel);

/* print_outlined.c */
void outline_init(Outline *outline);
void outline_clear(Outline *outline);
/* The kernel, with that heading and first statement, and the function that holds the statements. */
void append_outlined(GString *source, const Printer *printer, const char *heading, const char *gate,
                     const char *statements);

/* print_flow.c: fills the body, and declares its values */
void print_flow(Printer *printer);
/* The instruction that a phi with TAG_MERGE stands for; any other value itself. */
LLVMValueRef unmerged(const Kernel *kernel, LLVMValueRef value);

/* print_interpreter.c: fills the body with an interpreter of the steps, and the facts with those */
void print_interpreter(Printer *printer, const Steps *steps);

/* print_counters.c */
void append_counter_macros(GString *source, const Kernel *kernel, bool has_loops);
void declare_counters(Printer *printer);
void append_counter_starts(GString *source, const Kernel *kernel, bool has_loops);
void append_flush(GString *source, const Kernel *kernel);

/* print_meetings.c */
/* Of a state machine. Otherwise every work-item moves on at each stop, and oc_meet will do. */
bool meetings_go_in_rounds(const Kernel *kernel);
void append_meeting_code(GString *source, const Printer *printer);
void declare_meeting_variables(Printer *printer);
/* Around the printer's body. */
void append_state_machine(GString *source, const Printer *printer);

/* print_half.c: NULL unless half is emulated, and the instruction computes with it */
const char *half_statement(Printer *printer, LLVMValueRef instruction, const char *result);

/* print_shadow.c */
void append_shadow_code(GString *source, const Kernel *kernel);
void append_shadow_opening(GString *source, Printer *printer);
void append_shadow_closing(GString *source, const Kernel *kernel);

/* print_library.c: the name under which to call a built-in. Defines it, if OpenCL C lacks it. */
const char *library_name(Printer *printer, LLVMValueRef call);

/* print_memory.c */
void declare_objects(Printer *printer);
const char *load_statement(Printer *printer, LLVMValueRef load, const char *result);
const char *store_statement(Printer *printer, LLVMValueRef store);
/* memcpy, memmove, memset and async copies */
const char *copy_statement(Printer *printer, LLVMValueRef call);

/* print_call.c and print_intrinsic.c; `result` is NULL for a call without one */
const char *call_statement(Printer *printer, LLVMValueRef call, const char *result);
const char *argument_text(Printer *printer, LLVMValueRef operand, const Param *param);
const char *intrinsic_text(Printer *printer, LLVMValueRef call, const char *name);

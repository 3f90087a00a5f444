/* The table of passes, in the order in which they run. A row says which plans want the pass, and
 * which properties of the kernel it needs, gives and spoils. The needs are checked on every run, so
 * a row in the wrong place fails at once. */
#include "pipeline.h"

#include "backend/print.h"
#include "passes.h"

#include <llvm-c/Analysis.h>

typedef enum {
    AS_WRITTEN = 1 << 0,    /* the module is as clang wrote it */
    CALL_GRAPH = 1 << 1,    /* kernel->functions is valid */
    INLINED = 1 << 2,       /* one function, with numbered blocks and no generic access */
    OBJECTS = 1 << 3,       /* objects_of() answers */
    OBJECT_FACTS = 1 << 4,  /* the facts list the objects */
    TALLIES = 1 << 5,       /* each block has a row, and a marker for it */
    VARIABLES = 1 << 6,     /* the source's variables have markers */
    OWN_CODE = 1 << 7,      /* it has no instrument but markers */
    OWN_BLOCKS = 1 << 8,    /* no block was added since they were numbered */
    DEPENDENCES = 1 << 9,   /* kernel->dependences is valid */
    BARRIER_FORM = 1 << 10, /* kernel->barriers is decided */
    WHOLE_BLOCKS = 1 << 11, /* conditions and fuel exits are markers inside blocks */
    BRANCHES = 1 << 12,     /* they are branches */
    SHARING = 1 << 13,      /* the objects have their cell_bytes */
} Property;

static const char *const property_names[] = {
    "the module as written",    "the call graph",
    "an inlined kernel",        "objects",
    "the objects' facts",       "tallies",
    "marked variables",         "the kernel's own code",
    "the kernel's own blocks",  "dependences",
    "the form of the barriers", "whole blocks",
    "branches for its markers", "the shared objects",
};

/* Sets of Instrument. A plan without any counts as having PLAIN. */
#define PLAIN (1U << 31)
#define ALWAYS (~0U)
#define PRINTED (ALWAYS & ~INSTRUMENT_TABLES)
#define INSTRUMENTED (PRINTED & ~PLAIN)

typedef struct {
    const char *name;
    void (*run)(Kernel *kernel);
    bool (*try_run)(Kernel *kernel, GError **error); /* instead, for a pass that can fail */
    unsigned wanted_by;                              /* any of these instruments... */
    unsigned unless;                                 /* ...and none of these */
    enum { ANY_KERNEL, GENERAL, SPECIALISED } only;
    unsigned needs; /* sets of Property */
    unsigned gives;
    unsigned spoils;
} Pass;

static const Pass passes[] = {
    {"calls", .try_run = calls_find, .wanted_by = ALWAYS, .needs = AS_WRITTEN, .gives = CALL_GRAPH},
    {"fingerprint", fingerprint_take, .wanted_by = INSTRUMENT_TABLES, .only = GENERAL,
     .needs = AS_WRITTEN},
    {"variables", variables_mark, .wanted_by = INSTRUMENT_STEP_TRACE,
     .needs = AS_WRITTEN | CALL_GRAPH, .gives = VARIABLES, .spoils = AS_WRITTEN},
    {"feature-trace", feature_trace_mark, .wanted_by = INSTRUMENT_FEATURE_TRACE,
     .needs = AS_WRITTEN | CALL_GRAPH, .spoils = AS_WRITTEN},
    {"tables", tables_take, .wanted_by = ALWAYS,
     .unless = PLAIN | INSTRUMENT_STEP_TRACE | INSTRUMENT_FEATURE_TRACE | INSTRUMENT_RACES,
     .needs = AS_WRITTEN | CALL_GRAPH, .gives = TALLIES, .spoils = AS_WRITTEN},
    {"unset-marks", unset_mark, .wanted_by = INSTRUMENT_UNSET, .needs = AS_WRITTEN | CALL_GRAPH,
     .spoils = AS_WRITTEN},
    {"flatten", .try_run = flatten, .wanted_by = ALWAYS, .needs = CALL_GRAPH,
     .gives = INLINED | OWN_CODE | OWN_BLOCKS | WHOLE_BLOCKS, .spoils = AS_WRITTEN | CALL_GRAPH},
    {"grewe", grewe_describe, .wanted_by = INSTRUMENT_TABLES, .only = GENERAL, .needs = OWN_CODE},
    {"objects", objects_find, .wanted_by = ALWAYS, .needs = OWN_CODE, .gives = OBJECTS},
    {"usage", .try_run = usage_describe, .wanted_by = ALWAYS, .needs = OWN_CODE | OBJECTS,
     .gives = OBJECT_FACTS},
    {"erase-tallies", tables_erase_tallies, .wanted_by = PRINTED, .unless = INSTRUMENT_COUNTERS,
     .needs = OBJECT_FACTS, .spoils = TALLIES},
    {"branches", .try_run = specialise_branches, .wanted_by = INSTRUMENT_PROOFS,
     .only = SPECIALISED, .needs = OWN_CODE | OWN_BLOCKS | OBJECTS, .spoils = DEPENDENCES},
    {"sharing", sharing_describe, .wanted_by = INSTRUMENT_RACES, .needs = OWN_CODE | OBJECT_FACTS,
     .gives = SHARING},
    {"specialise", .try_run = specialise, .wanted_by = INSTRUMENTED, .unless = INSTRUMENT_PROOFS,
     .only = SPECIALISED, .needs = OWN_CODE | OWN_BLOCKS | OBJECTS, .spoils = DEPENDENCES},
    {"roles", roles_describe, .wanted_by = INSTRUMENTED, .unless = INSTRUMENT_PROOFS,
     .needs = OWN_CODE | OBJECTS, .gives = DEPENDENCES},
    {"variable-names", variables_name_objects, .wanted_by = INSTRUMENT_STEP_TRACE,
     .needs = VARIABLES | OBJECT_FACTS},
    {"trace", trace_insert, .wanted_by = INSTRUMENTS_TRACING,
     .needs = OWN_CODE | OWN_BLOCKS | OBJECTS, .spoils = OWN_CODE},
    {"strict", strict_insert, .wanted_by = INSTRUMENT_STRICT, .unless = INSTRUMENT_PROOFS,
     .needs = OWN_CODE | OBJECTS | DEPENDENCES, .spoils = OWN_CODE},
    {"unset", unset_insert, .wanted_by = INSTRUMENT_UNSET, .needs = OWN_BLOCKS | OBJECTS,
     .spoils = OWN_CODE},
    {"races", races_insert, .wanted_by = INSTRUMENT_RACES, .needs = SHARING | OWN_BLOCKS,
     .spoils = OWN_CODE},
    {"guards", guards_insert, .wanted_by = INSTRUMENT_GUARDS,
     .needs = OWN_BLOCKS | OBJECT_FACTS | DEPENDENCES, .spoils = OWN_CODE | BARRIER_FORM},
    {"collectives", .try_run = collectives_lower, .wanted_by = PRINTED, .needs = WHOLE_BLOCKS,
     .spoils = OWN_CODE | BARRIER_FORM},
    {"subgroups", .try_run = subgroups_lower, .wanted_by = PRINTED, .needs = WHOLE_BLOCKS,
     .spoils = OWN_CODE | BARRIER_FORM},
    {"barriers", barriers_secure, .wanted_by = PRINTED, .needs = OWN_BLOCKS | OBJECTS,
     .gives = BARRIER_FORM, .spoils = OWN_CODE | OWN_BLOCKS},
    {"fuel", fuel_insert, .wanted_by = INSTRUMENT_FUEL,
     .needs = WHOLE_BLOCKS | BARRIER_FORM | DEPENDENCES, .spoils = OWN_CODE},
    {"counters", .try_run = counters_insert, .wanted_by = INSTRUMENT_COUNTERS,
     .needs = WHOLE_BLOCKS | TALLIES | BARRIER_FORM, .spoils = TALLIES | OWN_CODE | OWN_BLOCKS},
    {"lower", lower_to_branches, .wanted_by = PRINTED, .needs = WHOLE_BLOCKS, .gives = BRANCHES,
     .spoils = WHOLE_BLOCKS | OWN_CODE | OWN_BLOCKS | DEPENDENCES},
    {"print", .try_run = print_kernel, .wanted_by = PRINTED,
     .needs = INLINED | OBJECT_FACTS | BRANCHES},
};

static const Pass *find_pass(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        if (g_str_equal(passes[i].name, name))
            return &passes[i];
    error_set(error, STATUS_CRASH, NULL, 0, "there is no pass '%s'", name);
    return NULL;
}

static bool is_wanted(const Pass *pass, const Plan *plan)
{
    unsigned instruments = plan_is_plain(plan) ? PLAIN : plan->instruments;
    return (instruments & pass->wanted_by) && !(instruments & pass->unless) &&
           pass->only != (plan->specialisation ? GENERAL : SPECIALISED);
}

static bool verify(const Kernel *kernel, const Pass *pass, GError **error)
{
    char *report = NULL;
    bool is_broken = LLVMVerifyModule(kernel->module, LLVMReturnStatusAction, &report);
    if (is_broken)
        error_set(error, STATUS_CRASH, NULL, 0, "the pass '%s' left invalid IR: %.1000s",
                  pass->name, report);
    LLVMDisposeMessage(report);
    return !is_broken;
}

static bool run_pass(Kernel *kernel, const Pass *pass, GError **error)
{
    unsigned properties = kernel->properties ? kernel->properties : AS_WRITTEN;
    unsigned missing = pass->needs & ~properties;
    if (missing)
        return fail(error, STATUS_CRASH, "the pass '%s' is out of order: it needs %s", pass->name,
                    property_names[g_bit_nth_lsf(missing, -1)]);
    if (pass->run)
        pass->run(kernel);
    else if (!pass->try_run(kernel, error))
        return false;
    kernel->properties = (properties & ~pass->spoils) | pass->gives;
    return !g_getenv("OCLUDE_VERIFY") || verify(kernel, pass, error);
}

bool pipeline_run_pass(Kernel *kernel, const char *name, GError **error)
{
    const Pass *pass = find_pass(name, error);
    return pass && run_pass(kernel, pass, error);
}

bool pipeline_run(Kernel *kernel, const char *last, GError **error)
{
    const Pass *final = last ? find_pass(last, error) : &passes[G_N_ELEMENTS(passes) - 1];
    if (!final)
        return false;
    for (const Pass *pass = passes; pass <= final; pass++)
        if (is_wanted(pass, kernel->plan) && !run_pass(kernel, pass, error))
            return false;
    return true;
}

bool pipeline_instrument(GBytes *bitcode, const Signature *signature, const Plan *plan,
                         Facts *facts, GError **error)
{
    g_autoptr(Kernel) kernel = kernel_parse(bitcode, error);
    if (!kernel)
        return false;
    kernel_choose(kernel, signature, plan);
    if (!pipeline_run(kernel, plan_has(plan, INSTRUMENT_PROOFS) ? "unset" : NULL, error))
        return false;
    *facts = *kernel->facts;
    *kernel->facts = (Facts){0};
    return true;
}

/* All that the passes tell the host about one instrumented kernel. */
#pragma once

#include "model/checks.h"
#include "model/metrics.h"
#include "model/shadow.h"
#include "model/trace.h"

/* The host works counts out from a list of values: these two, each counter, and then each sum. */
enum { VALUE_ITEMS, VALUE_GROUPS, VALUE_COUNTERS };
#define NO_VALUE (-1)

typedef struct {
    int64_t factor;
    size_t value;
} Term;

typedef struct {
    Term *terms;
    size_t n_terms;
} Sum;

typedef struct {
    Metric metric;
    char *name; /* of the opcode or function, for a metric by name */
    size_t arg; /* the image, for pixels */
    uint64_t count;
} Amount;

typedef struct {
    char *file;
    int *lines;
    size_t n_lines;
    int *copies; /* per line: a number for its function, or for the call that this was inlined at */
    size_t n_copies;
} FileLines;

typedef struct {
    char *opcode; /* as the counts name it */
    SourceLine place;
} ListedInstruction;

/* Both are rows. */
typedef struct {
    size_t to;
    size_t counted_by; /* whose runs are the edge's */
} RowEdge;

/* What one run of a block, or one piece of an access whose size varies, adds to the counts. */
typedef struct {
    Amount *amounts;
    size_t n_amounts;
    Sum runs;
    char *function; /* NULL, like the rest, unless it stands for a block */
    uint64_t size;  /* instructions */
    uint64_t most_lanes;
    FileLines *files;
    size_t n_files;
    ListedInstruction *instructions; /* only for a graph, like the edges */
    size_t n_instructions;
    RowEdge *edges;
    size_t n_edges;
} Row;

/* Both are values. */
typedef struct {
    size_t starts;
    size_t trips;
} LoopCounts;

/* A number for each way out of a block: to each successor, or by returning. */
typedef struct {
    int64_t *ways;
    size_t n_ways;
} BlockExits;
extern const Codec block_exits_codec;

/* Stands for every pointer that is null or points at nothing we know. */
#define NO_OBJECT 0

/* Memory that a pointer can point into. An image is one object per axis, and a sampler argument is
 * an object whose extent is its bits, so that all that the host knows arrives the same way. */
typedef struct {
    Space space;
    int arg; /* or -1 */
    unsigned axis;
    bool sized_by_host;
    uint64_t size; /* unless sized by the host */
    bool read;
    bool written;
    bool has_pixels; /* of an image: the kernel reads or writes some... */
    TypeKind pixels; /* ...and takes them for this */

    /* Of a variable: */
    char *name;
    uint64_t *axes; /* the lengths of an array, outermost first */
    size_t n_axes;
    uint64_t element_size;
    Type *layout; /* only for a trace of steps, which takes it from debug information */

    /* In a specialised kernel: */
    uint64_t proven_bytes; /* that the dropped checks rely on */
    bool is_scattered;     /* an index into it comes from data, and is still checked */

    /* In a checked kernel: */
    uint64_t cell_bytes;        /* that get one shadow word; 0 if its accesses cannot conflict */
    bool is_race_free;          /* in the launch of the proofs */
    bool is_same_in_all_groups; /* local memory that every work-group touches alike */
} MemoryObject;

/* A guarded place in the kernel. */
typedef struct {
    SiteKind kind;
    SourceLine place;
    SourceLine outer_loop; /* of a loop that lies in another */
    size_t *inputs;        /* that decide whether it fails */
    size_t n_inputs;
    unsigned ids;    /* likewise */
    uint64_t length; /* of the array or vector that a subscript must stay in */
} Site;

/* How the kernel uses an input. The search makes its first guess from these. */
typedef enum {
    ROLE_BRANCH = 1 << 0,       /* decides a branch or a selection */
    ROLE_ADDRESS = 1 << 1,      /* is part of an address or an image coordinate */
    ROLE_ID_BOUND = 1 << 2,     /* is compared with a work-item's id */
    ROLE_LINEAR_BOUND = 1 << 3, /* ...which is made of several dimensions */
    ROLE_LOOP_BOUND = 1 << 4,
    ROLE_SWEEP =
        1 << 5, /* ...of a loop that walks through a buffer, and no other such loop nests */
    ROLE_OFFSETS = 1 << 6, /* gives both the start and the end of a loop */
    ROLE_STRIDE = 1 << 7,  /* multiplies an id or a loop's counter */
    ROLE_FACTOR = 1 << 8,  /* multiplies another input */
    ROLE_DIVISOR = 1 << 9,
    ROLE_SHIFT = 1 << 10,
    ROLE_SUBTRACTED = 1 << 11,
    ROLE_LOOP_STEP = 1 << 12,
    ROLE_INDEXED = 1 << 13,   /* is read at a varying index, unlike a parameter kept in a buffer */
    ROLE_ROW_PITCH = 1 << 14, /* is a stride in an address that a loop moves along */
    ROLE_SHARED_ADDRESS = 1 << 15, /* is part of an address in shared memory that is written */
    ROLE_DISTANCE = 1 << 16,       /* is part of some addresses in a buffer, and not of others */
    ROLE_BIN = 1 << 17,            /* picks the counter that is raised, as in `bins[x]++` */
} Role;

/* Sets of ids: a global id has both bits of its dimension. */
#define IDS_LOCAL(dimension) (1U << (dimension))
#define IDS_GROUP(dimension) (8U << (dimension))
#define IDS_DIMENSIONS(ids) (((ids) | (ids) >> 3) & 7)
#define IDS_BITS 6

typedef struct {
    unsigned roles;      /* Role */
    unsigned bound_ids;  /* the ids that it is compared with */
    unsigned stride_ids; /* the ids that it multiplies */
    double *constants;   /* values that decide a comparison one way or the other */
    size_t n_constants;
} InputUse;

/* The static features of Grewe, Wang and O'Boyle. */
typedef struct {
    int comp;
    int mem;
    int localmem;
    int coalesced;
} GreweCounts;

typedef struct {
    char *source;              /* the printed kernel */
    char *interpreter;         /* of a large kernel, another that does the same; else NULL */
    GBytes *steps;             /* what that interprets */
    uint64_t weight;           /* see weight.h */
    bool needs_newer_language; /* than OpenCL C 1.2 */
    char *hash;
    char *family; /* a hash that types and constants do not change */
    GreweCounts grewe;

    /* Its memory and inputs: */
    MemoryObject *objects;
    size_t n_objects;
    GBytes *variables; /* what program-scope global variables start as; NULL without any */
    bool variables_can_change;
    InputUse *inputs;
    size_t n_inputs;
    Site *sites;
    size_t n_sites;

    /* What it asks of a launch: */
    unsigned dims;
    unsigned used_ids;
    unsigned address_ids;       /* those that are part of an address */
    unsigned local_address_ids; /* ...in local memory */
    unsigned tested_ids;        /* those that are compared with something */
    bool knows_groups;          /* it can tell the local size */
    bool polls;                 /* a work-group may wait for what another one writes */
    bool has_own_barriers;
    bool has_barriers;         /* also those that the passes have added */
    bool has_branchy_barriers; /* and branches that a whole group takes together */
    bool is_state_machine;
    uint64_t most_fuel_per_trip; /* through any of its loops; 0 without one */

    /* What the printed kernel does in the driver's place: */
    bool emulates_half;
    bool emulates_collectives;
    unsigned sub_group_size; /* 0 unless it emulates sub-group functions */
    uint64_t meeting_bytes;  /* of local memory, through which lanes exchange values */

    /* From counters to counts: */
    size_t n_counters;
    Sum *sums;
    size_t n_sums;
    Row *rows;
    size_t n_rows;
    LoopCounts *loops;
    size_t n_loops;
    BlockExits *exits; /* per block of the inlined kernel: values, or NO_VALUE */
    size_t n_exits;
    int64_t *block_runs; /* likewise */
    size_t n_block_runs;
    size_t idle; /* the value that counts work-items which wrote nothing */

    /* Of a specialised kernel: */
    size_t misses;      /* the value that counts failed checks; 0 for none */
    bool misses_signed; /* each work-item adds one more to it */
    bool can_be_probed;

    /* Of a checked kernel: */
    SharedAccess *shared_accesses;
    size_t n_shared_accesses;
    bool takes_slot;
    bool has_sub_group_barriers; /* whose order the shadow does not follow */
    bool orders_lanes;           /* it has some, and the shadow does */
    bool orders_some_lanes;      /* one of those may leave lanes out */
    char **unset_variables;      /* the names of private variables, for the origin of a value */
    size_t n_unset_variables;
    SourceLine *shuffles; /* the origins after those: each may read a lane that is absent */
    size_t n_shuffles;
    bool may_use_unset; /* the passes cannot rule that out */

    Script script; /* of a traced kernel */
} Facts;
DECLARE_CODEC(Facts, facts)

/* How much of a metric one run of the row adds. */
uint64_t row_amount(const Row *row, Metric metric);
/* As results have them: file -> lines. NULL when there are none. */
json_t *row_lines_to_json(const Row *row);

/* What the user asked for. A zero, or NULL, leaves the choice to oclude. */
#pragma once

#include "model/language.h"
#include "model/recorded.h"

#define DEFAULT_ITEMS 4096
#define DEFAULT_TIME_LIMIT 30.0
#define DEFAULT_SUB_GROUP_SIZE 32
#define MAX_SUB_GROUP_SIZE 64
#define MAX_ITEMS (UINT64_C(1) << 40)
/* Drivers hand a kernel its offset in as few as 32 bits. */
#define MAX_OFFSET INT32_MAX

/* The options of a file that was compiled on its own, and then linked. */
typedef struct {
    GPtrArray *definitions;
    GPtrArray *include_folders;
} LinkedFile;

typedef struct {
    /* What to compile. The arrays hold strings and end in NULL. */
    GPtrArray *files;
    GBytes *source;                  /* of those files, if they were read already */
    const Language *source_language; /* NULL goes by the first file's name */
    GPtrArray *definitions;
    GPtrArray *include_folders;
    GPtrArray *preludes;     /* files that are included before the source */
    GPtrArray *declarations; /* code that goes before those */
    GPtrArray *omitted_headers;
    GPtrArray *cl_options;    /* -cl-*, but for -cl-std */
    const char *language;     /* "CL1.2" */
    const LinkedFile *linked; /* per file; NULL when the files are one text */
    bool is_lenient;          /* a driver has built it, so take what drivers take */
    bool guesses;             /* what the host would have supplied, if the source needs it */
    const char *kernel;
    const char *clang;
    unsigned sub_group_size; /* oclude emulates sub-groups of this size, on any device */
    int level;
    bool level_given;
    bool language_given;
    bool with_variables; /* full debug information */
    bool only_bitcode;   /* no driver will get the source */
    bool ignore_cache;

    /* Where and how to launch it. */
    int platform; /* -1 for any */
    const char *device;
    Geometry geometry; /* `dims` and `global` from -g, `local` from -l, `offset` from --offset */
    unsigned local_dims;
    unsigned offset_dims;
    uint64_t items;
    bool items_are_default; /* a batch names its rows by them, but the user has not asked */
    uint64_t grid[3];       /* work-groups, in place of -g or -n */
    unsigned grid_dims;
    bool pad;
    uint64_t shared_bytes; /* of dynamic shared memory */
    bool shared_given;
    GPtrArray *values;        /* NAME=VALUE */
    GPtrArray *sizes;         /* NAME=COUNT */
    const Recorded *recorded; /* gives the arguments that those two do not; may be NULL */
    uint64_t seed;
    bool unchecked;
    bool skips_repairs; /* the search keeps zero widths and races, as the oldest tuning logs need */
    bool tight_buffers; /* no larger than what the kernel touches, so that another one overruns them
                         */

    /* What to measure and keep. */
    bool counts;
    bool times;
    bool skips_checks; /* profiling looks for no races or uninitialised values */
    bool has_graph;    /* edges are counted too */
    uint64_t samples;
    bool flush_cache;
    bool spares_builds; /* one of many jobs: a slower count is better than another build */
    double time_limit;
    bool time_limit_given;
    const char *save_folder;
    const char *keep_folder;
} Job;

LanguageId job_language(const Job *job);

/* "64", "64,64" or "64x64x4". Returns the number of dimensions; 0 when the text is no size. */
unsigned size_parse(const char *text, uint64_t size[3]);
/* The dimensions of the launch, as far as -g, or --grid with -l, settle them; else 0. */
unsigned job_dims(const Job *job);
/* Whether -n, -g, --grid, -l and --offset agree. */
bool job_check_sizes(const Job *job, GError **error);
/* Whether the source's language has all that the options ask for. */
bool job_check_language(const Job *job, GError **error);

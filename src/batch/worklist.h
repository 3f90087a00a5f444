/* The rows that a batch is to have. An "input" is one entry on one device, and its rows are its
 * "parts": each of its kernels at each size. Only compiling tells how many kernels that are. */
#pragma once

#include "base/status.h"
#include "model/job.h"

#define MAX_INPUTS 10000000
#define MAX_SHARDS 100000

typedef struct {
    uint64_t items; /* -n; 0 for -g */
    unsigned dims;
    uint64_t global[3];
    bool is_default;
    bool is_grid; /* `global` counts work-groups */
} Size;

/* Options, which many entries share. */
typedef struct {
    const Job *job;
    const GArray *sizes; /* Size; never empty */
    char *digest;
} OptionSet;

typedef struct {
    char *file;
    char *kernel; /* NULL for all of the file's */
    const OptionSet *option_set;
    json_t *meta; /* as in a ManifestRow; it decides no figure, and is in no id */
} Entry;

typedef struct {
    GArray *entries;
    GPtrArray *option_sets;   /* the first is the command line's */
    const GPtrArray *devices; /* as -d names them; NULL for the default */
    char *options;            /* all that decides the rows, but for the entries */
    char *id;                 /* a hash of that, and of the entries */
    GPtrArray *meta_names;    /* of all entries, as they were first met */
    bool all_features;
    uint64_t shard;
    uint64_t shards;
    GHashTable *seen;
} Worklist;

/* Borrows its arguments. `model` is NULL unless all features are wanted. */
Worklist *worklist_new(const Job *job, const GArray *sizes, const GPtrArray *devices,
                       const char *model);
void worklist_free(Worklist *worklist);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worklist, worklist_free)

const OptionSet *worklist_add_option_set(Worklist *worklist, const Job *job, const GArray *sizes);
/* A folder stands for the .cl and .cu files below it, or those of --language. What the worklist has
 * already is left out. */
bool worklist_add(Worklist *worklist, const char *path, const char *kernel,
                  const OptionSet *option_set, GError **error);
/* Of the entries from `first` on. */
void worklist_label(Worklist *worklist, size_t first, json_t *meta);
/* Sets the id. */
bool worklist_finish(Worklist *worklist, GError **error);

size_t worklist_inputs(const Worklist *worklist);
const Entry *worklist_entry(const Worklist *worklist, size_t input);
const char *worklist_device(const Worklist *worklist, size_t input);

/* "4096", "64x64" or "grid 4x4" */
char *size_label(const Size *size);

/* Whether a file's kernels are dealt out one by one, for which every shard must compile it. */
static inline bool shards_split_files(uint64_t inputs, uint64_t shards)
{
    return inputs < 4 * shards;
}

static inline uint64_t shard_of(uint64_t input, uint64_t kernel, uint64_t inputs, uint64_t shards)
{
    return (input + (shards_split_files(inputs, shards) ? kernel : 0)) % shards;
}

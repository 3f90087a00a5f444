/* The command line. */
#pragma once

#include "batch/worklist.h"
#include "recording/record.h"
#include "recording/replay.h"
#include "trace/follow.h"
#include "tune/problem.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum {
    COMMAND_KERNEL = 1,
    COMMAND_INSPECT = 2,
    COMMAND_DEVICE = 4,
    COMMAND_EXPLAIN = 8,
    COMMAND_TRACE = 16,
    COMMAND_BATCH = 32,
    COMMAND_MERGE = 64,
    COMMAND_EXPORT = 128,
    COMMAND_TUNE = 256,
    COMMAND_ROW = 512, /* of a manifest */
    COMMAND_CHECK = 1024,
    COMMAND_RECORD = 2048,
    COMMAND_REPORT = 4096,
    COMMAND_COMPARE = 8192,
} Command;
/* Those that take one kernel of a file, or one launch of a recording. */
#define COMMANDS_ON_ONE_KERNEL                                                                     \
    (COMMAND_KERNEL | COMMAND_CHECK | COMMAND_EXPLAIN | COMMAND_TRACE | COMMAND_EXPORT |           \
     COMMAND_TUNE | COMMAND_INSPECT)

typedef enum { FORMAT_TEXT, FORMAT_CLASSIC, FORMAT_JSON, FORMAT_CSV, FORMAT_MARKDOWN } Format;

typedef struct {
    GArray *sizes; /* Size */
    bool has_default_size;
    GPtrArray *devices;
    bool all_features;
    uint64_t shard;
    uint64_t shard_count; /* 0 without --shard */
    bool slurm;
    uint64_t tasks;
    GPtrArray *sbatch;
    GPtrArray *task_words;
    bool partial;
} BatchOptions;

typedef struct {
    Command command;
    Job job;
    Format format;
    bool format_given;
    bool classic; /* -f */
    int argc;     /* for --compare, which reads them again */
    char **argv;
    const char *model;
    const char *html;
    const char *compare; /* what the second launch has of its own */
    GPtrArray *limits;
    const char *outputs;
    TraceRequest trace;
    BatchOptions batch;
    TuneOptions tune;
    RecordOptions record;
    ReplayChoice replay;
    const char *chrome;
    const char *output;
    uint64_t threads;
    bool to_oclgrind;
    bool fix_local_size;
    bool force;
    bool strict;
    bool skips_explanations;
    const char *emit;
    bool list;
    bool transfers;
    bool verbose;
    bool clear_cache;
    bool hides_clang;
    bool ignored;
    bool help;
    bool version;
} Options;

/* Fills in all that it can, so that even wrong usage is reported in the format that was asked for.
 * Strings are borrowed from `argv`. */
bool options_parse(Options *options, int argc, char **argv, GError **error);
/* The same command line with `words` after it: they replace the files, or add to the options. */
bool options_parse_compared(Options *compared, const Options *first, char **words, GError **error);
/* `words` in place of the first file, and then the command line's options, which override them. */
bool options_parse_after(Options *both, const Options *first, char **words, GError **error);
/* The batch's options, and then those of one row of a manifest. The caller frees `row->argv`. */
bool options_parse_row(Options *row, const Options *batch, char **words, GError **error);
void options_clear(Options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

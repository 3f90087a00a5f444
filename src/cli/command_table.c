#include "cli/command_table.h"

#include "cli/commands.h"

const CommandRow command_table[] = {
    {"kernel", COMMAND_KERNEL, command_kernel, "FILE... [-k NAME] [-g SIZE]",
     "count a kernel's instructions and time it",
     "Runs an OpenCL or CUDA kernel, counts its instructions and times it. What you leave out, "
     "oclude "
     "chooses, and checks that the kernel stays in bounds. FILE may be - for the standard input.",
     "samples/vecadd.cl -k vecadd -g 1024"},
    {"record", COMMAND_RECORD, command_record, "[-o FOLDER] -- PROGRAM [ARGUMENT...]",
     "record the OpenCL work of any program",
     "Runs a program as it is, and records its kernels, transfers and builds. Each command that "
     "takes a kernel file also takes the folder. The recording holds the program's data, and only "
     "you can read it.",
     "-o run -- /usr/bin/python3 samples/host.py"},
    {"report", COMMAND_REPORT, command_report, "FOLDER [--html PAGE] [--chrome TRACE]",
     "where a recorded program's time went",
     "Lists a recording's kernels by their share of the device's time, with the transfers, the "
     "builds and the idle time, and says what the host program could do better.",
     "run --html run.html"},
    {"check", COMMAND_CHECK, command_check, "FILE... [-k NAME] [-g SIZE]",
     "races, uninitialised values and bad accesses",
     "Runs a whole launch on the device, and fails on a data race, a use of an uninitialised value "
     "or an access out of bounds. It times nothing. Without -k it checks each kernel of the file.",
     "samples/lessons/races.cl -g 256 -l 64 -DBARRIER"},
    {"explain", COMMAND_EXPLAIN, command_explain, "FILE... [--html PAGE] [--compare OTHER]",
     "why a kernel costs what it does on a GPU",
     "Runs a kernel on any device, and replays it in the warps of a modelled GPU. Shows "
     "coalescing, bank conflicts and divergence per line, a time estimate, and what to change.",
     "samples/matmul.cl -g 64x64 --html why.html"},
    {"compare", COMMAND_COMPARE, command_compare, "A [B] [--limit KEY=PERCENT]",
     "what a change to a kernel has done",
     "Runs two versions of a kernel on the same inputs. Says whether their outputs agree, and what "
     "has changed in counts, modelled figures and time. Each is a file or a recording, and A may "
     "be "
     "a stored result. -k ONE,OTHER names a kernel for each.",
     "samples/matmul.cl samples/matmul_tiled.cl -g 64x64"},
    {"trace", COMMAND_TRACE, command_trace, "FILE... [--item X,Y]", "one work-item, step by step",
     "Follows one work-item line by line, with its loads, stores, variables and branches. For a "
     "launch that faults, shows the steps that led there.",
     "samples/spmv.cl --item 5 --lines 14"},
    {"inspect", COMMAND_INSPECT, command_inspect, "FILE... [--emit FORM]",
     "kernels, arguments and static counts",
     "Lists a file's kernels, with the layouts of their arguments and their static instruction "
     "counts. It runs nothing, and needs no device.",
     "samples/matmul.cl"},
    {"tune", COMMAND_TUNE, command_tune, "FILE... -g SIZE --param NAME=V1,V2...",
     "the fastest correct configuration",
     "Builds a kernel with each combination of some macros, checks its bounds and outputs, and "
     "ranks those that pass by time. FILE may also be a T1 problem in JSON.",
     "samples/vecadd.cl -g 4096 --arg n=4096 --param block_size_x=64,256"},
    {"export", COMMAND_EXPORT, command_export, "FILE... -o FOLDER", "a stand-alone benchmark",
     "Finds a valid launch, and writes a folder in which 'make run' times the kernel and checks "
     "its outputs, without oclude.",
     "samples/vecadd.cl -g 1024 -o exported"},
    {"batch", COMMAND_BATCH, command_batch, "PATH... [-n N,N...] [-o ROWS.csv]",
     "a dataset from files, folders or a manifest",
     "Writes a row of features and times per kernel, size and device. PATH is a file, a folder or "
     "a .csv manifest. After an interruption, the same command goes on.",
     "samples/vecadd.cl samples/spmv.cl -n 1024,4096 -o rows.csv"},
    {"merge", COMMAND_MERGE, command_merge, "PATH... [-o ROWS.csv]",
     "check a batch's shards, and join them",
     "Joins the files that 'oclude batch --shard' wrote, and checks that each row is there once. "
     "PATH is such a file, or a folder of them.",
     "shards -o rows.csv"},
    {"device", COMMAND_DEVICE, command_device, "[--list]", "measure a device, or list them all",
     "Measures a device's launch latency, transfer rates, memory bandwidth and flop rates.",
     "--list"},
    {0},
};

const CommandRow *command_row(Command command)
{
    const CommandRow *row = command_table;
    while (row->name && row->command != command)
        row++;
    g_assert(row->name);
    return row;
}

const CommandRow *command_named(const char *word)
{
    for (const CommandRow *row = command_table; row->name; row++)
        if (g_ascii_strcasecmp(row->name, word) == 0)
            return row;
    return NULL;
}

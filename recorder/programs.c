#include "programs.h"

#include "disk.h"
#include "includes.h"
#include "log.h"
#include "objects.h"
#include "recording/hash.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEVICES 256

typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

typedef struct {
    Object object;
    ProgramName name;
    char *source; /* NULL unless it was made from source */
} Program;

static const ProgramName unknown = {0, ORIGIN_UNKNOWN};
/* A link's callback can make kernels before the link has returned its handle. */
static _Thread_local const ProgramName *linking;

static void program_free(Object *object)
{
    free(((Program *)object)->source);
    free(object);
}

/* Takes the source. */
static cl_program adopt(cl_program handle, ProgramName name, char *source)
{
    Program *program = handle ? malloc(sizeof *program) : NULL;
    if (!program) {
        free(source);
        return handle;
    }
    *program = (Program){{handle, OBJECT_PROGRAM, program_free}, name, source};
    object_add(&program->object);
    return handle;
}

ProgramName program_name(cl_program handle)
{
    const Program *program = object_find(handle, OBJECT_PROGRAM);
    return program ? program->name : linking ? *linking : unknown;
}

/* Lengths often count a NUL at the end. */
static size_t length_of(const char **texts, const size_t *lengths, size_t index)
{
    return strnlen(texts[index], lengths && lengths[index] ? lengths[index] : PTRDIFF_MAX);
}

cl_program hook_clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                          const size_t *lengths, cl_int *code)
{
    cl_program handle = DRIVER(clCreateProgramWithSource, context, count, texts, lengths, code);
    if (!handle)
        return NULL;
    size_t size = 1;
    for (cl_uint i = 0; i < count; i++)
        size += length_of(texts, lengths, i);
    char *source = calloc(size, 1);
    char *end = source;
    for (cl_uint i = 0; source && i < count; i++)
        end = mempcpy(end, texts[i], length_of(texts, lengths, i));
    return adopt(handle, unknown, source);
}

static char *link_path(uint64_t binary)
{
    return text_printf(RECORDING_BINARIES "/%s", short_hash_name(binary).text);
}

/* The source of a binary that this recording has seen made; else the name as it is. */
static ProgramName resolve(ProgramName name)
{
    if (name.origin != ORIGIN_BINARY)
        return name;
    AUTO_TEXT path = link_path(name.hash);
    AUTO_TEXT whole = path ? text_printf("%s/%s", recording_folder, path) : NULL;
    size_t size = 0;
    AUTO_TEXT link = whole ? read_whole_file(whole, sizeof(HashName), &size) : NULL;
    return size ? (ProgramName){strtoull(link, NULL, 16), ORIGIN_SOURCE} : name;
}

cl_program hook_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                          const cl_device_id *devices, const size_t *sizes,
                                          const unsigned char **binaries, cl_int *statuses,
                                          cl_int *code)
{
    bool is_given = count && sizes && binaries && binaries[0];
    ProgramName name = {is_given ? hash_short(binaries[0], sizes[0], 0) : 0, ORIGIN_BINARY};
    if (is_given && shared->refuses_binaries && resolve(name).origin == ORIGIN_BINARY) {
        for (cl_uint i = 0; statuses && i < count; i++)
            statuses[i] = CL_INVALID_BINARY;
        if (code)
            *code = CL_INVALID_BINARY;
        return NULL;
    }
    cl_program handle =
        DRIVER(clCreateProgramWithBinary, context, count, devices, sizes, binaries, statuses, code);
    /* An empty link asks `oclude record` for the source. */
    AUTO_TEXT path = link_path(name.hash);
    if (handle && path && !disk_has(path))
        disk_write(path, "", 0);
    return adopt(handle, name, NULL);
}

cl_program hook_clCreateProgramWithIL(cl_context context, const void *il, size_t size, cl_int *code)
{
    cl_program handle = DRIVER(clCreateProgramWithIL, context, il, size, code);
    return adopt(handle, (ProgramName){handle ? hash_short(il, size, 0) : 0, ORIGIN_IL}, NULL);
}

REFERENCE_HOOKS(Program, cl_program)

/* Before the build, since the program may delete its headers as soon as that is done. */
static BuildEntry begin_build(cl_program handle, BuildStep step, const char *options,
                              cl_uint n_headers, const cl_program *headers, const char **names)
{
    Program *program = object_find(handle, OBJECT_PROGRAM);
    if (program && program->source) {
        ProgramFolder folder = {0};
        for (cl_uint i = 0; headers && names && i < n_headers; i++) {
            const Program *header = object_find(headers[i], OBJECT_PROGRAM);
            if (header && header->source && names[i])
                includes_add_header(&folder, names[i], header->source);
        }
        folder_add_text(&folder, PROGRAM_SOURCE, program->source);
        folder_add_text(&folder, PROGRAM_OPTIONS, options);
        includes_gather(&folder, options ? options : "");
        program->name = folder_store(&folder);
    }
    return (BuildEntry){program ? program->name : unknown, now_ns(), 0, thread_id(), step};
}

static cl_int end_build(BuildEntry *entry, cl_int code)
{
    entry->end_ns = now_ns();
    entry->status = (int16_t)code;
    log_entry(ENTRY_BUILD, entry, sizeof *entry, NULL, 0);
    return code;
}

cl_int hook_clBuildProgram(cl_program handle, cl_uint n_devices, const cl_device_id *devices,
                           const char *options, BuildCallback callback, void *state)
{
    BuildEntry entry = begin_build(handle, STEP_BUILD, options, 0, NULL, NULL);
    return end_build(&entry,
                     DRIVER(clBuildProgram, handle, n_devices, devices, options, callback, state));
}

cl_int hook_clCompileProgram(cl_program handle, cl_uint n_devices, const cl_device_id *devices,
                             const char *options, cl_uint n_headers, const cl_program *headers,
                             const char **names, BuildCallback callback, void *state)
{
    BuildEntry entry = begin_build(handle, STEP_COMPILE, options, n_headers, headers, names);
    return end_build(&entry, DRIVER(clCompileProgram, handle, n_devices, devices, options,
                                    n_headers, headers, names, callback, state));
}

static ProgramName name_link(const char *options, cl_uint n_units, const cl_program *units)
{
    size_t line_bytes = sizeof(HashName);
    AUTO_TEXT lines = calloc(n_units + 1UL, line_bytes);
    char *end = lines;
    for (cl_uint i = 0; i < n_units; i++) {
        ProgramName unit = lines && units ? resolve(program_name(units[i])) : unknown;
        if (unit.origin != ORIGIN_SOURCE)
            return unknown;
        end = stpcpy(stpcpy(end, short_hash_name(unit.hash).text), "\n");
    }
    ProgramFolder folder = {0};
    folder_add_text(&folder, PROGRAM_UNITS, lines);
    folder_add_text(&folder, PROGRAM_OPTIONS, options);
    return folder_store(&folder);
}

cl_program hook_clLinkProgram(cl_context context, cl_uint n_devices, const cl_device_id *devices,
                              const char *options, cl_uint n_units, const cl_program *units,
                              BuildCallback callback, void *state, cl_int *code)
{
    ProgramName name = name_link(options, n_units, units);
    BuildEntry entry = {name, now_ns(), 0, thread_id(), STEP_LINK};
    cl_int status = CL_SUCCESS;
    linking = &name;
    cl_program handle = DRIVER(clLinkProgram, context, n_devices, devices, options, n_units, units,
                               callback, state, &status);
    linking = NULL;
    end_build(&entry, status);
    if (code)
        *code = status;
    return adopt(handle, name, NULL);
}

static void note_binaries(cl_program handle, unsigned char *const *binaries, size_t room)
{
    ProgramName name = resolve(program_name(handle));
    size_t sizes[MAX_DEVICES] = {0};
    if (name.origin != ORIGIN_SOURCE)
        return;
    DRIVER(clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    HashName link = short_hash_name(name.hash);
    for (size_t i = 0; i < room && i < MAX_DEVICES; i++) {
        AUTO_TEXT path =
            sizes[i] && binaries[i] ? link_path(hash_short(binaries[i], sizes[i], 0)) : NULL;
        if (path)
            disk_write(path, link.text, strlen(link.text));
    }
}

cl_int hook_clGetProgramInfo(cl_program handle, cl_program_info name, size_t size, void *value,
                             size_t *size_of_value)
{
    cl_int code = DRIVER(clGetProgramInfo, handle, name, size, value, size_of_value);
    if (code == CL_SUCCESS && name == CL_PROGRAM_BINARIES && value)
        note_binaries(handle, value, size / sizeof(void *));
    return code;
}

#include "mix.h"
#include "scenes.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_BYTES (4 << 20)

static void fill_with(cl_kernel kernel)
{
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    mix_launch(queue, kernel, NULL);
    print_buffer("filled", out, ITEMS);
}

/* The first word is the text before the kernel, which must define VALUE. The second is options. */
void scene_headers(char **words)
{
    char *source = NULL;
    if (asprintf(&source,
                 "%s\nkernel void fill(global int *out) { out[get_global_id(0)] = VALUE; }",
                 words[0]) > 0)
        fill_with(kernel_from(source, words[1], "fill"));
    free(source);
}

/* Two files that share a header without a guard, a static function's name and a macro's. */
void scene_link(char **words __attribute__((unused)))
{
    cl_program header = program_from("typedef struct { int value; } Box;\nint unpack(Box box);\n");
    cl_program units[] = {program_from("#include \"lib/box.h\"\n"
                                       "static int own(void) { return STEP; }\n"
                                       "int unpack(Box box) { return box.value + own(); }\n"),
                          program_from("#include \"lib/box.h\"\n"
                                       "static int own(void) { return STEP * 2; }\n"
                                       "kernel void fill(global int *out)\n"
                                       "{\n"
                                       "    out[get_global_id(0)] = unpack((Box){own()});\n"
                                       "}\n")};
    const char *name = "lib/box.h";
    MUST(clCompileProgram(units[0], 0, NULL, "-DSTEP=1", 1, &header, &name, NULL, NULL));
    MUST(clCompileProgram(units[1], 0, NULL, "-DSTEP=100", 1, &header, &name, NULL, NULL));
    cl_program linked = MAKE(clLinkProgram, context, 0, NULL, NULL, 2, units, NULL, NULL);
    cl_kernel fill = NULL;
    MUST(clCreateKernelsInProgram(linked, 1, &fill, NULL));
    fill_with(fill);
}

static size_t read_file(const char *path, unsigned char *data)
{
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(data, 1, MOST_BYTES - 1, file) : 0;
    if (file)
        (void)fclose(file);
    return size;
}

static cl_program load_binary(const char *path)
{
    static unsigned char binary[MOST_BYTES];
    size_t size = read_file(path, binary);
    cl_program program =
        size ? clCreateProgramWithBinary(context, 1, &device, &size,
                                         (const unsigned char *[]){binary}, NULL, NULL)
             : NULL;
    if (program)
        MUST(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    return program;
}

static void store_binary(const char *path, cl_program program)
{
    size_t size = 0;
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    MUST(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    FILE *file = fopen(path, "wb");
    bool is_written = file && fwrite(binary, 1, size, file) == size;
    must(file && fclose(file) == 0 && is_written ? CL_SUCCESS : CL_INVALID_VALUE, "storing");
    free(binary);
}

static void mix_once(cl_program program)
{
    cl_kernel mix = MAKE(clCreateKernel, program, "mix_up");
    cl_mem out = counting_buffer(ITEMS, 0, 0);
    mix_set(mix, out, counting_buffer(ITEMS, 1, 0), NULL);
    mix_launch(queue, mix, NULL);
    print_buffer("mixed", out, ITEMS);
}

/* Keeps its binary in the file that is named. */
void scene_binary(char **words)
{
    cl_program program = load_binary(words[0]);
    puts(program ? "from the binary" : "from the source");
    if (!program)
        store_binary(words[0], program = mix_program());
    mix_once(program);
}

/* Has no source to fall back on. */
void scene_only_binary(char **words)
{
    mix_once(load_binary(words[0]));
}

/* Runs the kernel `fill` of a file. The second word is options. */
void scene_from_file(char **words)
{
    static unsigned char source[MOST_BYTES];
    read_file(words[0], source);
    fill_with(kernel_from((char *)source, words[1], "fill"));
}

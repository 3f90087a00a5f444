/* A tape names the argument that an access goes through, but several arguments can share a buffer.
 * One of their objects, the buffer's home, stands for all of it. Any other object is its own home.
 */
#pragma once
#include "run/program.h"

typedef struct Buffers Buffers;

/* Borrows both. */
Buffers *buffers_new(const Program *program, const Launch *launch);
void buffers_free(Buffers *buffers);

/* The same byte, by its home and from the start of the buffer. */
uint64_t buffers_locate(const Buffers *buffers, uint64_t address);

typedef enum { USE_READ = 1, USE_WRITE = 2, USE_ANY = USE_READ | USE_WRITE } Use;

/* How many bytes of a home the kernel can use in this way, through any of its arguments. */
uint64_t buffers_usable_bytes(const Buffers *buffers, size_t home, Use use);

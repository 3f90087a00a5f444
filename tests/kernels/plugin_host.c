/* Runs a kernel `k` that the plugin has counted, on the CPU, and prints the table and the counters.
 */
#include <stdint.h>
#include <stdio.h>

#define ITEMS 64
#define GROUP 16

extern const char oclude_table[];
extern const uint64_t oclude_rows;
extern uint64_t oclude_counts[];
void k(int *out);

static size_t item;
static int out[16 * ITEMS];

/* The built-ins that plugin.cl and the counters call. There is no local memory to tell apart. */
size_t global_id(unsigned dimension) __asm__("_Z13get_global_idj");
size_t local_id(unsigned dimension) __asm__("_Z12get_local_idj");
void *as_global(int *pointer) __asm__("__to_global");
void *as_local(int *pointer) __asm__("__to_local");

size_t global_id(unsigned dimension)
{
    return dimension ? 0 : item;
}

size_t local_id(unsigned dimension)
{
    return global_id(dimension) % GROUP;
}

void *as_global(int *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)out < sizeof out ? pointer : NULL;
}

void *as_local(int *pointer __attribute__((unused)))
{
    return NULL;
}

int main(void)
{
    for (item = 0; item < ITEMS; item++)
        k(out);
    printf("{\"table\": %s, \"counts\": [", oclude_table);
    for (uint64_t row = 0; row < oclude_rows; row++)
        printf("%s%lu", row ? ", " : "", oclude_counts[row]);
    puts("]}");
}

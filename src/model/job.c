#include "model/job.h"

unsigned size_parse(const char *text, uint64_t size[3])
{
    g_auto(GStrv) parts = g_strsplit_set(text, ",xX", -1);
    unsigned dims = g_strv_length(parts);
    size[0] = size[1] = size[2] = 1;
    for (unsigned d = 0; d < dims; d++)
        if (d >= 3 || !g_ascii_string_to_unsigned(g_strstrip(parts[d]), 10, 1,
                                                  MAX_ITEMS / volume(size), &size[d], NULL))
            return 0;
    return dims;
}

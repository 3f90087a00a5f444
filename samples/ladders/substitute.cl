// Puts each word through a table of 256 entries, n times. Launch one work-item for each word.
#define ENTRIES_4(i) (i) * 2654435761u, (i + 1) * 2654435761u, (i + 2) * 2654435761u, (i + 3) * 2654435761u
#define ENTRIES_16(i) ENTRIES_4(i), ENTRIES_4(i + 4), ENTRIES_4(i + 8), ENTRIES_4(i + 12)
#define ENTRIES_64(i) ENTRIES_16(i), ENTRIES_16(i + 16), ENTRIES_16(i + 32), ENTRIES_16(i + 48)
__constant uint table[256] = {ENTRIES_64(1), ENTRIES_64(65), ENTRIES_64(129), ENTRIES_64(193)};

__kernel void from_constant(__global uint *words, int n)
{
    uint word = words[get_global_id(0)];
    for (int i = 0; i < n; i++)
        word = table[word & 255] ^ word >> 8;
    words[get_global_id(0)] = word;
}

// Work-groups are of 256.
__kernel void from_local(__global uint *words, int n)
{
    __local uint copy[256];
    copy[get_local_id(0)] = table[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint word = words[get_global_id(0)];
    for (int i = 0; i < n; i++)
        word = copy[word & 255] ^ word >> 8;
    words[get_global_id(0)] = word;
}

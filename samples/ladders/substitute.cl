// Puts each word through a table of 256 entries, n times. Launch one work-item for each word.
__kernel void from_constant(__global uint *words, __constant uint *table, int n)
{
    uint word = words[get_global_id(0)];
    for (int i = 0; i < n; i++)
        word = table[word & 255] ^ word >> 8;
    words[get_global_id(0)] = word;
}

// Work-groups are of 256.
__kernel void from_local(__global uint *words, __global const uint *table, int n)
{
    __local uint copy[256];
    copy[get_local_id(0)] = table[get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    uint word = words[get_global_id(0)];
    for (int i = 0; i < n; i++)
        word = copy[word & 255] ^ word >> 8;
    words[get_global_id(0)] = word;
}

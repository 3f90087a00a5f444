// ROUNDS is wasted work, so that no noise can change the ranking. With 0 the output is wrong.
__kernel void tuned(__global uint *out, uint zero)
{
    uint i = get_global_id(0), noise = i;
    for (int round = 0; round < ROUNDS; round++)
        noise = noise * noise + zero + 1;
    out[i] = i + (noise & zero) + (ROUNDS == 0);
}

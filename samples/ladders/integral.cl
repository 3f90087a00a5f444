// Counts the points of a grid that lie in a quarter circle, for any launch. The rungs differ in their launches alone.
__kernel void count_inside(__global uint *inside, uint edge)
{
    uint count = 0;
    for (uint i = get_global_id(0); i < edge * edge; i += get_global_size(0))
        count += hypot((float)(i / edge), (float)(i % edge)) < edge;
    atomic_add(inside, count);
}

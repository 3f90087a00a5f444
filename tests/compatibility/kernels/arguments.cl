// An argument of each kind. The arithmetic is exact, so every device gives the same outputs.
typedef struct {
    char tag;
    int weight;
    float2 place;
} Item;

__kernel void arguments(__global int *sums, __global const Item *items, __global float3 *points,
                        __read_only image2d_t picture, sampler_t sampler, Item bias, int2 steps,
                        short count)
{
    int i = get_global_id(0);
    sums[i] += items[i].tag + items[i].weight * count + bias.weight + steps.y +
               read_imagei(picture, sampler, (int2)(i - 1, 1)).y;
    points[i].xy += items[i].place + bias.place;
}

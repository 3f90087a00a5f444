// Follows a population through n generations. Launch one work-item for each population.
__kernel void doubles(__global float *sizes, int n)
{
    float x = sizes[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = 2.5 * x * (1.0 - x);
    sizes[get_global_id(0)] = x;
}

__kernel void floats(__global float *sizes, int n)
{
    float x = sizes[get_global_id(0)];
    for (int i = 0; i < n; i++)
        x = 2.5f * x * (1.0f - x);
    sizes[get_global_id(0)] = x;
}

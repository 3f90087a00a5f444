__kernel void racing(__global int *out) { out[0] = get_global_id(0); }

__kernel void unset(__global int *out)
{
    int values[4];
    values[0] = 1;
    out[get_global_id(0)] = values[get_global_id(0) % 2];
}

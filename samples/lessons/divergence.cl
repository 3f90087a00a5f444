// Half of the work-items take each side of the branch, in runs of RUN neighbours.
#ifndef RUN
#define RUN 1
#endif

__kernel void two_ways(__global float *values)
{
    int i = get_global_id(0);
    float x = values[i];
    if (i / RUN % 2 == 0) {
        for (int step = 0; step < 256; step++)
            x = 3.7f * x * (1.0f - x);
    } else {
        for (int step = 0; step < 256; step++)
            x = 0.5f * x * x * x + 0.3f;
    }
    values[i] = x;
}

// Cell i follows rule i % 4 for n steps. Launch one work-item for each cell, in groups of 128 or more.
#define REPEAT(step) \
    for (int i = 0; i < n; i++) \
        x = step

void follow_rule(__global float *cells, uint cell, int n)
{
    float x = cells[cell];
    if (cell % 4 == 0)
        REPEAT(x * x * 0.25f + 0.5f);
    else if (cell % 4 == 1)
        REPEAT((1 - x) * x + 0.125f);
    else if (cell % 4 == 2)
        REPEAT(fabs(x - 0.75f) * 0.5f + 0.25f);
    else
        REPEAT(fmin(x * 1.25f + 0.125f, 1));
    cells[cell] = x;
}

__kernel void in_order(__global float *cells, int n)
{
    follow_rule(cells, get_global_id(0), n);
}

// Of each 128 cells, a warp takes the 32 that share a rule.
__kernel void by_rule(__global float *cells, int n)
{
    uint i = get_global_id(0);
    follow_rule(cells, i / 128 * 128 + i % 32 * 4 + i / 32 % 4, n);
}

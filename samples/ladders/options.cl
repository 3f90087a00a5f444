// The mean payoff of a call option over n random prices. Launch one work-item for each option.
#define DRAW (state = state * 1664525 + 1013904223) * 0x1p-32f

__kernel void doubles(__global const float *spots, __global float *payoffs, int n)
{
    uint state = get_global_id(0);
    float spot = spots[get_global_id(0)], sum = 0;
    for (int i = 0; i < n; i++)
        sum += fmax(spot * exp(0.4 * (DRAW - 0.5)) - 0.5, 0.0);
    payoffs[get_global_id(0)] = sum / n;
}

__kernel void floats(__global const float *spots, __global float *payoffs, int n)
{
    uint state = get_global_id(0);
    float spot = spots[get_global_id(0)], sum = 0;
    for (int i = 0; i < n; i++)
        sum += fmax(spot * exp(0.4f * (DRAW - 0.5f)) - 0.5f, 0.0f);
    payoffs[get_global_id(0)] = sum / n;
}

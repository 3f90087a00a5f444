// Half of the threads take each side of the branch, in runs of RUN neighbours.
#include <cstdio>
#include <vector>

#ifndef RUN
#define RUN 1
#endif

__global__ void two_ways(float *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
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

int main()
{
    const int n = 1 << 20;
    std::vector<float> values(n, 0.5f);
    float *d_values;
    cudaMalloc(&d_values, n * sizeof(float));
    cudaMemcpy(d_values, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);

    two_ways<<<n / 256, 256>>>(d_values);

    cudaMemcpy(values.data(), d_values, n * sizeof(float), cudaMemcpyDeviceToHost);
    printf("the two sides give %g and %g\n", values[0], values[RUN]);
    cudaFree(d_values);
}

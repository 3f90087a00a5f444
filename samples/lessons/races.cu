// Each block reverses its 64 numbers through shared memory. -DBARRIER mends the race.
#include <cstdio>
#include <vector>

__global__ void reverse(const float *in, float *out)
{
    __shared__ float tile[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = in[i];
#ifdef BARRIER
    __syncthreads();
#endif
    out[i] = tile[63 - threadIdx.x];
}

int main()
{
    std::vector<float> in(256), out(256);
    for (size_t i = 0; i < in.size(); i++)
        in[i] = i;
    float *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(float));
    cudaMalloc(&d_out, out.size() * sizeof(float));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(float), cudaMemcpyHostToDevice);

    reverse<<<4, 64>>>(d_in, d_out);

    cudaMemcpy(out.data(), d_out, out.size() * sizeof(float), cudaMemcpyDeviceToHost);
    printf("out[0] is %g, and should be 63\n", out[0]);
    cudaFree(d_in);
    cudaFree(d_out);
}

// Each thread averages an element with its two neighbours. One edge has been forgotten.
__global__ void smooth(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int left = i > 0 ? i - 1 : i;
    int right = i < n ? i + 1 : i;
    out[i] = (in[left] + in[i] + in[right]) / 3;
}

int main()
{
    const int n = 64;
    float *in, *out;
    cudaMalloc(&in, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMemset(in, 0, n * sizeof(float));
    smooth<<<1, n>>>(in, out, n);
    return cudaDeviceSynchronize() != cudaSuccess;
}

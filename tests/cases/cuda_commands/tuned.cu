// A parameter as a template argument, one as a macro, and arguments that are no parameters.
__constant__ float weights[2];
__constant__ float spare[8];

template <int TILE> __global__ void weigh(const float *in, float *out)
{
    extern __shared__ float stage[];
    int first = (blockIdx.x * block_size_x + threadIdx.x) * TILE;
    for (int i = 0; i < TILE; i++) {
        stage[threadIdx.x] = in[first + i];
        out[first + i] = stage[threadIdx.x] * weights[1];
    }
}

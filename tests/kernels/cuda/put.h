// Thread i of 256 puts the value of each expression into a row of `out`: an integer as it is, and
// any other number as the bits of a double. tests/oracle/cuda_library.py reads the expressions, and
// works out their values.
#pragma once

#define THREADS 256
#define START int i = threadIdx.x + blockIdx.x * blockDim.x, row = 0
#define PUT(...) out[row++ * THREADS + i] = word_of(__VA_ARGS__)

template <class T> __device__ long long word_of(T value)
{
    return value;
}
__device__ long long word_of(double value)
{
    return __double_as_longlong(value);
}
__device__ long long word_of(float value)
{
    return word_of((double)value);
}

// For what is not also an expression in Python.
#define AS(model, ...) (__VA_ARGS__)

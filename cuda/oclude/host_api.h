/* The runtime's interface for the host, declared so that host code compiles. */
#pragma once
#pragma clang system_header

typedef struct CUstream_st *cudaStream_t;

/* What clang turns <<<...>>> into. */
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                          cudaStream_t stream = 0);

/* CUDA's keywords and predefined macros, and the macros from which the other headers are built. */
#pragma once
#pragma clang system_header

/* clang compiles the source as HIP, which the source must not see. */
#undef __HIP__
#undef __HIPCC__
#undef __HIP_DEVICE_COMPILE__
#undef __SPIRV__
#undef __SPIRV64__

#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 12000
#define CUDA_VERSION 12000
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 900
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __managed__ __attribute__((device))
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __cluster_dims__(...) __attribute__((unavailable("oclude has no clusters of blocks")))

#ifdef __OCLUDE_FOR_NVRTC
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(registers) __attribute__((maxnreg(registers)))
#else
#define __constant__ __attribute__((constant, annotate("__constant__")))
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...) __attribute__((annotate("__launch_bounds__", __VA_ARGS__)))
#define __maxnreg__(registers)
#endif

#define __OCLUDE_BUILT_IN(symbol) __asm__(symbol) __attribute__((device, leaf, nothrow))
#define __OCLUDE_CALLS(name, codes) __OCLUDE_BUILT_IN(#name ":" codes)
#define __OCLUDE_COMPUTES(name, codes) __OCLUDE_CALLS(name, codes) __attribute__((const))
#define __OCLUDE_MEMBER __attribute__((device, always_inline, nodebug)) inline
#define __OCLUDE_INLINE static __attribute__((device, always_inline, nodebug)) inline
#define __OCLUDE_UNSUPPORTED(reason) __attribute__((device, unavailable(reason)))

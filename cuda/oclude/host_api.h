/* The runtime's functions for the host, declared so that host code compiles. None of it runs, and
 * nvcc is the judge of its arguments, so most of these take any. */
#pragma once
#pragma clang system_header

#include "host_types.h"

/* What clang turns <<<...>>> into. */
extern "C" int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                          cudaStream_t stream = 0);

typedef cudaError_t __oclude_host_call(...);
__oclude_host_call cudaChooseDevice, cudaDeviceCanAccessPeer, cudaDeviceDisablePeerAccess,
    cudaDeviceEnablePeerAccess, cudaDeviceGetAttribute, cudaDeviceGetCacheConfig, cudaDeviceGetLimit,
    cudaDeviceGetStreamPriorityRange, cudaDeviceReset, cudaDeviceSetCacheConfig, cudaDeviceSetLimit,
    cudaDeviceSetSharedMemConfig, cudaDeviceSynchronize, cudaDriverGetVersion, cudaGetDevice,
    cudaGetDeviceCount, cudaGetDeviceProperties, cudaGetLastError, cudaPeekAtLastError,
    cudaProfilerStart, cudaProfilerStop, cudaRuntimeGetVersion, cudaSetDevice, cudaSetDeviceFlags,
    cudaThreadExit, cudaThreadSynchronize,

    cudaFree, cudaFreeArray, cudaFreeAsync, cudaFreeHost, cudaGetSymbolAddress, cudaGetSymbolSize,
    cudaHostAlloc, cudaHostGetDevicePointer, cudaHostRegister, cudaHostUnregister, cudaMalloc,
    cudaMalloc3D, cudaMalloc3DArray, cudaMallocArray, cudaMallocAsync, cudaMallocHost,
    cudaMallocManaged, cudaMallocPitch, cudaMemAdvise, cudaMemGetInfo, cudaMemPrefetchAsync,
    cudaMemcpy, cudaMemcpy2D, cudaMemcpy2DAsync, cudaMemcpy2DFromArray, cudaMemcpy2DToArray,
    cudaMemcpy3D, cudaMemcpy3DAsync, cudaMemcpyAsync, cudaMemcpyFromArray, cudaMemcpyFromSymbol,
    cudaMemcpyFromSymbolAsync, cudaMemcpyPeer, cudaMemcpyPeerAsync, cudaMemcpyToArray,
    cudaMemcpyToSymbol, cudaMemcpyToSymbolAsync, cudaMemset, cudaMemset2D, cudaMemset2DAsync,
    cudaMemset3D, cudaMemsetAsync, cudaPointerGetAttributes,

    cudaEventCreate, cudaEventCreateWithFlags, cudaEventDestroy, cudaEventElapsedTime, cudaEventQuery,
    cudaEventRecord, cudaEventSynchronize, cudaLaunchHostFunc, cudaStreamAddCallback,
    cudaStreamAttachMemAsync, cudaStreamBeginCapture, cudaStreamCreate, cudaStreamCreateWithFlags,
    cudaStreamCreateWithPriority, cudaStreamDestroy, cudaStreamEndCapture, cudaStreamQuery,
    cudaStreamSynchronize, cudaStreamWaitEvent, cudaGraphCreate, cudaGraphDestroy,
    cudaGraphExecDestroy, cudaGraphInstantiate, cudaGraphLaunch,

    cudaBindSurfaceToArray, cudaBindTexture, cudaBindTexture2D, cudaBindTextureToArray,
    cudaCreateSurfaceObject, cudaCreateTextureObject, cudaDestroySurfaceObject,
    cudaDestroyTextureObject, cudaUnbindTexture;

/* These take a kernel, which may be an instance of a template. */
#define __OCLUDE_OF_KERNEL(name, ...) template <class Kernel> cudaError_t name(__VA_ARGS__ Kernel *, ...);
__OCLUDE_OF_KERNEL(cudaFuncGetAttributes, cudaFuncAttributes *,)
__OCLUDE_OF_KERNEL(cudaFuncSetAttribute)
__OCLUDE_OF_KERNEL(cudaFuncSetCacheConfig)
__OCLUDE_OF_KERNEL(cudaFuncSetSharedMemConfig)
__OCLUDE_OF_KERNEL(cudaLaunchCooperativeKernel)
__OCLUDE_OF_KERNEL(cudaLaunchKernel)
__OCLUDE_OF_KERNEL(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *,)
__OCLUDE_OF_KERNEL(cudaOccupancyMaxPotentialBlockSize, int *, int *,)

const char *cudaGetErrorName(cudaError_t);
const char *cudaGetErrorString(cudaError_t);
cudaPitchedPtr make_cudaPitchedPtr(void *, size_t, size_t, size_t);
cudaExtent make_cudaExtent(size_t, size_t, size_t);
cudaPos make_cudaPos(size_t, size_t, size_t);
cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();

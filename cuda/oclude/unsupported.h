/* What every source sees, and oclude cannot run. */
#pragma once
#pragma clang system_header

clock_t clock() __OCLUDE_UNSUPPORTED("OpenCL has no clock");
long long clock64() __OCLUDE_UNSUPPORTED("OpenCL has no clock");

/* A class often has a member that allocates and that no kernel calls. So these refuse only the kernel
 * that reaches them; see passes/cuda/library.c. */
#define __OCLUDE_NO_HEAP(name) __attribute__((device, error("'" #name "' is not supported: OpenCL has no heap")))
void *__oclude_malloc() __OCLUDE_NO_HEAP(malloc);
void __oclude_free() __OCLUDE_NO_HEAP(free);
void *__oclude_new() __OCLUDE_NO_HEAP(new);
void __oclude_delete() __OCLUDE_NO_HEAP(delete);
__OCLUDE_INLINE void *malloc(size_t) { return __oclude_malloc(); }
__OCLUDE_INLINE void free(void *) { __oclude_free(); }
__OCLUDE_MEMBER void *operator new(size_t) { return __oclude_new(); }
__OCLUDE_MEMBER void *operator new[](size_t) { return __oclude_new(); }
__OCLUDE_MEMBER void operator delete(void *) noexcept { __oclude_delete(); }
__OCLUDE_MEMBER void operator delete[](void *) noexcept { __oclude_delete(); }
__OCLUDE_MEMBER void operator delete(void *, size_t) noexcept { __oclude_delete(); }
__OCLUDE_MEMBER void operator delete[](void *, size_t) noexcept { __oclude_delete(); }
namespace std { using ::clock, ::free, ::malloc; }

#define __OCLUDE_RUNTIME(name) cudaError_t name(...) __OCLUDE_UNSUPPORTED("oclude has no runtime on the device");
__OCLUDE_RUNTIME(cudaDeviceGetAttribute) __OCLUDE_RUNTIME(cudaDeviceSynchronize) __OCLUDE_RUNTIME(cudaEventCreateWithFlags)
__OCLUDE_RUNTIME(cudaEventDestroy) __OCLUDE_RUNTIME(cudaEventRecord) __OCLUDE_RUNTIME(cudaFree)
__OCLUDE_RUNTIME(cudaGetDevice) __OCLUDE_RUNTIME(cudaGetDeviceCount) __OCLUDE_RUNTIME(cudaGetLastError)
__OCLUDE_RUNTIME(cudaGraphLaunch) __OCLUDE_RUNTIME(cudaGraphSetConditional) __OCLUDE_RUNTIME(cudaGridDependencySynchronize)
__OCLUDE_RUNTIME(cudaMalloc) __OCLUDE_RUNTIME(cudaMemcpyAsync) __OCLUDE_RUNTIME(cudaMemsetAsync)
__OCLUDE_RUNTIME(cudaPeekAtLastError) __OCLUDE_RUNTIME(cudaStreamCreateWithFlags) __OCLUDE_RUNTIME(cudaStreamDestroy)
__OCLUDE_RUNTIME(cudaStreamWaitEvent) __OCLUDE_RUNTIME(cudaTriggerProgrammaticLaunchCompletion)
const char *cudaGetErrorString(cudaError_t) __OCLUDE_UNSUPPORTED("oclude has no runtime on the device");

#define __OCLUDE_SPACES(Result, name) Result name(...) __OCLUDE_UNSUPPORTED("addresses differ from CUDA's");
__OCLUDE_SPACES(unsigned, __isGlobal) __OCLUDE_SPACES(unsigned, __isShared)
__OCLUDE_SPACES(unsigned, __isConstant) __OCLUDE_SPACES(unsigned, __isLocal)
__OCLUDE_SPACES(size_t, __cvta_generic_to_global) __OCLUDE_SPACES(size_t, __cvta_generic_to_shared)
__OCLUDE_SPACES(void *, __cvta_global_to_generic) __OCLUDE_SPACES(void *, __cvta_shared_to_generic)

/* References to textures and surfaces, which CUDA 12 has dropped. Other kernels of the file still run. */
#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0c
#define cudaTextureType1DLayered 0xf1
#define cudaTextureType2DLayered 0xf2
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
struct textureReference {
    int normalized;
    cudaTextureFilterMode filterMode;
    cudaTextureAddressMode addressMode[3];
    cudaChannelFormatDesc channelDesc;
};
template <class T, int type = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};
template <class T, int type = 1> struct __attribute__((device_builtin_surface_type)) surface { cudaChannelFormatDesc channelDesc; };

#define __OCLUDE_TEXTURE(name) \
    template <class T = float, class... Any> T name(const Any &...) __OCLUDE_UNSUPPORTED("oclude has no textures or surfaces");
#define __OCLUDE_TEXTURES(shape) \
    __OCLUDE_TEXTURE(tex##shape) __OCLUDE_TEXTURE(tex##shape##Lod) __OCLUDE_TEXTURE(tex##shape##Grad) \
    __OCLUDE_TEXTURE(surf##shape##read) __OCLUDE_TEXTURE(surf##shape##write)
__OCLUDE_TEXTURES(1D) __OCLUDE_TEXTURES(2D) __OCLUDE_TEXTURES(3D) __OCLUDE_TEXTURES(Cubemap)
__OCLUDE_TEXTURES(1DLayered) __OCLUDE_TEXTURES(2DLayered) __OCLUDE_TEXTURES(CubemapLayered)
__OCLUDE_TEXTURE(tex1Dfetch) __OCLUDE_TEXTURE(tex2Dgather)

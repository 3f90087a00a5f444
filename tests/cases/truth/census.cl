// Writes one number for each macro on which OpenCL compilers differ: 1 or 2 for the side that a
// condition took, or the macro's value. tests/census holds the counted kernel against the timed one.
#define ON_X86 (__x86_64__ || __i386__)
#define ON_NVIDIA (__NV_CL_C_VERSION > 0)
#define VIA_TWO ON_X86
#define PASTE(a, b) a##b
#define SPELT(x) #x
#define LENGTH_OF(x) sizeof(SPELT(x))

kernel void census(global int *out)
{
    int n = 0;

    // Vendors
#ifdef __NV_CL_C_VERSION
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if ON_NVIDIA
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifndef __AMDGCN__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if POCL_DEVICE_ADDRESS_BITS == 64
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef LLVM_15_0
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef CLANG_MAJOR
    out[n++] = 1;
#else
    out[n++] = 2;
#endif

    // Architectures and systems
#if defined(NEVER_DEFINED) || \
    defined(__x86_64__)
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if VIA_TWO
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if PASTE(__amd, 64__)
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __aarch64__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
# /* a comment */ ifdef __SSE2__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if 0
#elif defined __FMA__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __MMX__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __NVPTX__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if __CUDA_ARCH__ >= 700
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __SPIR__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __ELF__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __unix__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __SIZEOF_INT128__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif

    // Compilers
#if __clang_major__ >= 16
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __GNUC__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __OPTIMIZE__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if __has_extension(blocks)
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if __has_builtin(__builtin_ia32_pause) || __has_builtin(__nvvm_membar_gl)
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if __has_include("census.cl")
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef clamp
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef inline
    out[n++] = 1;
#else
    out[n++] = 2;
#endif

    // Extensions and features
#ifdef cl_khr_fp16
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef cl_khr_fp64
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef cl_khr_int64
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef cl_khr_depth_images
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef cl_nv_pragma_unroll
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef cl_clang_storage_class_specifiers
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __opencl_c_images
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __opencl_c_int64
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef FP_FAST_FMAF
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#ifdef __IMAGE_SUPPORT__
    out[n++] = 1;
#else
    out[n++] = 2;
#endif
#if CLK_FILTER_LINEAR == 0x20
    out[n++] = 1;
#else
    out[n++] = 2;
#endif

    // In expressions
    out[n++] = __clang_major__;
    out[n++] = __OPENCL_VERSION__;
    out[n++] = __OPENCL_C_VERSION__;
    out[n++] = sizeof(__VERSION__);
    out[n++] = __BIGGEST_ALIGNMENT__;
    out[n++] = 1 + __has_builtin(__builtin_ia32_pause);
    out[n++] = __has_extension(c_static_assert);
    out[n++] = LENGTH_OF(__x86_64__);
    out[n++] = LENGTH_OF(__NV_CL_C_VERSION);
    out[n++] = __LINE__;

    // The kernel's own names, which a driver has macros for
    int INTTYPE = 3, LLVM_15_0 = 4, __NV_CL_C_VERSION = 5, length = 6;
    out[n++] = INTTYPE * LLVM_15_0 * __NV_CL_C_VERSION * length;

    // What stays the driver's own
    out[n++] = length + (int)distance(1.0f, 4.0f) + clamp(out[0], 0, 1) + as_int(1.0f) + isinf(INFINITY);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
}

/* A thread's place in the launch, and the barrier and fences of its block. */
#pragma once
#pragma clang system_header

#define __OCLUDE_AXIS(name, axis, query)                                                           \
    __declspec(property(get = __##name)) unsigned name;                                            \
    __OCLUDE_INLINE unsigned __##name()                                                            \
    {                                                                                              \
        return query(axis);                                                                        \
    }

#define __OCLUDE_POSITION(name, query, symbol)                                                     \
    unsigned long query(unsigned) __OCLUDE_BUILT_IN(symbol) __attribute__((const));                \
    struct __##name##_t {                                                                          \
        __OCLUDE_AXIS(x, 0, query)                                                                 \
        __OCLUDE_AXIS(y, 1, query)                                                                 \
        __OCLUDE_AXIS(z, 2, query)                                                                 \
        __attribute__((device, always_inline, nodebug)) operator uint3() const                     \
        {                                                                                          \
            return {__x(), __y(), __z()};                                                          \
        }                                                                                          \
        __attribute__((device, always_inline, nodebug)) operator dim3() const                      \
        {                                                                                          \
            return {__x(), __y(), __z()};                                                          \
        }                                                                                          \
    };                                                                                             \
    extern const __device__ __##name##_t name;

__OCLUDE_POSITION(threadIdx, __oclude_local_id, "_Z12get_local_idj")
__OCLUDE_POSITION(blockIdx, __oclude_group_id, "_Z12get_group_idj")
__OCLUDE_POSITION(blockDim, __oclude_local_size, "_Z14get_local_sizej")
__OCLUDE_POSITION(gridDim, __oclude_group_count, "_Z14get_num_groupsj")

constexpr int warpSize = 32;

/* OpenCL's numbers for local and global memory, sequential consistency, and two scopes. */
enum { __OCLUDE_ALL_MEMORY = 3, __OCLUDE_SEQ_CST = 5, __OCLUDE_BLOCK = 1, __OCLUDE_DEVICE = 2 };

void __oclude_barrier(unsigned) __OCLUDE_BUILT_IN("_Z7barrierj");
void __oclude_fence(unsigned, int, int)
    __OCLUDE_BUILT_IN("_Z22atomic_work_item_fencej12memory_order12memory_scope");

__OCLUDE_INLINE void __syncthreads()
{
    __oclude_barrier(__OCLUDE_ALL_MEMORY);
}

__OCLUDE_INLINE void __threadfence_block()
{
    __oclude_fence(__OCLUDE_ALL_MEMORY, __OCLUDE_SEQ_CST, __OCLUDE_BLOCK);
}

__OCLUDE_INLINE void __threadfence()
{
    __oclude_fence(__OCLUDE_ALL_MEMORY, __OCLUDE_SEQ_CST, __OCLUDE_DEVICE);
}

__OCLUDE_INLINE void __threadfence_system()
{
    __threadfence();
}

/* The barriers, pipelines and atomic types of libcu++, declared so that their use is refused by name. */
#pragma once
#pragma clang system_header

#include <stdint.h>

#define __OCLUDE_NO_ASYNC __OCLUDE_UNSUPPORTED("oclude has no asynchronous copies or barriers")
#define __OCLUDE_ASYNC(T, name) template <class... Any> T name(const Any &...) __OCLUDE_NO_ASYNC;
#define __OCLUDE_NO_ATOMIC_TYPE __attribute__((unavailable("oclude has only atomicAdd and its kin")))

namespace cuda {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread };
enum class pipeline_role { producer, consumer };
template <size_t alignment> struct aligned_size_t {
    size_t value;
    explicit constexpr aligned_size_t(size_t size) : value(size) {}
    constexpr operator size_t() const { return value; }
};

template <thread_scope scope, class Completion = void> struct barrier {
    struct arrival_token {};
    uint64_t __state;
    __OCLUDE_ASYNC(arrival_token, arrive) __OCLUDE_ASYNC(void, arrive_and_wait)
    __OCLUDE_ASYNC(void, arrive_and_drop) __OCLUDE_ASYNC(void, wait)
};
template <thread_scope scope, class Completion> void init(barrier<scope, Completion> *, ptrdiff_t) __OCLUDE_NO_ASYNC;

template <thread_scope scope, uint8_t stages> struct pipeline_shared_state {};
template <thread_scope scope> struct pipeline {
    __OCLUDE_ASYNC(void, producer_acquire) __OCLUDE_ASYNC(void, producer_commit)
    __OCLUDE_ASYNC(void, consumer_wait) __OCLUDE_ASYNC(void, consumer_release) __OCLUDE_ASYNC(bool, quit)
};
__OCLUDE_ASYNC(pipeline<thread_scope_thread>, make_pipeline)
__OCLUDE_ASYNC(void, memcpy_async)
template <uint8_t prior, class Pipeline> void pipeline_consumer_wait_prior(Pipeline &) __OCLUDE_NO_ASYNC;

template <class T, thread_scope scope = thread_scope_system> struct __OCLUDE_NO_ATOMIC_TYPE atomic { T __value; };
template <class T, thread_scope scope = thread_scope_system> struct __OCLUDE_NO_ATOMIC_TYPE atomic_ref { T *__value; };
}

__OCLUDE_ASYNC(void, __pipeline_memcpy_async) __OCLUDE_ASYNC(void, __pipeline_commit) __OCLUDE_ASYNC(void, __pipeline_wait_prior)

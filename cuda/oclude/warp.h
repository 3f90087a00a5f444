/* Meetings of a warp, and votes of a block. passes/ir/subgroups.c knows each by its symbol. */
#pragma once
#pragma clang system_header

void __syncwarp(unsigned mask = 0xffffffff) __OCLUDE_BUILT_IN("_Z10__syncwarpj");
unsigned __activemask() __OCLUDE_BUILT_IN("_Z12__activemaskv");

unsigned __ballot_sync(unsigned mask, int predicate) __OCLUDE_BUILT_IN("_Z13__ballot_syncji");
int __all_sync(unsigned mask, int predicate) __OCLUDE_BUILT_IN("_Z10__all_syncji");
int __any_sync(unsigned mask, int predicate) __OCLUDE_BUILT_IN("_Z10__any_syncji");
int __uni_sync(unsigned mask, int predicate) __OCLUDE_BUILT_IN("_Z10__uni_syncji");
unsigned __ballot(int predicate) __OCLUDE_BUILT_IN("_Z8__balloti");
int __all(int predicate) __OCLUDE_BUILT_IN("_Z5__alli");
int __any(int predicate) __OCLUDE_BUILT_IN("_Z5__anyi");

int __reduce_add_sync(unsigned mask, int value) __OCLUDE_BUILT_IN("_Z17__reduce_add_syncji");
int __reduce_min_sync(unsigned mask, int value) __OCLUDE_BUILT_IN("_Z17__reduce_min_syncji");
int __reduce_max_sync(unsigned mask, int value) __OCLUDE_BUILT_IN("_Z17__reduce_max_syncji");
unsigned __reduce_add_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z17__reduce_add_syncjj");
unsigned __reduce_min_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z17__reduce_min_syncjj");
unsigned __reduce_max_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z17__reduce_max_syncjj");
unsigned __reduce_and_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z17__reduce_and_syncjj");
unsigned __reduce_or_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z16__reduce_or_syncjj");
unsigned __reduce_xor_sync(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z17__reduce_xor_syncjj");

/* Copies `value` into a word of 32 or 64 bits, as a whole if it fits one. */
#define __OCLUDE_WORD_OF(value)                                                                    \
    typename __oclude_word<sizeof value == 8>::type word = 0;                                      \
    __builtin_memcpy(&word, &value, sizeof value < sizeof word ? sizeof value : sizeof word)

template <bool is_long> struct __oclude_word {
    typedef unsigned type;
};
template <> struct __oclude_word<true> {
    typedef unsigned long type;
};

#define __OCLUDE_LIST(...) __VA_ARGS__

/* A shuffle of any trivially copyable type. One of up to 4 bytes, or of 8, is one call. Lanes that
 * nobody reads may pass a variable without a value, which the optimiser must not take amiss. */
#define __OCLUDE_SHUFFLE(name, symbol, mask_parameter, mask_argument)                              \
    unsigned __oclude##name(__OCLUDE_LIST mask_parameter unsigned, int, int)                       \
        __OCLUDE_BUILT_IN(symbol "jii");                                                           \
    unsigned long __oclude##name(__OCLUDE_LIST mask_parameter unsigned long, int, int)             \
        __OCLUDE_BUILT_IN(symbol "mii");                                                           \
    template <class T>                                                                             \
    __OCLUDE_INLINE T name(__OCLUDE_LIST mask_parameter T value __attribute__((maybe_undef)),      \
                           int lane, int width = 32)                                               \
    {                                                                                              \
        if constexpr (sizeof value <= 4 || sizeof value == 8) {                                    \
            __OCLUDE_WORD_OF(value);                                                               \
            word = __oclude##name(__OCLUDE_LIST mask_argument word, lane, width);                  \
            __builtin_memcpy(&value, &word, sizeof value);                                         \
        } else {                                                                                   \
            unsigned words[(sizeof value + 3) / 4] = {};                                           \
            __builtin_memcpy(words, &value, sizeof value);                                         \
            _Pragma("unroll") for (unsigned i = 0; i < (sizeof value + 3) / 4; i++) words[i] =     \
                __oclude##name(__OCLUDE_LIST mask_argument words[i], lane, width);                 \
            __builtin_memcpy(&value, words, sizeof value);                                         \
        }                                                                                          \
        return value;                                                                              \
    }

__OCLUDE_SHUFFLE(__shfl_sync, "_Z11__shfl_syncj", (unsigned mask, ), (mask, ))
__OCLUDE_SHUFFLE(__shfl_up_sync, "_Z14__shfl_up_syncj", (unsigned mask, ), (mask, ))
__OCLUDE_SHUFFLE(__shfl_down_sync, "_Z16__shfl_down_syncj", (unsigned mask, ), (mask, ))
__OCLUDE_SHUFFLE(__shfl_xor_sync, "_Z15__shfl_xor_syncj", (unsigned mask, ), (mask, ))
__OCLUDE_SHUFFLE(__shfl, "_Z6__shfl", (), ())
__OCLUDE_SHUFFLE(__shfl_up, "_Z9__shfl_up", (), ())
__OCLUDE_SHUFFLE(__shfl_down, "_Z11__shfl_down", (), ())
__OCLUDE_SHUFFLE(__shfl_xor, "_Z10__shfl_xor", (), ())

unsigned __oclude_match_any(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z16__match_any_syncjj");
unsigned __oclude_match_any(unsigned, unsigned long) __OCLUDE_BUILT_IN("_Z16__match_any_syncjm");
unsigned __oclude_match_all(unsigned, unsigned) __OCLUDE_BUILT_IN("_Z16__match_all_syncjj");
unsigned __oclude_match_all(unsigned, unsigned long) __OCLUDE_BUILT_IN("_Z16__match_all_syncjm");

template <class T> __OCLUDE_INLINE unsigned __match_any_sync(unsigned mask, T value)
{
    static_assert(sizeof value <= 4 || sizeof value == 8, "a match takes 32 or 64 bits");
    __OCLUDE_WORD_OF(value);
    return __oclude_match_any(mask, word);
}

template <class T> __OCLUDE_INLINE unsigned __match_all_sync(unsigned mask, T value, int *are_equal)
{
    static_assert(sizeof value <= 4 || sizeof value == 8, "a match takes 32 or 64 bits");
    __OCLUDE_WORD_OF(value);
    unsigned lanes = __oclude_match_all(mask, word);
    *are_equal = lanes != 0;
    return lanes;
}

/* Each is a barrier, and so starts with a barrier's flags. */
#define __OCLUDE_BLOCK_VOTE(name, symbol)                                                          \
    int __oclude##name(unsigned, int) __OCLUDE_BUILT_IN(symbol);                                   \
    __OCLUDE_INLINE int name(int predicate)                                                        \
    {                                                                                              \
        return __oclude##name(__OCLUDE_ALL_MEMORY, predicate);                                     \
    }

__OCLUDE_BLOCK_VOTE(__syncthreads_count, "_Z19__syncthreads_countji")
__OCLUDE_BLOCK_VOTE(__syncthreads_and, "_Z17__syncthreads_andji")
__OCLUDE_BLOCK_VOTE(__syncthreads_or, "_Z16__syncthreads_orji")

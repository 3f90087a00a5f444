#include "model/words.h"

const Synonym cuda_vocabulary[] = {
    {"work-item", "thread"},
    {"work-items", "threads"},
    {"work-group", "block"},
    {"work-groups", "blocks"},
    {"group", "block"},
    {"groups", "blocks"},
    {"sub-group", "warp"},
    {"sub-groups", "warps"},
    {"blocks", "basic blocks"},
    {"global ids", "thread indices"},
    {"local size", "block size"},
    {"compute unit", "multiprocessor"},
    {"per unit", "per multiprocessor"},
    {"local", "shared"},
    {"Local", "Shared"},
    /* CUDA calls it local, which would be mistaken for the "local" of JSON results. */
    {"private", "per-thread"},
    {"-l", "--block"},
    {"-g, -l", "--grid, --block"},
    {"-g sets", "--grid sets"},
    {"with --size", "with --shared"},
    {"buffers and images", "buffers"},
    {"buffer or image", "buffer"},
    {"global memory or an image", "global memory"},
    {"a __global const buffer", "a const __restrict__ pointer to global memory"},
    {"barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"},
    {"barrier(CLK_GLOBAL_MEM_FENCE)", "__syncthreads()"},
    {"sub_group_barrier(CLK_LOCAL_MEM_FENCE)", "__syncwarp()"},
    {"sub_group_barrier(CLK_GLOBAL_MEM_FENCE)", "__syncwarp()"},
    {"no barrier that both take part in", "no __syncwarp() with both in its mask"},
    {"no barrier of the work-group", "no __syncthreads()"},
    {"sub-group's barrier", "__syncwarp()"},
    {"a barrier", "a __syncthreads()"},
    {"A barrier", "A __syncthreads()"},
    {"no barrier", "no __syncthreads()"},
    {"this barrier", "this __syncthreads()"},
    {"a fence", "a __threadfence()"},
    {"an atomic function", "an atomic function such as atomicAdd"},
    {"atomic_xchg", "atomicExch"},
    {"__attribute__((aligned(N)))", "__align__(N)"},
    {"use vload and vstore", "use memcpy"},
    {"vload and vstore take any element", "memcpy takes any address"},
    {0},
};

const Synonym cuda_built_ins[] = {
    {"get_local_id", "threadIdx"},    {"get_group_id", "blockIdx"},
    {"get_local_size", "blockDim"},   {"get_num_groups", "gridDim"},
    {"barrier", "__syncthreads"},     {"sub_group_barrier", "__syncwarp"},
    {"mem_fence", "__threadfence"},   {"atomic_work_item_fence", "__threadfence"},
    {"atomic_add", "atomicAdd"},      {"atom_add", "atomicAdd"},
    {"atomic_sub", "atomicSub"},      {"atomic_xchg", "atomicExch"},
    {"atom_xchg", "atomicExch"},      {"atomic_cmpxchg", "atomicCAS"},
    {"atom_cmpxchg", "atomicCAS"},    {"atomic_min", "atomicMin"},
    {"atom_min", "atomicMin"},        {"atomic_max", "atomicMax"},
    {"atom_max", "atomicMax"},        {"atomic_and", "atomicAnd"},
    {"atom_and", "atomicAnd"},        {"atomic_or", "atomicOr"},
    {"atom_or", "atomicOr"},          {"atomic_xor", "atomicXor"},
    {"atom_xor", "atomicXor"},        {"atomic_inc_wrap", "atomicInc"},
    {"atomic_dec_wrap", "atomicDec"}, {0},
};

static bool is_in_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '-';
}

static const Synonym *longest_synonym_at(const Synonym *vocabulary, const char *at)
{
    const Synonym *longest = NULL;
    for (const Synonym *term = vocabulary; term->opencl; term++)
        if (g_str_has_prefix(at, term->opencl) && !is_in_word(at[strlen(term->opencl)]) &&
            (!longest || strlen(term->opencl) > strlen(longest->opencl)))
            longest = term;
    return longest;
}

const char *say(const Language *language, const char *text)
{
    if (!language->vocabulary || !text)
        return text;
    g_autoptr(GString) said = g_string_new(NULL);
    for (const char *at = text; *at;) {
        bool starts_word = at == text || !is_in_word(at[-1]);
        const Synonym *term = starts_word ? longest_synonym_at(language->vocabulary, at) : NULL;
        g_string_append_len(said, term ? term->own : at, term ? -1 : 1);
        at += term ? strlen(term->opencl) : 1;
    }
    return g_intern_string(said->str);
}

const char *say_built_in(const Language *language, const char *name)
{
    for (const Synonym *term = language->built_ins; term && term->opencl; term++)
        if (g_str_equal(term->opencl, name))
            return term->own;
    return name;
}

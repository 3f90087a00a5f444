#include "analysis/known.h"

#include "ir/builtins.h"
#include "ir/conditions.h"
#include "passes.h"

#include <string.h>

static Interval exactly(Wide value)
{
    return (Interval){value, value};
}

static bool interval_of_id(const Kernel *kernel, LLVMValueRef call, Interval *interval)
{
    BuiltinKind kind = builtin_kind(call);
    int64_t dimension = 0;
    if (kind < BUILTIN_GLOBAL_ID || kind > BUILTIN_GROUP_SIZE || LLVMGetNumArgOperands(call) != 1 ||
        !ir_constant(LLVMGetOperand(call, 0), &dimension) || dimension < 0 || dimension > 2)
        return false;
    const Geometry *geometry = &kernel->specialisation->geometry;
    int64_t global = (int64_t)geometry->global[dimension];
    int64_t local = (int64_t)geometry->local[dimension];
    Wide first = kind == BUILTIN_GLOBAL_ID ? geometry->offset[dimension] : 0;
    const char *name = builtin_of(call)->call.name;
    int64_t count = strstr(name, "global")  ? global
                    : strstr(name, "local") ? local
                                            : global / local;
    *interval = kind <= BUILTIN_GROUP_ID ? interval_fit((Interval){first, first + count - 1}, 64)
                                         : exactly(count);
    return true;
}

/* The integer at `offset` in an argument that is passed by value. */
static bool interval_of_bytes(const Kernel *kernel, LLVMValueRef argument, uint64_t offset,
                              unsigned bits, Interval *interval)
{
    for (size_t i = 0; bits % 8 == 0 && i < kernel->signature->n_args; i++) {
        if (LLVMGetParam(kernel->function, i) != argument)
            continue;
        GBytes *bytes = kernel->specialisation->args[i].value;
        size_t size = 0;
        const uint8_t *data = bytes ? g_bytes_get_data(bytes, &size) : NULL;
        if (!data || offset > size || bits / 8 > size - offset)
            return false;
        uint64_t word = 0;
        memcpy(&word, data + offset, bits / 8);
        *interval = exactly((int64_t)(word << (64 - bits)) >> (64 - bits));
        return true;
    }
    return false;
}

static bool interval_of_load(Kernel *kernel, LLVMValueRef load, unsigned bits, Interval *interval)
{
    LLVMValueRef pointer = LLVMGetOperand(load, 0);
    const Object *object = kernel_object(kernel, object_sole(kernel, pointer));
    if (object->arg < 0 || object->changes || condition_of(kernel, load))
        return false;
    if (!object->sized_by_host) {
        g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
        uint64_t offset = 0;
        for (; ir_opcode(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
            offset += ir_gep_terms(kernel->layout, pointer, terms);
        return terms->len == 0 && interval_of_bytes(kernel, pointer, offset, bits, interval);
    }
    const KnownArg *held = &kernel->specialisation->args[object->arg];
    /* A load that its guard skips gives zero. */
    *interval = interval_join((Interval){held->low, held->high}, exactly(0));
    return held->bits == bits && 8 * LLVMGetAlignment(load) >= bits;
}

bool known_interval(Kernel *kernel, LLVMValueRef value, Interval *interval)
{
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    int64_t lane = 0;
    if (LLVMIsAArgument(value))
        return interval_of_bytes(kernel, value, 0, bits, interval);
    if (LLVMIsAExtractElementInst(value) && ir_constant(LLVMGetOperand(value, 1), &lane))
        return interval_of_bytes(kernel, LLVMGetOperand(value, 0), lane * bits / 8, bits, interval);
    if (kernel_is_call(value, "oc_extent")) {
        size_t object = LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0));
        *interval = (Interval){known_extent(kernel, object, false), INT64_MAX};
        return true;
    }
    if (LLVMIsALoadInst(value))
        return interval_of_load(kernel, value, bits, interval);
    return interval_of_id(kernel, value, interval);
}

uint64_t known_extent(const Kernel *kernel, size_t object, bool stretched)
{
    const KnownExtent *extent = &kernel->specialisation->extents[object];
    return stretched ? extent->stretched : extent->now;
}

uint64_t known_group_size(const Kernel *kernel)
{
    return volume(kernel->specialisation->geometry.local);
}

BlockExits *known_exits(const Kernel *kernel, LLVMBasicBlockRef block)
{
    void *number = NULL;
    if (!kernel->specialisation->n_exits ||
        !g_hash_table_lookup_extended(kernel->block_numbers, block, NULL, &number))
        return NULL;
    return &kernel->specialisation->exits[GPOINTER_TO_SIZE(number)];
}

int64_t known_exit_count(const BlockExits *exits, size_t way)
{
    return exits && way < exits->n_ways ? exits->ways[way] : 0;
}

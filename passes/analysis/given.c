#include "analysis/given.h"

#include "ir/builtins.h"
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
    int64_t global = json_at_int(json_object_get(kernel->launch, "global"), dimension);
    int64_t local = json_at_int(json_object_get(kernel->launch, "local"), dimension);
    const char *name = builtin_of(call)->call.name;
    int64_t count = strstr(name, "global")  ? global
                    : strstr(name, "local") ? local
                                            : global / local;
    *interval = kind <= BUILTIN_GROUP_ID ? (Interval){0, count - 1} : exactly(count);
    return true;
}

/* The integer at `offset` in an argument that is passed by value. */
static bool interval_of_bytes(const Kernel *kernel, LLVMValueRef argument, uint64_t offset,
                              unsigned bits, Interval *interval)
{
    for (size_t i = 0; bits % 8 == 0 && i < kernel->signature->n_args; i++) {
        if (LLVMGetParam(kernel->function, i) != argument)
            continue;
        g_autoptr(GBytes) bytes =
            json_blob_value(json_array_get(json_object_get(kernel->launch, "values"), i));
        size_t size = 0;
        const uint8_t *data = g_bytes_get_data(bytes, &size);
        if (offset > size || bits / 8 > size - offset)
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
    if (object->arg < 0 || object->written || g_hash_table_contains(kernel->conditions, load))
        return false;
    if (!object->sized_by_host) {
        g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
        uint64_t offset = 0;
        for (; ir_opcode(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
            offset += ir_gep_terms(kernel->layout, pointer, terms);
        return terms->len == 0 && interval_of_bytes(kernel, pointer, offset, bits, interval);
    }
    const json_t *held = json_array_get(json_object_get(kernel->launch, "contents"), object->arg);
    /* A load that its guard skips gives zero. */
    *interval = interval_join((Interval){json_get_int(held, "low"), json_get_int(held, "high")},
                              exactly(0));
    return json_get_int(held, "bits") == bits && 8 * LLVMGetAlignment(load) >= bits;
}

bool given_interval(Kernel *kernel, LLVMValueRef value, Interval *interval)
{
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    int64_t lane = 0;
    if (LLVMIsAArgument(value))
        return interval_of_bytes(kernel, value, 0, bits, interval);
    if (LLVMIsAExtractElementInst(value) && ir_constant(LLVMGetOperand(value, 1), &lane))
        return interval_of_bytes(kernel, LLVMGetOperand(value, 0), lane * bits / 8, bits, interval);
    if (kernel_is_call(value, "oc_extent")) {
        size_t object = LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0));
        *interval = (Interval){given_extent(kernel, object, false), INT64_MAX};
        return true;
    }
    if (LLVMIsALoadInst(value))
        return interval_of_load(kernel, value, bits, interval);
    return interval_of_id(kernel, value, interval);
}

uint64_t given_extent(const Kernel *kernel, size_t object, bool stretched)
{
    return json_at_int(json_object_get(kernel->launch, stretched ? "stretched" : "extents"),
                       object);
}

uint64_t given_group_size(const Kernel *kernel)
{
    const json_t *local = json_object_get(kernel->launch, "local");
    return json_at_int(local, 0) * json_at_int(local, 1) * json_at_int(local, 2);
}

json_t *given_edges(const Kernel *kernel, LLVMBasicBlockRef block)
{
    void *number = NULL;
    if (!g_hash_table_lookup_extended(kernel->block_numbers, block, NULL, &number))
        return NULL;
    return json_array_get(json_object_get(kernel->launch, "edges"), GPOINTER_TO_SIZE(number));
}

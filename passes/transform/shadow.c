#include "transform/shadow.h"

#include "model/image.h"
#include "passes.h"

struct Shadows {
    Kernel *kernel;
    GHashTable *known;     /* pointer -> Shadow */
    LLVMValueRef *extents; /* per object */
};

Shadows *shadows_new(Kernel *kernel)
{
    Shadows *shadows = g_new0(Shadows, 1);
    shadows->kernel = kernel;
    shadows->known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    shadows->extents = g_new0(LLVMValueRef, kernel->objects->len);
    return shadows;
}

void shadows_free(Shadows *shadows)
{
    g_hash_table_unref(shadows->known);
    g_free(shadows->extents);
    g_free(shadows);
}

static void move_to_entry(Kernel *kernel)
{
    LLVMPositionBuilderBefore(kernel->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function)));
}

static void move_after(Kernel *kernel, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        LLVMPositionBuilderBefore(kernel->builder, LLVMGetNextInstruction(value));
    else
        move_to_entry(kernel);
}

LLVMValueRef shadow_extent(Shadows *shadows, size_t object)
{
    Kernel *kernel = shadows->kernel;
    if (!kernel_object(kernel, object)->sized_by_host)
        return kernel_int(kernel, 64, kernel_object(kernel, object)->size);
    if (!shadows->extents[object]) {
        move_to_entry(kernel);
        shadows->extents[object] = kernel_call(kernel, "oc_extent", kernel_int_type(kernel, 64),
                                               kernel_int(kernel, 32, object));
    }
    return shadows->extents[object];
}

static Shadow shadow_of_object(Shadows *shadows, size_t id)
{
    Kernel *kernel = shadows->kernel;
    LLVMValueRef zero = kernel_int(kernel, 64, 0);
    Shadow shadow = {kernel_int(kernel, 32, id), shadow_extent(shadows, id), zero, zero};
    LLVMValueRef value = kernel_object(kernel, id)->value;
    if (value) {
        move_after(kernel, value);
        shadow.base = LLVMBuildPtrToInt(kernel->builder, value, kernel_int_type(kernel, 64), "");
    }
    return shadow;
}

static Shadow build_choice(Kernel *kernel, LLVMValueRef condition, Shadow chosen, Shadow other)
{
    LLVMBuilderRef builder = kernel->builder;
    return (Shadow){LLVMBuildSelect(builder, condition, chosen.object, other.object, ""),
                    LLVMBuildSelect(builder, condition, chosen.extent, other.extent, ""),
                    LLVMBuildSelect(builder, condition, chosen.base, other.base, ""),
                    LLVMBuildSelect(builder, condition, chosen.offset, other.offset, "")};
}

/* A pointer from memory or from an integer belongs to the nearest object that it could mean. */
static Shadow shadow_of_unknown(Shadows *shadows, LLVMValueRef pointer)
{
    Kernel *kernel = shadows->kernel;
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    move_after(kernel, pointer);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, word, "");
    /* Local and private addresses start at 0 on some devices: only global ones can be near null. */
    LLVMValueRef least = ir_space(pointer) == SPACE_GLOBAL ? address : LLVMConstAllOnes(word);
    LLVMValueRef anchor = kernel_call(kernel, "oc_pin", NULL, address);

    Shadow nearest = shadow_of_object(shadows, NO_OBJECT);
    for (size_t id = 1; id < kernel->objects->len; id++) {
        if (!bits_has(objects_of(kernel, pointer), id))
            continue;
        LLVMValueRef value = kernel_object(kernel, id)->value;
        Shadow candidate = shadow_of(shadows, value);
        LLVMPositionBuilderBefore(builder, anchor);
        LLVMValueRef start = LLVMBuildPointerCast(builder, value, LLVMTypeOf(pointer), "");
        candidate.offset =
            LLVMBuildSub(builder, address, LLVMBuildPtrToInt(builder, start, word, ""), "");
        LLVMValueRef gap = kernel_call(kernel, "oc_gap", word, candidate.object, candidate.offset);
        LLVMValueRef nearer = LLVMBuildICmp(builder, LLVMIntULT, gap, least, "");
        least = LLVMBuildSelect(builder, nearer, gap, least, "");
        nearest = build_choice(kernel, nearer, candidate, nearest);
    }
    LLVMInstructionEraseFromParent(anchor);
    return nearest;
}

static void remember(Shadows *shadows, LLVMValueRef pointer, Shadow shadow)
{
    g_hash_table_insert(shadows->known, pointer, g_memdup2(&shadow, sizeof shadow));
}

static Shadow shadow_of_phi(Shadows *shadows, LLVMValueRef phi)
{
    Kernel *kernel = shadows->kernel;
    size_t sole = object_sole(kernel, phi);
    Shadow shadow = shadow_of_object(shadows, sole);
    LLVMValueRef *parts[] = {&shadow.offset, &shadow.object, &shadow.extent, &shadow.base};
    size_t n_parts = sole == NO_OBJECT ? G_N_ELEMENTS(parts) : 1;
    LLVMPositionBuilderBefore(kernel->builder, phi);
    for (size_t part = 0; part < n_parts; part++)
        *parts[part] = LLVMBuildPhi(kernel->builder, LLVMTypeOf(*parts[part]), "");
    remember(shadows, phi, shadow);

    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Shadow incoming = shadow_of(shadows, LLVMGetIncomingValue(phi, i));
        LLVMValueRef values[] = {incoming.offset, incoming.object, incoming.extent, incoming.base};
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        for (size_t part = 0; part < n_parts; part++)
            LLVMAddIncoming(*parts[part], &values[part], &block, 1);
    }
    return shadow;
}

static LLVMValueRef build_sum(Kernel *kernel, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : LLVMBuildAdd(kernel->builder, a, b, "");
}

static LLVMValueRef build_gep_offset(Kernel *kernel, LLVMValueRef gep, LLVMValueRef offset)
{
    LLVMBuilderRef builder = kernel->builder;
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    int64_t constant = ir_gep_terms(kernel->layout, gep, terms);
    for (size_t i = 0; i < terms->len; i++) {
        const GepTerm *term = &g_array_index(terms, GepTerm, i);
        LLVMValueRef index = LLVMBuildIntCast2(builder, term->index, LLVMTypeOf(offset), true, "");
        offset = build_sum(kernel, offset,
                           LLVMBuildMul(builder, index, kernel_int(kernel, 64, term->stride), ""));
    }
    return build_sum(kernel, offset, kernel_int(kernel, 64, constant));
}

static Shadow build_shadow(Shadows *shadows, LLVMValueRef pointer)
{
    Kernel *kernel = shadows->kernel;
    LLVMOpcode opcode = ir_opcode(pointer);
    if (object_id(kernel, pointer) != NO_OBJECT || LLVMIsNull(pointer) || LLVMIsUndef(pointer))
        return shadow_of_object(shadows, object_id(kernel, pointer));
    if (opcode == LLVMPHI)
        return shadow_of_phi(shadows, pointer);
    if (ir_pointer_source_count(pointer) == 0)
        return shadow_of_unknown(shadows, pointer);

    Shadow shadow = shadow_of(shadows, ir_pointer_source(pointer, 0));
    Shadow other =
        opcode == LLVMSelect ? shadow_of(shadows, ir_pointer_source(pointer, 1)) : shadow;
    move_after(kernel, pointer);
    if (opcode == LLVMGetElementPtr)
        shadow.offset = build_gep_offset(kernel, pointer, shadow.offset);
    if (opcode == LLVMSelect)
        shadow = build_choice(kernel, LLVMGetOperand(pointer, 0), shadow, other);
    return shadow;
}

Shadow shadow_of(Shadows *shadows, LLVMValueRef pointer)
{
    if (!g_hash_table_contains(shadows->known, pointer))
        remember(shadows, pointer, build_shadow(shadows, pointer));
    return *(Shadow *)g_hash_table_lookup(shadows->known, pointer);
}

LLVMValueRef shadow_sampler(Shadows *shadows, LLVMValueRef sampler)
{
    int64_t bits = SAMPLER_ADDRESS_NONE;
    if (sampler && !sampler_constant(sampler, &bits))
        return shadow_extent(shadows, object_id(shadows->kernel, sampler));
    return kernel_int(shadows->kernel, 64, bits);
}

LLVMValueRef shadow_texel(Kernel *kernel, LLVMValueRef coordinates, unsigned axis,
                          LLVMValueRef sampler, LLVMValueRef extent)
{
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    LLVMValueRef at = ir_is_vector(LLVMTypeOf(coordinates))
                          ? LLVMBuildExtractElement(kernel->builder, coordinates,
                                                    kernel_int(kernel, 32, axis), "")
                          : coordinates;
    return ir_is_float(LLVMTypeOf(at)) ? kernel_call(kernel, "oc_texel", word, at, sampler, extent)
                                       : LLVMBuildSExt(kernel->builder, at, word, "");
}

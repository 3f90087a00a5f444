#include "transform/provenance.h"

#include "model/image.h"
#include "passes.h"

struct Provenances {
    Kernel *kernel;
    GHashTable *known;     /* pointer -> Provenance */
    LLVMValueRef *extents; /* per object */
    LLVMValueRef start;    /* the first instruction after the allocas */
};

Provenances *provenances_new(Kernel *kernel)
{
    Provenances *provenances = g_new0(Provenances, 1);
    provenances->kernel = kernel;
    provenances->known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    provenances->extents = g_new0(LLVMValueRef, kernel->objects->len);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(kernel->function);
    provenances->start = LLVMGetFirstInstruction(entry);
    FOR_INSTRUCTIONS (instruction, entry)
        if (LLVMIsAAllocaInst(instruction))
            provenances->start = LLVMGetNextInstruction(instruction);
    return provenances;
}

void provenances_free(Provenances *provenances)
{
    g_hash_table_unref(provenances->known);
    g_free(provenances->extents);
    g_free(provenances);
}

static void move_to_entry(Kernel *kernel)
{
    LLVMPositionBuilderBefore(kernel->builder,
                              LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function)));
}

/* A constant address may be compared with that of a private variable. */
static void move_after(const Provenances *provenances, LLVMValueRef value)
{
    Kernel *kernel = provenances->kernel;
    if (LLVMIsAInstruction(value))
        LLVMPositionBuilderBefore(kernel->builder, LLVMGetNextInstruction(value));
    else if (LLVMIsAConstant(value))
        LLVMPositionBuilderBefore(kernel->builder, provenances->start);
    else
        move_to_entry(kernel);
}

LLVMValueRef provenance_extent(Provenances *provenances, size_t object)
{
    Kernel *kernel = provenances->kernel;
    if (!kernel_object(kernel, object)->sized_by_host)
        return kernel_int(kernel, 64, kernel_object(kernel, object)->size);
    if (!provenances->extents[object]) {
        move_to_entry(kernel);
        provenances->extents[object] = kernel_call(kernel, "oc_extent", kernel_int_type(kernel, 64),
                                                   kernel_int(kernel, 32, object));
    }
    return provenances->extents[object];
}

static Provenance provenance_of_object(Provenances *provenances, size_t id)
{
    Kernel *kernel = provenances->kernel;
    LLVMValueRef zero = kernel_int(kernel, 64, 0);
    Provenance provenance = {kernel_int(kernel, 32, id), provenance_extent(provenances, id), zero,
                             zero};
    LLVMValueRef value = kernel_object(kernel, id)->value;
    if (value) {
        move_after(provenances, value);
        provenance.base =
            LLVMBuildPtrToInt(kernel->builder, value, kernel_int_type(kernel, 64), "");
    }
    return provenance;
}

static Provenance build_choice(Kernel *kernel, LLVMValueRef condition, Provenance chosen,
                               Provenance other)
{
    LLVMBuilderRef builder = kernel->builder;
    return (Provenance){LLVMBuildSelect(builder, condition, chosen.object, other.object, ""),
                        LLVMBuildSelect(builder, condition, chosen.extent, other.extent, ""),
                        LLVMBuildSelect(builder, condition, chosen.base, other.base, ""),
                        LLVMBuildSelect(builder, condition, chosen.offset, other.offset, "")};
}

static bool overlaps_earlier(const Kernel *kernel, const Bits *objects, size_t id)
{
    for (size_t other = 1; other < id; other++)
        if (bits_has(objects, other) && objects_share_buffer(kernel, id, other))
            return true;
    return false;
}

/* Of two objects that are equally near, the one that starts first has the larger offset. */
static LLVMValueRef build_wins_tie(Kernel *kernel, LLVMValueRef gap, LLVMValueRef least,
                                   Provenance candidate, Provenance nearest)
{
    LLVMBuilderRef builder = kernel->builder;
    LLVMValueRef is_tie = LLVMBuildICmp(builder, LLVMIntEQ, gap, least, "");
    return LLVMBuildAnd(builder, is_tie,
                        LLVMBuildICmp(builder, LLVMIntSGT, candidate.offset, nearest.offset, ""),
                        "");
}

/* A pointer from memory or from an integer belongs to the nearest object that it could mean. Inside
 * two that overlap it belongs to the one that starts first, from which it may also go backwards. */
static Provenance provenance_of_unknown(Provenances *provenances, LLVMValueRef pointer)
{
    Kernel *kernel = provenances->kernel;
    LLVMBuilderRef builder = kernel->builder;
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    move_after(provenances, pointer);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, pointer, word, "");
    /* Local and private addresses start at 0 on some devices: only global ones can be near null. */
    LLVMValueRef least = ir_space(pointer) == SPACE_GLOBAL ? address : LLVMConstAllOnes(word);
    LLVMValueRef anchor = kernel_call(kernel, "oc_pin", NULL, address);

    Provenance nearest = provenance_of_object(provenances, NO_OBJECT);
    for (size_t id = 1; id < kernel->objects->len; id++) {
        if (!bits_has(objects_of(kernel, pointer), id))
            continue;
        LLVMValueRef value = kernel_object(kernel, id)->value;
        Provenance candidate = provenance_of(provenances, value);
        LLVMPositionBuilderBefore(builder, anchor);
        LLVMValueRef start = LLVMBuildPointerCast(builder, value, LLVMTypeOf(pointer), "");
        candidate.offset =
            LLVMBuildSub(builder, address, LLVMBuildPtrToInt(builder, start, word, ""), "");
        LLVMValueRef gap = kernel_call(kernel, "oc_gap", word, candidate.object, candidate.offset);
        LLVMValueRef nearer = LLVMBuildICmp(builder, LLVMIntULT, gap, least, "");
        if (overlaps_earlier(kernel, objects_of(kernel, pointer), id))
            nearer = LLVMBuildOr(builder, nearer,
                                 build_wins_tie(kernel, gap, least, candidate, nearest), "");
        least = LLVMBuildSelect(builder, nearer, gap, least, "");
        nearest = build_choice(kernel, nearer, candidate, nearest);
    }
    LLVMInstructionEraseFromParent(anchor);
    return nearest;
}

static void remember(Provenances *provenances, LLVMValueRef pointer, Provenance provenance)
{
    g_hash_table_insert(provenances->known, pointer, g_memdup2(&provenance, sizeof provenance));
}

static Provenance provenance_of_phi(Provenances *provenances, LLVMValueRef phi)
{
    Kernel *kernel = provenances->kernel;
    size_t sole = object_sole(kernel, phi);
    Provenance provenance = provenance_of_object(provenances, sole);
    LLVMValueRef *parts[] = {&provenance.offset, &provenance.object, &provenance.extent,
                             &provenance.base};
    size_t n_parts = sole == NO_OBJECT ? G_N_ELEMENTS(parts) : 1;
    LLVMPositionBuilderBefore(kernel->builder, phi);
    for (size_t part = 0; part < n_parts; part++)
        *parts[part] = LLVMBuildPhi(kernel->builder, LLVMTypeOf(*parts[part]), "");
    remember(provenances, phi, provenance);

    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        Provenance incoming = provenance_of(provenances, LLVMGetIncomingValue(phi, i));
        LLVMValueRef values[] = {incoming.offset, incoming.object, incoming.extent, incoming.base};
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        for (size_t part = 0; part < n_parts; part++)
            LLVMAddIncoming(*parts[part], &values[part], &block, 1);
    }
    return provenance;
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

static Provenance build_provenance(Provenances *provenances, LLVMValueRef pointer)
{
    Kernel *kernel = provenances->kernel;
    LLVMOpcode opcode = ir_opcode(pointer);
    if (object_id(kernel, pointer) != NO_OBJECT || LLVMIsNull(pointer) || LLVMIsUndef(pointer))
        return provenance_of_object(provenances, object_id(kernel, pointer));
    if (opcode == LLVMPHI)
        return provenance_of_phi(provenances, pointer);
    if (ir_pointer_source_count(pointer) == 0)
        return provenance_of_unknown(provenances, pointer);

    Provenance provenance = provenance_of(provenances, ir_pointer_source(pointer, 0));
    Provenance other = opcode == LLVMSelect
                           ? provenance_of(provenances, ir_pointer_source(pointer, 1))
                           : provenance;
    move_after(provenances, pointer);
    if (opcode == LLVMGetElementPtr)
        provenance.offset = build_gep_offset(kernel, pointer, provenance.offset);
    if (opcode == LLVMSelect)
        provenance = build_choice(kernel, LLVMGetOperand(pointer, 0), provenance, other);
    return provenance;
}

Provenance provenance_of(Provenances *provenances, LLVMValueRef pointer)
{
    if (!g_hash_table_contains(provenances->known, pointer))
        remember(provenances, pointer, build_provenance(provenances, pointer));
    return *(Provenance *)g_hash_table_lookup(provenances->known, pointer);
}

LLVMValueRef provenance_sampler(Provenances *provenances, LLVMValueRef sampler)
{
    int64_t bits = SAMPLER_ADDRESS_NONE;
    if (sampler && !sampler_constant(sampler, &bits))
        return provenance_extent(provenances, object_id(provenances->kernel, sampler));
    return kernel_int(provenances->kernel, 64, bits);
}

LLVMValueRef provenance_texel(Kernel *kernel, LLVMValueRef coordinates, unsigned axis,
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

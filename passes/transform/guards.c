/* Guards: an access outside its object, a misaligned one or a division by zero is skipped, and
 * recorded for the host. */
#include "analysis/alignment.h"
#include "analysis/proofs.h"
#include "ir/conditions.h"
#include "model/image.h"
#include "passes.h"
#include "transform/provenance.h"

typedef struct {
    Kernel *kernel;
    Provenances *provenances;
    GHashTable *alignments;
    const Proofs *proofs;
    bool has_loose_pointers; /* some access goes through a pointer from memory or an integer */
} Guards;

static LLVMValueRef build_check(Kernel *kernel, LLVMValueRef site, Provenance provenance,
                                LLVMValueRef bytes)
{
    kernel->counts_misses = kernel->specialisation;
    return kernel_call(kernel, "oc_check", kernel_int_type(kernel, 1), site, provenance.object,
                       provenance.offset, bytes, provenance.extent);
}

static LLVMValueRef build_expect(Kernel *kernel, LLVMValueRef site, LLVMValueRef holds,
                                 LLVMValueRef object, LLVMValueRef offset)
{
    kernel->counts_misses = kernel->specialisation;
    return kernel_call(kernel, "oc_expect", kernel_int_type(kernel, 1), site, holds, object,
                       offset);
}

static LLVMValueRef build_span(Kernel *kernel, const Access *access)
{
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    LLVMValueRef size = kernel_int(kernel, 64, access->size);
    if (!access->count)
        return size;
    LLVMValueRef count = LLVMBuildZExtOrBitCast(kernel->builder, access->count, word, "");
    if (access->size == 1 && !access->stride)
        return count;
    return kernel_call(kernel, "oc_span", word, count,
                       access->stride ? access->stride : kernel_int(kernel, 64, 1), size);
}

static bool fits_for_certain(Provenance provenance, LLVMValueRef bytes)
{
    int64_t offset = 0;
    int64_t size = 0;
    int64_t extent = 0;
    return ir_constant(provenance.offset, &offset) && ir_constant(bytes, &size) &&
           ir_constant(provenance.extent, &extent) && offset >= 0 && size >= 0 &&
           size <= extent - offset;
}

/* The access goes to the very address that was checked, even after a jump out of a loop. */
static LLVMValueRef build_checked_pointer(Kernel *kernel, LLVMValueRef pointer,
                                          Provenance provenance)
{
    const Object *sole = kernel_object(kernel, object_sole(kernel, pointer));
    LLVMValueRef base =
        sole->value && sole->space == ir_space(pointer)
            ? sole->value
            : LLVMBuildIntToPtr(kernel->builder, provenance.base, LLVMTypeOf(pointer), "");
    return LLVMBuildGEP2(kernel->builder, kernel_int_type(kernel, 8), base, &provenance.offset, 1,
                         "");
}

static Provenance provenance_for_access(Guards *guards, LLVMValueRef pointer)
{
    Provenance provenance = provenance_of(guards->provenances, pointer);
    size_t sole = object_sole(guards->kernel, pointer);
    if (sole != NO_OBJECT) {
        provenance.object = kernel_int(guards->kernel, 32, sole);
        provenance.extent = provenance_extent(guards->provenances, sole);
    }
    return provenance;
}

static void guard_access(Guards *guards, LLVMValueRef instruction, const Access *access,
                         GPtrArray *checks)
{
    if (proofs_repeat(guards->proofs, instruction, access->pointer) &&
        proofs_repeat(guards->proofs, instruction, access->count) &&
        proofs_repeat(guards->proofs, instruction, access->stride))
        return;
    Kernel *kernel = guards->kernel;
    LLVMBuilderRef builder = kernel->builder;
    Provenance provenance = provenance_for_access(guards, access->pointer);
    Place place = ir_place(instruction);
    LLVMPositionBuilderBefore(builder, instruction);

    LLVMValueRef bytes = build_span(kernel, access);
    if (!fits_for_certain(provenance, bytes) &&
        !proofs_fit(guards->proofs, instruction, provenance, bytes, access->pointer)) {
        SiteKind kind = access->writes ? SITE_WRITE : SITE_READ;
        g_ptr_array_add(checks,
                        build_check(kernel, kernel_add_site(kernel, kind, place, access->pointer),
                                    provenance, bytes));
    }
    if (!alignment_holds(guards->alignments, provenance.offset, access->alignment)) {
        LLVMValueRef low = LLVMBuildAnd(builder, provenance.offset,
                                        kernel_int(kernel, 64, access->alignment - 1), "");
        LLVMValueRef site = kernel_add_site(kernel, SITE_ALIGNMENT, place, access->pointer);
        g_ptr_array_add(checks, build_expect(kernel, site, LLVMBuildIsNull(builder, low, ""),
                                             provenance.object, provenance.offset));
    }
    if (!kernel->specialisation)
        LLVMSetOperand(instruction, access->operand,
                       build_checked_pointer(kernel, access->pointer, provenance));
}

static void guard_accesses(Guards *guards, LLVMValueRef instruction)
{
    Kernel *kernel = guards->kernel;
    g_autoptr(GPtrArray) checks = g_ptr_array_new();
    Accesses accesses = accesses_of(kernel->layout, instruction);
    for (unsigned i = 0; i < accesses.count; i++)
        guard_access(guards, instruction, &accesses.at[i], checks);
    for (size_t i = 0; i < checks->len; i++)
        condition_add(kernel, checks->pdata[i], condition_of(kernel, instruction));
    for (size_t i = 0; i < checks->len; i++)
        condition_add(kernel, instruction, checks->pdata[i]);
}

static void guard_image(Guards *guards, LLVMValueRef call, const ImageAccess *access)
{
    Kernel *kernel = guards->kernel;
    LLVMBuilderRef builder = kernel->builder;
    size_t first = object_id(kernel, access->image);
    const ImageShape *shape = kernel->signature->args[kernel_object(kernel, first)->arg].image;
    LLVMValueRef sampler = provenance_sampler(guards->provenances, access->sampler);
    LLVMPositionBuilderBefore(builder, call);
    LLVMValueRef unclamped = LLVMBuildIsNull(
        builder, LLVMBuildAnd(builder, sampler, kernel_int(kernel, 64, SAMPLER_ADDRESS_MASK), ""),
        "");
    if (LLVMIsNull(unclamped))
        return;

    /* A sampler always clamps the layer. */
    for (unsigned axis = 0; axis < shape->axes - (shape->layered && access->sampler); axis++) {
        Provenance provenance = {.object = kernel_int(kernel, 32, first + axis),
                                 .extent = provenance_extent(guards->provenances, first + axis)};
        LLVMPositionBuilderBefore(builder, call);
        provenance.offset =
            provenance_texel(kernel, access->coordinates, axis, sampler, provenance.extent);
        LLVMValueRef site = kernel_add_site(kernel, access->writes ? SITE_WRITE : SITE_READ,
                                            ir_place(call), access->coordinates);
        LLVMValueRef inside = build_check(kernel, site, provenance, kernel_int(kernel, 64, 1));
        if (!LLVMIsAConstant(unclamped)) {
            condition_add(kernel, inside, unclamped);
            LLVMPositionBuilderBefore(builder, call);
            inside = LLVMBuildOr(builder, inside, LLVMBuildNot(builder, unclamped, ""), "");
        }
        condition_add(kernel, call, inside);
    }
}

/* OpenCL's select() computes both of its sides, and keeps one. NULL unless that is all that becomes
 * of the value. */
static LLVMValueRef select_of(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    LLVMValueRef call = use && !LLVMGetNextUse(use) ? LLVMIsACallInst(LLVMGetUser(use)) : NULL;
    return call && g_strcmp0(builtin_of(call)->call.name, "select") == 0 &&
                   LLVMGetOperand(call, 2) != value
               ? call
               : NULL;
}

static LLVMValueRef build_is_dropped(Kernel *kernel, LLVMValueRef select, LLVMValueRef side)
{
    LLVMValueRef chooser = LLVMGetOperand(select, 2);
    LLVMTypeRef type = LLVMTypeOf(chooser);
    LLVMValueRef takes_second =
        LLVMBuildICmp(kernel->builder, ir_is_vector(type) ? LLVMIntSLT : LLVMIntNE, chooser,
                      LLVMConstNull(type), "");
    return LLVMGetOperand(select, 0) == side ? takes_second
                                             : LLVMBuildNot(kernel->builder, takes_second, "");
}

static LLVMValueRef build_all_lanes(Kernel *kernel, LLVMValueRef truths)
{
    if (!ir_is_vector(LLVMTypeOf(truths)))
        return truths;
    LLVMValueRef all = kernel_int(kernel, 1, 1);
    for (unsigned lane = 0; lane < ir_lanes(LLVMTypeOf(truths)); lane++)
        all = LLVMBuildAnd(
            kernel->builder, all,
            LLVMBuildExtractElement(kernel->builder, truths, kernel_int(kernel, 32, lane), ""), "");
    return all;
}

static void guard_division(Guards *guards, LLVMValueRef division)
{
    Kernel *kernel = guards->kernel;
    LLVMBuilderRef builder = kernel->builder;
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    if (proofs_nonzero(guards->proofs, division, divisor))
        return;
    LLVMPositionBuilderBefore(builder, division);
    LLVMValueRef is_harmless = LLVMBuildIsNotNull(builder, divisor, "");
    LLVMValueRef select = LLVMIsAConstant(divisor) ? NULL : select_of(division);
    if (select) {
        LLVMValueRef one =
            LLVMBuildZExt(builder, LLVMBuildNot(builder, is_harmless, ""), LLVMTypeOf(divisor), "");
        LLVMSetOperand(division, 1, LLVMBuildOr(builder, divisor, one, ""));
        LLVMPositionBuilderBefore(builder, select);
        is_harmless =
            LLVMBuildOr(builder, is_harmless, build_is_dropped(kernel, select, division), "");
    }
    is_harmless = build_all_lanes(kernel, is_harmless);
    if (is_harmless == kernel_int(kernel, 1, 1))
        return;
    LLVMValueRef site = kernel_add_site(kernel, SITE_DIVISION, ir_place(division), divisor);
    LLVMValueRef holds = build_expect(kernel, site, is_harmless, kernel_int(kernel, 32, NO_OBJECT),
                                      kernel_int(kernel, 64, 0));
    if (!select)
        condition_add(kernel, division, holds);
}

/* What decides the branch that leads to the instruction, or NULL. */
static LLVMValueRef deciding_condition(LLVMValueRef instruction)
{
    LLVMUseRef edge = LLVMGetFirstUse(LLVMBasicBlockAsValue(LLVMGetInstructionParent(instruction)));
    return edge && ir_is_conditional(LLVMGetUser(edge)) ? LLVMGetCondition(LLVMGetUser(edge))
                                                        : NULL;
}

static bool follows_trap(LLVMValueRef instruction)
{
    while (instruction && builtin_kind(instruction) != BUILTIN_TRAP)
        instruction = LLVMGetPreviousInstruction(instruction);
    return instruction;
}

static void guard_dead_end(Kernel *kernel, LLVMValueRef instruction)
{
    bool is_trap = builtin_kind(instruction) == BUILTIN_TRAP;
    if (!is_trap && follows_trap(instruction))
        return;
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    build_expect(
        kernel,
        kernel_add_site(kernel, is_trap ? SITE_TRAP : SITE_UNREACHABLE, ir_place(instruction),
                        is_trap ? deciding_condition(instruction) : NULL),
        kernel_int(kernel, 1, 0), kernel_int(kernel, 32, NO_OBJECT), kernel_int(kernel, 64, 0));
}

/* Once in memory, a pointer past the end of a short buffer could pass for one into the next. */
static void guard_escape(Guards *guards, LLVMValueRef instruction)
{
    Kernel *kernel = guards->kernel;
    LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
    if (!guards->has_loose_pointers || !ir_is_pointer(pointer))
        return;
    Provenance provenance = provenance_for_access(guards, pointer);
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    if (!LLVMIsAConstant(provenance.extent))
        build_check(kernel, kernel_add_site(kernel, SITE_ESCAPE, ir_place(instruction), NULL),
                    provenance, kernel_int(kernel, 64, 0));
}

static void watch_local_load(Kernel *kernel, LLVMValueRef load)
{
    LLVMBuilderRef builder = kernel->builder;
    unsigned bits = LLVMSizeOfTypeInBits(kernel->layout, ir_scalar(LLVMTypeOf(load)));
    if (ir_space(LLVMGetOperand(load, 0)) != SPACE_LOCAL || ir_is_pointer(load) ||
        (bits != 32 && bits != 64))
        return;
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(load));
    LLVMValueRef value = load;
    if (ir_is_vector(LLVMTypeOf(load)))
        value = LLVMBuildExtractElement(builder, load, kernel_int(kernel, 32, 0), "");
    kernel_call(kernel, "oc_watch", NULL,
                LLVMBuildBitCast(builder, value, kernel_int_type(kernel, bits), ""));
}

/* Local memory starts with a pattern: runs repeat, and a read of what nobody wrote shows. */
static void mark_local_memory(Kernel *kernel)
{
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(kernel->function));
    LLVMPositionBuilderBefore(kernel->builder, start);
    bool marked = false;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        Object *object = kernel_object(kernel, id);
        if (object->space != SPACE_LOCAL || !object->read)
            continue;
        object->alignment = MAX(object->alignment, sizeof(uint32_t));
        kernel_call(kernel, "oc_mark_unwritten", NULL, object->value, kernel_int(kernel, 32, id));
        marked = true;
    }
    if (marked)
        kernel_build_barrier(kernel);
}

static void guard_instruction(Guards *guards, LLVMValueRef instruction)
{
    Kernel *kernel = guards->kernel;
    LLVMOpcode opcode = ir_opcode(instruction);
    ImageAccess pixel;
    if (opcode == LLVMStore || opcode == LLVMPtrToInt)
        guard_escape(guards, instruction);
    guard_accesses(guards, instruction);
    if (opcode == LLVMLoad && !kernel->specialisation)
        watch_local_load(kernel, instruction);
    else if (ir_is_division(opcode))
        guard_division(guards, instruction);
    else if (opcode == LLVMUnreachable || builtin_kind(instruction) == BUILTIN_TRAP)
        guard_dead_end(kernel, instruction);
    else if (image_access_of(instruction, &pixel))
        guard_image(guards, instruction, &pixel);
}

void guards_insert(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(Provenances) provenances = provenances_new(kernel);
    Guards guards = {.kernel = kernel, .provenances = provenances};

    /* All offsets must exist before their alignment is analysed. */
    for (size_t i = 0; i < instructions->len; i++) {
        Accesses accesses = accesses_of(kernel->layout, instructions->pdata[i]);
        for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
            provenance_of(provenances, access->pointer);
            guards.has_loose_pointers |= bits_has(objects_of(kernel, access->pointer), NO_OBJECT);
        }
    }
    g_autoptr(GHashTable) alignments = alignment_analyse(kernel->function);
    g_autoptr(Proofs) proofs = proofs_new(kernel);
    guards.alignments = alignments;
    guards.proofs = proofs;
    for (size_t i = 0; i < instructions->len; i++)
        guard_instruction(&guards, instructions->pdata[i]);
    if (!kernel->specialisation || kernel->specialisation->reads_unwritten_local)
        mark_local_memory(kernel);
}

/* Faults that stay inside their object, and so pass the guards: an index that leaves its own array
 * or vector, and a cast that needs more alignment than its variable was declared with. They are
 * recorded, and the access goes ahead. Only unoptimised code still says what the source did. */
#include "ir/conditions.h"
#include "passes.h"
#include "transform/provenance.h"

static void build_expectation(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef site,
                              LLVMValueRef holds, LLVMValueRef object, LLVMValueRef number)
{
    LLVMValueRef check =
        kernel_call(kernel, "oc_expect", kernel_int_type(kernel, 1), site, holds, object, number);
    condition_share(kernel, instruction, check);
}

static void check_index(Kernel *kernel, LLVMValueRef instruction, SiteKind kind, LLVMValueRef index,
                        uint64_t length, LLVMValueRef object)
{
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    LLVMValueRef wide =
        LLVMBuildIntCast2(kernel->builder, index, kernel_int_type(kernel, 64), true, "");
    LLVMValueRef holds =
        LLVMBuildICmp(kernel->builder, LLVMIntULT, wide, kernel_int(kernel, 64, length), "");
    if (holds == kernel_int(kernel, 1, 1))
        return;
    LLVMValueRef site = kernel_add_site(kernel, kind, ir_place(instruction), index);
    list_last(kernel->facts, sites)->length = length;
    build_expectation(kernel, instruction, site, holds, object, wide);
}

static LLVMTypeRef type_of_variable(LLVMValueRef variable)
{
    return LLVMIsAAllocaInst(variable) ? LLVMGetAllocatedType(variable)
                                       : LLVMGlobalGetValueType(variable);
}

static void check_gep(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef gep,
                      LLVMValueRef object)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    /* The guards see to the outermost array of a variable. */
    LLVMValueRef base = LLVMGetOperand(gep, 0);
    bool is_whole =
        (LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base)) && type_of_variable(base) == type;
    for (int i = 2; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            type = LLVMStructGetTypeAtIndex(type, LLVMConstIntGetZExtValue(index));
            continue;
        }
        /* An array of one element, or none, is the old way to end a struct in any number. */
        uint64_t length = ir_is_vector(type) ? ir_lanes(type) : LLVMGetArrayLength(type);
        if (length > 1 && !(is_whole && i == 2))
            check_index(kernel, instruction, ir_is_vector(type) ? SITE_LANE : SITE_SUBSCRIPT, index,
                        length, object);
        type = LLVMGetElementType(type);
    }
}

/* Arithmetic on a pointer, which moves by the first index, forgets the array that it came from. */
static void check_subscripts(Kernel *kernel, LLVMValueRef instruction, LLVMValueRef pointer,
                             LLVMValueRef object)
{
    for (; LLVMIsAGetElementPtrInst(pointer); pointer = LLVMGetOperand(pointer, 0)) {
        check_gep(kernel, instruction, pointer, object);
        if (LLVMGetNumOperands(pointer) < 3 || !LLVMIsNull(LLVMGetOperand(pointer, 1)))
            return;
    }
}

/* clang gives an access through a cast array only the array's alignment, where a driver may assume
 * the type's. A struct may be packed, so there clang's word stands. */
static unsigned needed_alignment(const Kernel *kernel, LLVMValueRef instruction,
                                 const Access *access, LLVMValueRef variable)
{
    LLVMTypeRef element = type_of_variable(variable);
    while (LLVMGetTypeKind(element) == LLVMArrayTypeKind)
        element = LLVMGetElementType(element);
    LLVMTypeRef type =
        LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
    /* SROA makes such accesses of copies, and variables that it has cut up have any alignment. */
    bool is_the_users = !LLVMIsACallInst(instruction) &&
                        !strstr(ir_name(instruction), "copyload") &&
                        !strstr(ir_name(variable), ".sroa.");
    return is_the_users && ir_is_number(element) && ir_is_number(type)
               ? MAX(access->alignment, LLVMABIAlignmentOfType(kernel->layout, type))
               : access->alignment;
}

static void check_alignment(Kernel *kernel, LLVMValueRef instruction, const Access *access,
                            Provenance place)
{
    const Object *object = kernel_object(kernel, object_sole(kernel, access->pointer));
    if (!object->value || object->arg >= 0)
        return;
    unsigned needed = needed_alignment(kernel, instruction, access, object->value);
    bool is_too_wide = needed > LLVMGetAlignment(object->value);
    if (!is_too_wide && needed == access->alignment)
        return;
    LLVMPositionBuilderBefore(kernel->builder, instruction);
    LLVMValueRef holds = is_too_wide
                             ? kernel_int(kernel, 1, 0)
                             : LLVMBuildIsNull(kernel->builder,
                                               LLVMBuildAnd(kernel->builder, place.offset,
                                                            kernel_int(kernel, 64, needed - 1), ""),
                                               "");
    LLVMValueRef site = kernel_add_site(kernel, is_too_wide ? SITE_WIDE_CAST : SITE_ALIGNMENT,
                                        ir_place(instruction), NULL);
    build_expectation(kernel, instruction, site, holds, place.object, place.offset);
}

void strict_insert(Kernel *kernel)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(kernel->function);
    g_autoptr(Provenances) provenances = provenances_new(kernel);
    for (size_t i = 0; i < instructions->len; i++) {
        LLVMValueRef instruction = instructions->pdata[i];
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
            Provenance place = provenance_of(provenances, access->pointer);
            /* A copy of nothing may start at the end of an array. */
            if (!access->count || LLVMIsAConstantInt(access->count))
                check_subscripts(kernel, instruction, access->pointer, place.object);
            check_alignment(kernel, instruction, access, place);
        }
        if (LLVMIsAExtractElementInst(instruction) || LLVMIsAInsertElementInst(instruction))
            check_index(kernel, instruction, SITE_LANE,
                        LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1),
                        ir_lanes(LLVMTypeOf(LLVMGetOperand(instruction, 0))),
                        kernel_int(kernel, 32, NO_OBJECT));
    }
}

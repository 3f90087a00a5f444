/* Which memory each pointer can point into. A pointer that comes out of memory or an integer may
 * point into any object whose address went there. */
#include "passes.h"

size_t object_id(const Kernel *kernel, LLVMValueRef value)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(kernel->object_ids, value));
}

static void add_object(Kernel *kernel, Object object)
{
    if (!g_hash_table_contains(kernel->object_ids, object.value))
        g_hash_table_insert(kernel->object_ids, object.value,
                            GSIZE_TO_POINTER(kernel->objects->len));
    g_array_append_val(kernel->objects, object);
}

static void add_arguments(Kernel *kernel)
{
    for (unsigned i = 0; i < kernel->signature->n_args; i++) {
        const Arg *arg = &kernel->signature->args[i];
        Object object = {
            .value = LLVMGetParam(kernel->function, i), .space = arg->space, .arg = (int)i};
        LLVMTypeRef by_value = ir_byval_type(kernel->function, i, &object.alignment);
        object.sized_by_host = !by_value;
        if (by_value)
            object.size = LLVMABISizeOfType(kernel->layout, by_value);
        unsigned count = arg->image ? arg->image->axes : by_value || arg->kind != ARG_VALUE;
        for (unsigned axis = 0; axis < count; axis++)
            add_object(kernel, object);
    }
}

static void add_variable(Kernel *kernel, LLVMValueRef variable, LLVMTypeRef type, uint64_t count)
{
    add_object(kernel, (Object){.value = variable,
                                .space = ir_space(variable),
                                .arg = -1,
                                .size = count * LLVMABISizeOfType(kernel->layout, type),
                                .alignment = MAX(LLVMGetAlignment(variable), 1)});
}

static void add_variables(Kernel *kernel)
{
    for (LLVMValueRef g = LLVMGetFirstGlobal(kernel->module); g; g = LLVMGetNextGlobal(g))
        if (!g_str_has_prefix(ir_name(g), "llvm."))
            add_variable(kernel, g, LLVMGlobalGetValueType(g), 1);
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        int64_t count = 0;
        if (LLVMIsAAllocaInst(instruction) && ir_constant(LLVMGetOperand(instruction, 0), &count))
            add_variable(kernel, instruction, LLVMGetAllocatedType(instruction), count);
    }
}

/* NO_OBJECT stands for a null pointer, and joins the escaped objects for an unknown one. */
static void collect(const Kernel *kernel, LLVMValueRef pointer, Bits *objects, GHashTable *seen)
{
    if (LLVMIsUndef(pointer) || !g_hash_table_add(seen, pointer))
        return;
    unsigned n_sources = ir_pointer_source_count(pointer);
    for (unsigned i = 0; i < n_sources; i++)
        collect(kernel, ir_pointer_source(pointer, i), objects, seen);
    if (n_sources > 0)
        return;

    bits_add(objects, object_id(kernel, pointer));
    if (object_id(kernel, pointer) != NO_OBJECT || LLVMIsNull(pointer))
        return;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        const Object *object = kernel_object(kernel, id);
        if (object->escapes &&
            (ir_space(pointer) == SPACE_GENERIC || ir_space(pointer) == object->space))
            bits_add(objects, id);
    }
}

const Bits *objects_of(Kernel *kernel, LLVMValueRef pointer)
{
    while (ir_opcode(pointer) == LLVMGetElementPtr)
        pointer = LLVMGetOperand(pointer, 0);
    Bits *objects = g_hash_table_lookup(kernel->origins, pointer);
    if (!objects) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        objects = g_new0(Bits, bits_words(kernel->objects->len));
        collect(kernel, pointer, objects, seen);
        g_hash_table_insert(kernel->origins, pointer, objects);
    }
    return objects;
}

size_t object_sole(Kernel *kernel, LLVMValueRef pointer)
{
    const Bits *objects = objects_of(kernel, pointer);
    size_t count = 0;
    size_t last = NO_OBJECT;
    for (size_t word = 0; word < bits_words(kernel->objects->len); word++) {
        count += __builtin_popcountll(objects[word]);
        if (objects[word])
            last = 64 * word + __builtin_ctzll(objects[word]);
    }
    return count == 1 ? last : NO_OBJECT;
}

bool object_may_share(Kernel *kernel, LLVMValueRef pointer, size_t object)
{
    const Bits *objects = objects_of(kernel, pointer);
    int arg = kernel_object(kernel, object)->arg;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        const Object *other = kernel_object(kernel, id);
        bool is_shared = id == object ||
                         (arg >= 0 && other->arg >= 0 &&
                          plan_buffer(kernel->plan, arg) == plan_buffer(kernel->plan, other->arg));
        if (is_shared && bits_has(objects, id) && other->space == ir_space(pointer))
            return true;
    }
    return false;
}

static void mark_escaping(Kernel *kernel, LLVMValueRef pointer)
{
    const Bits *objects = objects_of(kernel, pointer);
    for (size_t id = 1; id < kernel->objects->len; id++)
        kernel_object(kernel, id)->escapes |= bits_has(objects, id);
}

/* Addresses inside a constant that is stored, or that is an integer. */
static void mark_within_constant(Kernel *kernel, LLVMValueRef constant)
{
    if (!LLVMIsAConstant(constant))
        return;
    if (ir_is_pointer(constant))
        mark_escaping(kernel, constant);
    else
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            mark_within_constant(kernel, LLVMGetOperand(constant, i));
}

static void find_escapes(Kernel *kernel)
{
    for (LLVMValueRef g = LLVMGetFirstGlobal(kernel->module); g; g = LLVMGetNextGlobal(g))
        if (object_id(kernel, g) != NO_OBJECT && LLVMGetInitializer(g))
            mark_within_constant(kernel, LLVMGetInitializer(g));
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!ir_is_pointer(operand))
                mark_within_constant(kernel, operand);
            else if (i == 0 && (LLVMIsAStoreInst(instruction) || LLVMIsAPtrToIntInst(instruction)))
                mark_escaping(kernel, operand);
        }
    }
    g_hash_table_remove_all(kernel->origins);
}

static void note_access(Kernel *kernel, const Access *access)
{
    const Bits *objects = objects_of(kernel, access->pointer);
    for (size_t id = 1; id < kernel->objects->len; id++) {
        Object *object = kernel_object(kernel, id);
        if (!bits_has(objects, id) || object->space != ir_space(access->pointer))
            continue;
        object->read |= access->reads;
        object->written |= access->writes;
        /* So that an aligned offset is an aligned address. */
        object->alignment = MAX(object->alignment, access->alignment);
    }
}

bool objects_share_buffer(const Kernel *kernel, size_t first, size_t second)
{
    int a = kernel_object(kernel, first)->arg;
    int b = kernel_object(kernel, second)->arg;
    return a >= 0 && b >= 0 && a != b && plan_buffer(kernel->plan, a) != NO_BUFFER &&
           plan_buffer(kernel->plan, a) == plan_buffer(kernel->plan, b);
}

/* Arguments that share a buffer see each other's writes. */
static void find_changing(Kernel *kernel)
{
    for (size_t id = 0; id < kernel->objects->len; id++) {
        const Object *source = kernel_object(kernel, id);
        kernel_object(kernel, id)->changes |= source->written;
        if (!source->written || source->arg < 0)
            continue;
        for (size_t other = 1; other < kernel->objects->len; other++)
            kernel_object(kernel, other)->changes |= objects_share_buffer(kernel, id, other);
    }
}

void objects_find(Kernel *kernel)
{
    add_object(kernel, (Object){.arg = -1});
    add_arguments(kernel);
    add_variables(kernel);
    find_escapes(kernel);

    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        Accesses accesses = accesses_of(kernel->layout, instruction);
        for (unsigned i = 0; i < accesses.count; i++)
            note_access(kernel, &accesses.at[i]);
        ImageAccess pixel;
        if (image_access_of(instruction, &pixel)) {
            Object *image = kernel_object(kernel, object_id(kernel, pixel.image));
            image->read |= !pixel.writes;
            image->written |= pixel.writes;
        }
    }
    find_changing(kernel);
}

/* What the host must know to launch the kernel: which arguments it reads and writes, how many
 * dimensions it uses, and the memory that it declares itself. */
#include "ir/constants.h"
#include "passes.h"

#define VARIABLE_ALIGNMENT 128

/* clang calls a kernel's variable "kernel.name", and LLVM adds more after dots. */
static char *variable_name(LLVMValueRef variable)
{
    const char *name = ir_name(variable);
    if (LLVMIsAGlobalVariable(variable) && strrchr(name, '.') && *name != '.')
        name = strrchr(name, '.') + 1;
    return g_strndup(name, strcspn(name, "."));
}

/* clang writes an array whose initialiser ends in many zeros as a packed struct without a name. */
static LLVMTypeRef innermost_element(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return innermost_element(LLVMGetElementType(type));
    bool is_array = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsLiteralStruct(type) &&
                    LLVMIsPackedStruct(type) && LLVMCountStructElementTypes(type) > 1;
    return is_array ? innermost_element(LLVMStructGetTypeAtIndex(type, 0)) : type;
}

static void describe_variable(const Kernel *kernel, const Object *object, MemoryObject *facts)
{
    g_autofree char *name = variable_name(object->value);
    facts->name = g_strdup(*name ? name : "an unnamed variable");
    LLVMTypeRef type = LLVMIsAAllocaInst(object->value) ? LLVMGetAllocatedType(object->value)
                                                        : LLVMGlobalGetValueType(object->value);
    for (; LLVMGetTypeKind(type) == LLVMArrayTypeKind; type = LLVMGetElementType(type))
        *list_add(facts, axes) = LLVMGetArrayLength(type);
    facts->element_size = LLVMABISizeOfType(kernel->layout, innermost_element(type));
}

static void describe_objects(Kernel *kernel)
{
    for (size_t id = 0; id < kernel->objects->len; id++) {
        const Object *object = kernel_object(kernel, id);
        MemoryObject *facts = list_add(kernel->facts, objects);
        *facts = (MemoryObject){.space = object->space,
                                .arg = object->arg,
                                .axis = id - object_id(kernel, object->value),
                                .sized_by_host = object->sized_by_host,
                                .size = object->size,
                                .read = object->read,
                                .written = object->written};
        if (object->value && object->arg < 0)
            describe_variable(kernel, object, facts);
    }
}

/* Program-scope global variables go into the hidden state, so that each launch starts afresh. */
static bool place_global_variables(Kernel *kernel, GError **error)
{
    g_autoptr(GArray) bytes = g_array_new(false, true, 1);
    g_autoptr(GArray) relocations = g_array_new(false, false, sizeof(Relocation));
    for (size_t id = 1; id < kernel->objects->len; id++) {
        Object *object = kernel_object(kernel, id);
        if (!LLVMIsAGlobalVariable(object->value))
            continue;
        LLVMValueRef initial = LLVMGetInitializer(object->value);
        if (!initial)
            return fail(error, STATUS_COMPILE_ERROR,
                        "'%s' is declared but never defined; name the file that defines it too",
                        ir_name(object->value));
        if (object->space != SPACE_GLOBAL)
            continue;
        kernel->facts->variables_can_change |= !LLVMIsGlobalConstant(object->value);
        object->state_offset = bytes->len;
        g_array_set_size(bytes, (bytes->len + object->size + VARIABLE_ALIGNMENT) /
                                    VARIABLE_ALIGNMENT * VARIABLE_ALIGNMENT);
        if (!constant_bytes(kernel, initial, (uint8_t *)bytes->data, object->state_offset,
                            relocations) ||
            relocations->len)
            return fail(error, STATUS_UNSUPPORTED,
                        "the global variable '%s' starts out holding an address; set it in the "
                        "kernel instead",
                        ir_name(object->value));
    }
    if (bytes->len)
        kernel->facts->variables = g_bytes_new(bytes->data, bytes->len);
    return true;
}

/* The size of a pixel is known only at launch, so pixels are counted per argument. */
static bool describe_image_access(Kernel *kernel, LLVMValueRef call, const ImageAccess *access,
                                  GError **error)
{
    size_t id = object_id(kernel, access->image);
    Place place = ir_place(call);
    if (id == NO_OBJECT)
        return fail_in(error, STATUS_UNSUPPORTED, place, "%s is chosen at run time; try -O0",
                       "an image");

    const char *name = builtin_of(call)->call.name;
    TypeKind pixels = g_str_has_suffix(name, "ui")  ? TYPE_UINT
                      : g_str_has_suffix(name, "i") ? TYPE_INT
                                                    : TYPE_FLOAT;
    MemoryObject *image = &kernel->facts->objects[id];
    if (!image->has_pixels)
        image->pixels = pixels;
    image->has_pixels = true;

    Amount pixel = {access->writes ? METRIC_PIXELS_WRITTEN : METRIC_PIXELS_READ, .arg = image->arg,
                    .count = 1};
    LLVMPositionBuilderBefore(kernel->builder, call);
    kernel_call(kernel, "oc_tally", NULL, tables_add_row(kernel, pixel), kernel_int(kernel, 64, 1));
    return true;
}

static bool is_id(BuiltinKind kind)
{
    return kind == BUILTIN_GLOBAL_ID || kind == BUILTIN_LOCAL_ID || kind == BUILTIN_GROUP_ID;
}

/* A work-group that waits for another one must see what that writes. */
static bool may_poll(const Kernel *kernel, LLVMValueRef instruction)
{
    Access access = accesses_of(kernel->layout, instruction).at[0];
    return access.reads && ir_space(access.pointer) == SPACE_GLOBAL &&
           LLVMGetFirstUse(instruction) &&
           (LLVMIsALoadInst(instruction) ? LLVMGetVolatile(instruction)
                                         : builtin_kind(instruction) != BUILTIN_VLOAD);
}

bool usage_describe(Kernel *kernel, GError **error)
{
    describe_objects(kernel);
    int64_t dims = 1;
    bool knows_groups = false;
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function) {
        BuiltinKind kind = builtin_kind(instruction);
        int64_t dimension = 0;
        if (is_id(kind) && ir_constant(LLVMGetOperand(instruction, 0), &dimension) && dimension < 3)
            dims = MAX(dims, dimension + 1);
        knows_groups = knows_groups || kind == BUILTIN_LOCAL_ID || kind == BUILTIN_GROUP_ID ||
                       kind == BUILTIN_GROUP_SIZE || kind == BUILTIN_SUB_GROUP_ID ||
                       kind == BUILTIN_SUB_GROUP || builtin_synchronises(instruction);
        if (may_poll(kernel, instruction))
            kernel->facts->polls = true;
        ImageAccess access;
        if (image_access_of(instruction, &access) &&
            !describe_image_access(kernel, instruction, &access, error))
            return false;
    }
    kernel->facts->dims = dims;
    kernel->facts->knows_groups = knows_groups;
    return place_global_variables(kernel, error);
}

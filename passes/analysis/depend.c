#include "analysis/depend.h"

#include "passes.h"

const Bits *dependences_of(const Dependences *dependences, LLVMValueRef value)
{
    const Bits *set = g_hash_table_lookup(dependences->sets, value);
    return set ? set : dependences->empty;
}

static bool any_between(const Bits *set, size_t first, size_t end)
{
    for (size_t bit = first; bit < end; bit++)
        if (bits_has(set, bit))
            return true;
    return false;
}

bool dependences_any_loop(const Dependences *dependences, const Bits *set)
{
    return any_between(set, IDS_BITS, dependences->first_input);
}

bool dependences_any_input(const Dependences *dependences, const Bits *set)
{
    return any_between(set, dependences->first_input,
                       dependences->first_input + dependences->n_inputs);
}

static Bits *own_set(Dependences *dependences, LLVMValueRef value)
{
    Bits *set = g_hash_table_lookup(dependences->sets, value);
    if (!set) {
        set = g_new0(Bits, dependences->words);
        g_hash_table_insert(dependences->sets, value, set);
    }
    return set;
}

/* The constant part of an address, which tells the field. */
static uint64_t field_offset(const Kernel *kernel, LLVMValueRef pointer)
{
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    uint64_t offset = 0;
    for (int steps = 0; steps < 16 && ir_pointer_source_count(pointer); steps++) {
        if (ir_opcode(pointer) == LLVMGetElementPtr)
            offset += ir_gep_terms(kernel->layout, pointer, terms);
        pointer = ir_pointer_source(pointer, 0);
    }
    return offset;
}

static void add_leaves(const Dependences *dependences, Bits *set, const Arg *arg, uint64_t offset,
                       uint64_t size)
{
    uint64_t start = offset % MAX(arg->type->size, 1);
    for (size_t i = 0; i < arg->leaves->len; i++) {
        const Leaf *leaf = arg_leaf(arg, i);
        uint64_t leaf_end = leaf_offset(leaf, leaf->offsets->len - 1) + leaf->scalar->size;
        if (!leaf->overlaid && start < leaf_end && leaf_offset(leaf, 0) < start + size)
            bits_add(set, dependences->first_input + arg->first_input + i);
    }
}

/* Adds what a read may find. Its address does not count: `a[i]` is no id. */
static void add_contents(Kernel *kernel, Bits *set, const Access *access)
{
    Dependences *dependences = kernel->dependences;
    const Bits *objects = objects_of(kernel, access->pointer);
    const Bits *address = dependences_of(dependences, access->pointer);
    bool varying = any_between(address, 0, dependences->first_input + dependences->n_inputs);
    uint64_t offset = field_offset(kernel, access->pointer);
    uint64_t size = access->count ? UINT32_MAX : access->size;

    for (size_t id = 1; id < kernel->objects->len; id++) {
        const Object *object = kernel_object(kernel, id);
        if (!bits_has(objects, id))
            continue;
        if (object->space != SPACE_GLOBAL)
            bits_merge(set, dependences->stored + id * dependences->words, dependences->words);
        if (object->arg < 0 || plan_buffer(kernel->plan, object->arg) == NO_BUFFER)
            continue;
        /* An alias has no inputs of its own. With another stride, it may meet any field. */
        const Arg *arg = &kernel->signature->args[object->arg];
        const Arg *owner = &kernel->signature->args[plan_buffer(kernel->plan, object->arg)];
        bool is_in_step = arg == owner || arg->type->size == owner->type->size;
        uint64_t start = is_in_step ? offset : 0;
        uint64_t length = is_in_step ? size : UINT32_MAX;
        add_leaves(dependences, set, owner, start, length);
        if (varying)
            add_leaves(dependences, dependences->indexed, owner, start, length);
    }
}

/* Only inputs flow through memory: ids and counters would blur what an array's reader means. */
static bool add_stored(Kernel *kernel, const Bits *set, const Access *access)
{
    Dependences *dependences = kernel->dependences;
    const Bits *objects = objects_of(kernel, access->pointer);
    bool grew = false;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        Bits *stored = dependences->stored + id * dependences->words;
        for (size_t input = 0; bits_has(objects, id) && input < dependences->n_inputs; input++) {
            size_t bit = dependences->first_input + input;
            if (bits_has(set, bit) && !bits_has(stored, bit)) {
                bits_add(stored, bit);
                grew = true;
            }
        }
    }
    return grew;
}

static unsigned ids_of_call(LLVMValueRef call)
{
    BuiltinKind kind = builtin_kind(call);
    if (kind != BUILTIN_GLOBAL_ID && kind != BUILTIN_LOCAL_ID && kind != BUILTIN_GROUP_ID)
        return 0;
    int64_t dimension = 0;
    if (ir_constant(LLVMGetOperand(call, 0), &dimension) && (dimension < 0 || dimension > 2))
        return 0;
    return (kind != BUILTIN_GROUP_ID ? IDS_LOCAL(dimension) : 0) |
           (kind != BUILTIN_LOCAL_ID ? IDS_GROUP(dimension) : 0);
}

/* A lane of a vector argument is an input of its own. */
static bool add_lane(Kernel *kernel, Bits *set, LLVMValueRef instruction)
{
    int64_t lane = 0;
    if (!LLVMIsAExtractElementInst(instruction) ||
        !ir_constant(LLVMGetOperand(instruction, 1), &lane))
        return false;
    for (unsigned i = 0; i < kernel->signature->n_args; i++) {
        if (LLVMGetParam(kernel->function, i) == LLVMGetOperand(instruction, 0)) {
            uint64_t size = LLVMStoreSizeOfType(kernel->layout, LLVMTypeOf(instruction));
            add_leaves(kernel->dependences, set, &kernel->signature->args[i], lane * size, size);
            return true;
        }
    }
    return false;
}

static bool update(Kernel *kernel, LLVMValueRef instruction, Bits *found)
{
    Dependences *dependences = kernel->dependences;
    Accesses accesses = accesses_of(kernel->layout, instruction);
    ImageAccess pixel;
    memset(found, 0, dependences->words * sizeof(Bits));
    found[0] = ids_of_call(instruction);

    if (image_access_of(instruction, &pixel)) {
        int arg = kernel_object(kernel, object_id(kernel, pixel.image))->arg;
        add_leaves(dependences, found, &kernel->signature->args[arg], 0, 1);
        add_leaves(dependences, dependences->indexed, &kernel->signature->args[arg], 0, 1);
    } else if (!add_lane(kernel, found, instruction)) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            bool is_address = accesses.count && ir_is_pointer(operand);
            bool is_choice = i == 0 && LLVMIsASelectInst(instruction);
            if (!is_address && !is_choice)
                bits_merge(found, dependences_of(dependences, operand), dependences->words);
        }
    }
    for (unsigned i = 0; i < accesses.count; i++)
        if (accesses.at[i].reads)
            add_contents(kernel, found, &accesses.at[i]);

    bool grew = bits_merge(own_set(dependences, instruction), found, dependences->words);
    for (unsigned i = 0; i < accesses.count; i++)
        if (accesses.at[i].writes)
            grew |= add_stored(kernel, found, &accesses.at[i]);
    return grew;
}

static void seed(Kernel *kernel)
{
    Dependences *dependences = kernel->dependences;
    for (unsigned i = 0; i < kernel->signature->n_args; i++) {
        LLVMValueRef param = LLVMGetParam(kernel->function, i);
        if (!ir_is_pointer(param) && !version_is_handle(LLVMTypeOf(param)))
            add_leaves(dependences, own_set(dependences, param), &kernel->signature->args[i], 0,
                       UINT32_MAX);
    }
    const Cfg *cfg = dependences->cfg;
    for (size_t loop = 0; loop < cfg->loops->len; loop++)
        FOR_INSTRUCTIONS (phi, cfg->nodes[cfg_loop(cfg, loop)->header].block)
            if (LLVMIsAPHINode(phi))
                bits_add(own_set(dependences, phi), IDS_BITS + loop);
}

Dependences *dependences_new(Kernel *kernel)
{
    Dependences *dependences = g_new0(Dependences, 1);
    kernel->dependences = dependences;
    dependences->cfg = cfg_new(kernel->function);
    dependences->first_input = IDS_BITS + dependences->cfg->loops->len;
    dependences->n_inputs = kernel->signature->n_inputs;
    dependences->words = bits_words(dependences->first_input + dependences->n_inputs);
    dependences->sets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    dependences->empty = g_new0(Bits, dependences->words);
    dependences->indexed = g_new0(Bits, dependences->words);
    dependences->stored = g_new0(Bits, dependences->words * kernel->objects->len);
    seed(kernel);

    g_autofree Bits *found = g_new(Bits, dependences->words);
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t node = 0; node < dependences->cfg->exit; node++)
            FOR_INSTRUCTIONS (instruction, dependences->cfg->nodes[node].block)
                grew |= update(kernel, instruction, found);
    }
    return dependences;
}

void dependences_free(Dependences *dependences)
{
    if (!dependences)
        return;
    cfg_free(dependences->cfg);
    g_hash_table_unref(dependences->sets);
    g_free(dependences->empty);
    g_free(dependences->indexed);
    g_free(dependences->stored);
    g_free(dependences);
}

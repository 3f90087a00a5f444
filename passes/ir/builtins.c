#include "ir/builtins.h"

#include "ir/subgroups.h"

/* The first row with a matching pattern counts. A built-in that no row names is BUILTIN_PURE. */
static const struct {
    BuiltinKind kind;
    const char *patterns;
} table[] = {
    {BUILTIN_NONE, "oc_*"},
    {BUILTIN_GLOBAL_ID, "get_global_id get_global_linear_id"},
    {BUILTIN_LOCAL_ID, "get_local_id get_local_linear_id"},
    {BUILTIN_GROUP_ID, "get_group_id"},
    {BUILTIN_GLOBAL_SIZE, "get_global_size"},
    {BUILTIN_GROUP_SIZE, "get_local_size get_enqueued_local_size get_num_groups"},
    {BUILTIN_BARRIER, "barrier work_group_barrier __syncthreads_*"},
    {BUILTIN_COLLECTIVE, "work_group_*"},
    {BUILTIN_SUB_GROUP_ID, "get_*sub_group*"},
    {BUILTIN_SUB_GROUP,
     "*sub_group* __shfl* __ballot* __all __all_sync __any __any_sync __uni_sync "
     "__activemask __match_*_sync __reduce_*_sync __syncwarp"},
    {BUILTIN_WAIT, "wait_group_events"},
    {BUILTIN_ASYNC_COPY, "async_work_group_copy async_work_group_strided_copy"},
    {BUILTIN_VLOAD, "vload*"},
    {BUILTIN_VSTORE, "vstore*"},
    {BUILTIN_PURE, "atomic_work_item_fence"},
    {BUILTIN_ATOMIC_LOAD, "atomic_load*"},
    {BUILTIN_ATOMIC_STORE, "atomic_store* atomic_init atomic_flag_clear*"},
    {BUILTIN_ATOMIC, "atomic_* atom_*"},
    {BUILTIN_IMAGE_READ, "read_image*"},
    {BUILTIN_IMAGE_WRITE, "write_image*"},
    {BUILTIN_MEMCPY, "llvm.memcpy llvm.memmove"},
    {BUILTIN_MEMSET, "llvm.memset"},
    {BUILTIN_SAMPLER, "__translate_sampler_initializer"},
    {BUILTIN_TO_SPACE, "__to_global __to_local __to_private get_fence"},
    {BUILTIN_PRINTF, "printf"},
    {BUILTIN_HINT, "prefetch llvm.prefetch llvm.lifetime.* llvm.assume llvm.dbg.* llvm.sideeffect "
                   "llvm.experimental.noalias.scope.decl llvm.invariant.* llvm.donothing"},
    {BUILTIN_TRAP, "llvm.trap llvm.debugtrap"},
    {BUILTIN_FUSED, "llvm.fmuladd llvm.fma fma mad fma_r?"},
    {BUILTIN_DOT, "dot"},
    {BUILTIN_COMPARING, "min max clamp llvm.smin llvm.smax llvm.umin llvm.umax"},
    {BUILTIN_MATH,
     "native_* half_* acos* asin* atan* cbrt cos* sin* tan* erf* exp* log* pow* rootn "
     "sqrt rsqrt hypot fdim fmod remainder remquo ldexp ?gamma* fract modf mix "
     "smoothstep degrees radians cross *length *distance *normalize llvm.sqrt "
     "llvm.sin llvm.cos llvm.exp* llvm.log* llvm.pow*"},
    /* Those of CUDA, from backend/library.cl. */
    {BUILTIN_MATH,
     "add_r? sub_r? mul_r? div_r? rcp_r? sqrt_r? rsqrt_rn rcbrt rhypot *norm?d normcdf*"},
};

bool builtin_matches(const char *name, const char *patterns)
{
    g_auto(GStrv) each = g_strsplit(patterns, " ", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, name))
            return true;
    return false;
}

static bool table_lookup(const char *name, BuiltinKind *kind)
{
    for (size_t row = 0; row < G_N_ELEMENTS(table); row++) {
        if (builtin_matches(name, table[row].patterns)) {
            *kind = table[row].kind;
            return true;
        }
    }
    return false;
}

static Builtin *describe(LLVMValueRef callee)
{
    Builtin *builtin = g_new0(Builtin, 1);
    builtin->call = demangle(ir_name(callee));
    unsigned intrinsic = LLVMGetIntrinsicID(callee);
    if (intrinsic) {
        size_t length = 0;
        const char *name = LLVMIntrinsicGetName(intrinsic, &length);
        g_strlcpy(builtin->call.name, name, MIN(length + 1, sizeof builtin->call.name));
    }
    bool known = table_lookup(builtin->call.name, &builtin->kind);
    bool plain_name = !intrinsic && !builtin->call.has_params;
    bool never_mangled = builtin->kind == BUILTIN_NONE || builtin->kind == BUILTIN_SAMPLER ||
                         builtin->kind == BUILTIN_TO_SPACE || builtin->kind == BUILTIN_PRINTF;
    if (plain_name && !(known && never_mangled))
        builtin->kind = BUILTIN_UNKNOWN;
    else if (!known)
        builtin->kind = BUILTIN_PURE;
    return builtin;
}

const Builtin *builtin_of(LLVMValueRef value)
{
    static const Builtin none = {BUILTIN_NONE};
    static GHashTable *by_symbol;
    LLVMValueRef callee =
        LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    if (!callee || !LLVMIsDeclaration(callee))
        return &none;

    if (!by_symbol)
        by_symbol = g_hash_table_new(g_str_hash, g_str_equal);
    Builtin *builtin = g_hash_table_lookup(by_symbol, ir_name(callee));
    if (!builtin) {
        builtin = describe(callee);
        g_hash_table_insert(by_symbol, g_strdup(ir_name(callee)), builtin);
    }
    return builtin;
}

LLVMTypeRef builtin_working_type(LLVMValueRef call)
{
    LLVMTypeRef result = LLVMTypeOf(call);
    return ir_is_vector(result) ? result : LLVMTypeOf(LLVMGetOperand(call, 0));
}

unsigned instruction_flops(LLVMValueRef instruction)
{
    LLVMOpcode opcode = ir_opcode(instruction);
    if (!ir_is_float(LLVMTypeOf(instruction)))
        return 0;
    if (opcode == LLVMFAdd || opcode == LLVMFSub || opcode == LLVMFMul || opcode == LLVMFDiv ||
        opcode == LLVMFRem)
        return ir_lanes(LLVMTypeOf(instruction));
    BuiltinKind kind = builtin_kind(instruction);
    if (kind != BUILTIN_MATH && kind != BUILTIN_FUSED && kind != BUILTIN_DOT)
        return 0;
    unsigned lanes = ir_lanes(builtin_working_type(instruction));
    return kind == BUILTIN_MATH ? lanes : 2 * lanes - (kind == BUILTIN_DOT);
}

static Access *add_access(Accesses *accesses, LLVMValueRef instruction, unsigned operand,
                          uint64_t size, bool writes)
{
    Access *access = &accesses->at[accesses->count++];
    *access = (Access){.operand = operand,
                       .pointer = LLVMGetOperand(instruction, operand),
                       .reads = !writes,
                       .writes = writes,
                       .size = size,
                       .alignment = MAX(size & -size, 1)};
    return access;
}

static void add_vector_access(Accesses *accesses, LLVMValueRef call, const Builtin *builtin)
{
    bool writes = builtin->kind == BUILTIN_VSTORE;
    unsigned operand = writes ? 2 : 1;
    unsigned lanes = ir_lanes(LLVMTypeOf(writes ? LLVMGetOperand(call, 0) : call));
    uint64_t element = builtin->call.params[operand].size;
    bool aligned = strstr(builtin->call.name, "a_half") != NULL;

    Access *access = add_access(accesses, call, operand, lanes * element, writes);
    access->step = (aligned && lanes == 3 ? 4 : lanes) * element;
    access->alignment = aligned ? access->step : element;
}

static void add_block_accesses(Accesses *accesses, LLVMValueRef call, const Builtin *builtin)
{
    bool async = builtin->kind == BUILTIN_ASYNC_COPY;
    for (unsigned operand = 0; operand < (builtin->kind == BUILTIN_MEMSET ? 1 : 2); operand++) {
        Access *access = add_access(accesses, call, operand,
                                    async ? builtin->call.params[0].size : 1, operand == 0);
        access->count = LLVMGetOperand(call, 2);
        if (!async)
            access->alignment = ir_argument_alignment(call, operand);
        else if (builtin->call.n_params == 5 && ir_space(access->pointer) == SPACE_GLOBAL)
            access->stride = LLVMGetOperand(call, 3);
    }
}

/* Atomics, and built-ins such as sincos that return more through a pointer. */
static void add_pointer_params(Accesses *accesses, LLVMValueRef call, const Builtin *builtin)
{
    for (unsigned i = 0; i < builtin->call.n_params && accesses->count < 2; i++) {
        const Param *param = &builtin->call.params[i];
        /* A struct that a function of the user's takes or returns shifts the operands. */
        if (!param->is_pointer || i >= LLVMGetNumArgOperands(call) ||
            !ir_is_pointer(LLVMGetOperand(call, i)))
            continue;
        bool writes = builtin->kind != BUILTIN_ATOMIC_LOAD && !param->is_const;
        add_access(accesses, call, i, param->size, writes)->reads =
            !writes || builtin->kind == BUILTIN_ATOMIC;
    }
}

Accesses accesses_of(LLVMTargetDataRef layout, LLVMValueRef instruction)
{
    Accesses accesses = {0};
    LLVMOpcode opcode = ir_opcode(instruction);
    if (opcode == LLVMLoad || opcode == LLVMStore) {
        bool writes = opcode == LLVMStore;
        LLVMTypeRef type = LLVMTypeOf(writes ? LLVMGetOperand(instruction, 0) : instruction);
        add_access(&accesses, instruction, writes, LLVMStoreSizeOfType(layout, type), writes)
            ->alignment = MAX(LLVMGetAlignment(instruction), 1); /* null's 2^32 reads as 0 */
    }

    const Builtin *builtin = builtin_of(instruction);
    switch (builtin->kind) {
    case BUILTIN_NONE:
    case BUILTIN_HINT:
    case BUILTIN_WAIT:
    case BUILTIN_TO_SPACE:
    case BUILTIN_PRINTF:
        break;
    case BUILTIN_VLOAD:
    case BUILTIN_VSTORE:
        add_vector_access(&accesses, instruction, builtin);
        break;
    case BUILTIN_ASYNC_COPY:
    case BUILTIN_MEMCPY:
    case BUILTIN_MEMSET:
        add_block_accesses(&accesses, instruction, builtin);
        break;
    default:
        add_pointer_params(&accesses, instruction, builtin);
        /* A lane's share of the block. Where it lies is known once flattening has expanded it. */
        if (accesses.count && sub_group_moves_block(instruction))
            accesses.at[0].size *= ir_lanes(
                LLVMTypeOf(accesses.at[0].writes ? LLVMGetOperand(instruction, 1) : instruction));
    }
    return accesses;
}

bool image_access_of(LLVMValueRef instruction, ImageAccess *access)
{
    const Builtin *builtin = builtin_of(instruction);
    if (builtin->kind != BUILTIN_IMAGE_READ && builtin->kind != BUILTIN_IMAGE_WRITE)
        return false;
    bool sampled = g_str_equal(builtin->call.params[1].type, "ocl_sampler");
    *access = (ImageAccess){.image = LLVMGetOperand(instruction, 0),
                            .sampler = sampled ? LLVMGetOperand(instruction, 1) : NULL,
                            .coordinates = LLVMGetOperand(instruction, 1 + sampled),
                            .writes = builtin->kind == BUILTIN_IMAGE_WRITE};
    return true;
}

bool sampler_constant(LLVMValueRef sampler, int64_t *bits)
{
    return builtin_kind(sampler) == BUILTIN_SAMPLER &&
           ir_constant(LLVMGetOperand(sampler, 0), bits);
}

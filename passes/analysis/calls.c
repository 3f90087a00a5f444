/* The call graph below a kernel. */
#include "passes.h"

/* Instructions after inlining. The largest real kernels have a few tens of thousands. */
#define MAX_FLAT_SIZE 1000000

typedef struct {
    const Language *language;
    GPtrArray *finished;
    GHashTable
        *flat_sizes; /* function -> instructions after inlining; 0 while it is being walked */
} Walk;

static bool check_external(LLVMValueRef call, GError **error)
{
    Place place = ir_place(call);
    if (!LLVMIsAFunction(LLVMGetCalledValue(call)))
        return fail_in(error, STATUS_UNSUPPORTED, place, "%s cannot be counted",
                       LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ? "inline assembly"
                                                                  : "an indirect call");
    const Builtin *builtin = builtin_of(call);
    const char *name = builtin->call.name;
    if (builtin->kind != BUILTIN_UNKNOWN && builtin->kind != BUILTIN_NONE)
        return true;
    if (g_str_has_prefix(name, "__") || g_str_has_prefix(ir_callee_name(call), "_Z"))
        return fail_in(error, STATUS_UNSUPPORTED, place,
                       "oclude does not know the built-in '%s' (pipes and enqueueing from the "
                       "device are not supported)",
                       name);
    return fail_in(error, STATUS_COMPILE_ERROR, place,
                   "'%s' is declared but never defined; name the file that defines it too", name);
}

static bool walk_function(Walk *walk, LLVMValueRef function, GError **error)
{
    g_hash_table_insert(walk->flat_sizes, function, NULL);
    size_t size = 0;
    FOR_ALL_INSTRUCTIONS (instruction, function) {
        size++;
        LLVMValueRef callee = ir_defined_callee(instruction);
        if (!callee) {
            if (LLVMIsACallInst(instruction) && !check_external(instruction, error))
                return false;
            continue;
        }
        if (!g_hash_table_contains(walk->flat_sizes, callee) && !walk_function(walk, callee, error))
            return false;
        size_t callee_size = GPOINTER_TO_SIZE(g_hash_table_lookup(walk->flat_sizes, callee));
        Place place = ir_place(instruction);
        if (callee_size == 0 && walk->language->has_recursion)
            return fail_in(error, STATUS_UNSUPPORTED, place,
                           "'%s' calls itself, which is not supported",
                           demangle(ir_name(callee)).name);
        if (callee_size == 0)
            return fail_in(error, STATUS_COMPILE_ERROR, place,
                           "'%s' calls itself, and OpenCL C forbids recursion; use a loop",
                           demangle(ir_name(callee)).name);
        size += callee_size;
        if (size > MAX_FLAT_SIZE)
            return fail_in(error, STATUS_UNSUPPORTED, place,
                           "with its calls inlined the kernel has more than %d instructions",
                           MAX_FLAT_SIZE);
    }
    g_hash_table_insert(walk->flat_sizes, function, GSIZE_TO_POINTER(size));
    g_ptr_array_add(walk->finished, function);
    return true;
}

bool calls_find(Kernel *kernel, GError **error)
{
    g_autoptr(GHashTable) flat_sizes = g_hash_table_new(NULL, NULL);
    Walk walk = {&languages[kernel->signature ? kernel->signature->language : LANGUAGE_OPENCL],
                 kernel->functions, flat_sizes};
    return walk_function(&walk, kernel->function, error);
}

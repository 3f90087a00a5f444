/* From C++'s mangled symbols to the names that the user wrote, and to those that a driver takes. */
#include "cuda/module.h"

/* The stand-in headers declare each of OpenCL's built-ins as a `leaf`, which has this effect. */
#define BUILT_IN_MARK "nocallback"

/* The last of the names in a mangled symbol, where debug information has none. */
static char *last_mangled_name(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_Z"))
        return g_strdup(symbol);
    const char *at = symbol + strspn(symbol, "_ZNLKV");
    const char *name = symbol;
    size_t length = strlen(symbol);
    for (char *end = NULL; g_ascii_isdigit(*at); at = name + length) {
        length = g_ascii_strtoull(at, &end, 10);
        length = strnlen(name = end, length);
    }
    return g_strndup(name, length);
}

char *names_of_variable(LLVMValueRef variable)
{
    LLVMValueRef node = debug_node_of(variable);
    return node ? debug_full_name(node) : last_mangled_name(ir_name(variable));
}

Signature names_describe(const CudaModule *module, LLVMValueRef function)
{
    return (Signature){debug_full_name(debug_node_of(function)), .language = LANGUAGE_CUDA,
                       .place = source_line_of(ir_own_place(function)),
                       .most_items =
                           GPOINTER_TO_SIZE(g_hash_table_lookup(module->most_items, function))};
}

static void append_parameter_types(Signature *kernel)
{
    GString *name = g_string_new(kernel->name);
    g_string_append_c(name, '(');
    FOR_EACH (arg, kernel, args)
        if (arg->origin == ARG_OF_PARAMETER)
            g_string_append_printf(name, "%s%s%s", arg == kernel->args ? "" : ", ",
                                   strstr(arg->qualifiers, "const") ? "const " : "",
                                   arg->type_name);
    g_free(kernel->name);
    kernel->name = g_string_free(g_string_append_c(name, ')'), false);
}

/* The prefix keeps it apart from OpenCL's keywords and built-ins, such as `kernel` and `dot`. */
static char *symbol_for(LLVMModuleRef module, const char *name)
{
    g_autofree char *plain = g_strdup_printf("cuda_%.60s", name);
    g_strcanon(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    char *symbol = g_strdup(plain);
    for (unsigned number = 2;
         LLVMGetNamedFunction(module, symbol) || LLVMGetNamedGlobal(module, symbol); number++) {
        g_free(symbol);
        symbol = g_strdup_printf("%s%u", plain, number);
    }
    return symbol;
}

void names_settle(Signature *kernels, const GPtrArray *functions)
{
    g_autofree bool *is_overloaded = g_new0(bool, functions->len + 1);
    for (size_t i = 0; i < functions->len; i++)
        for (size_t k = 0; k < functions->len; k++)
            is_overloaded[i] |= i != k && g_str_equal(kernels[i].name, kernels[k].name);
    for (size_t i = 0; i < functions->len; i++) {
        if (is_overloaded[i])
            append_parameter_types(&kernels[i]);
        LLVMValueRef function = functions->pdata[i];
        if (!function)
            continue;
        kernels[i].symbol = symbol_for(LLVMGetGlobalParent(function), kernels[i].name);
        LLVMSetValueName2(function, kernels[i].symbol, strlen(kernels[i].symbol));
    }
}

static bool is_built_in(LLVMValueRef function)
{
    return LLVMGetIntrinsicID(function) || g_str_equal(ir_name(function), "printf") ||
           LLVMGetEnumAttributeAtIndex(
               function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
               LLVMGetEnumAttributeKindForName(BUILT_IN_MARK, strlen(BUILT_IN_MARK)));
}

/* From "NAME:CODES". The dot keeps it apart from a function of the user's, such as a `popcount`. */
static void mangle_built_in(LLVMValueRef function)
{
    const char *name = ir_name(function);
    int length = (int)strcspn(name, ":");
    g_autofree char *symbol =
        g_strdup_printf("_Z%d%.*s%s.", length, length, name, name + length + 1);
    LLVMSetValueName2(function, symbol, strlen(symbol));
}

void names_clean(LLVMModuleRef module)
{
    unsigned count = 0;
    for (LLVMValueRef g = LLVMGetFirstGlobal(module); g; g = LLVMGetNextGlobal(g)) {
        if (ir_space(g) != SPACE_LOCAL || LLVMIsDeclaration(g))
            continue;
        g_autofree char *own = names_of_variable(g);
        g_autofree char *name = g_strdup_printf("shared%u.%s", count++, own);
        LLVMSetValueName2(g, name, strlen(name));
    }
    FOR_FUNCTIONS (function, module) {
        if (strchr(ir_name(function), ':'))
            mangle_built_in(function);
        /* With a mangled name it would pass for a built-in. */
        if (!LLVMIsDeclaration(function) || is_built_in(function))
            continue;
        g_autofree char *name = last_mangled_name(ir_name(function));
        LLVMSetValueName2(function, name, strlen(name));
    }
}

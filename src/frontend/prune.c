#include "frontend/prune.h"

#define UNKNOWN_NAME "(identifier|type name|function|builtin) '"

GHashTable *prune_find_needed(const Outline *outline, const char *kernel)
{
    GHashTable *needed = g_hash_table_new(NULL, NULL);
    if (kernel && outline_declarers(outline, kernel)) {
        outline_reach(outline, kernel, needed);
        return needed;
    }
    FOR_EACH (declaration, outline, declarations) {
        if (!declaration_specifier(declaration, "kernel"))
            continue;
        FOR_EACH (declared, declaration, names)
            outline_reach(outline, declared->name, needed);
        g_hash_table_add(needed, declaration);
    }
    return needed;
}

static bool mentions(const Declaration *declaration, const char *name)
{
    FOR_EACH (token, declaration, tokens)
        if (g_strcmp0(token->name, name) == 0)
            return true;
    return false;
}

void prune(Outline *outline, Declaration *declaration, GPtrArray *names)
{
    declaration_remove(declaration);
    FOR_EACH (declared, declaration, names) {
        if (!g_ptr_array_find_with_equal_func(names, declared->name, g_str_equal, NULL))
            g_ptr_array_add(names, g_strdup(declared->name));
        FOR_EACH (other, outline, declarations)
            if (!declaration_is_removed(other) && mentions(other, declared->name))
                prune(outline, other, names);
    }
}

bool error_is_about_vendor(const char *message)
{
    return g_regex_match_simple(UNKNOWN_NAME "(amd_|intel_|arm_|qcom_|img_|__nv|__ockl_|__ocml_|"
                                             "__builtin_(amdgcn|IB|ia32|ptx)_)|' in asm$",
                                message, G_REGEX_RAW, 0);
}

bool error_is_about_device(const char *message)
{
    return error_is_about_vendor(message) ||
           g_regex_match_simple("\\bcl_khr_|\\b__opencl_c_|\\bhalf' is not allowed|" UNKNOWN_NAME
                                "(asm'|(convert_|as_)?(half|double)\\d*(_rt.)?'|\\w*sub_group|"
                                "atom_|(read|write)_imageh')",
                                message, G_REGEX_RAW, 0);
}

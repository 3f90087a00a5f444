#include "frontend/inlined.h"

static const char vendor_test[] =
    "^[ \\t]*#[ "
    "\\t]*(?:if|elif).*?\\b(__NV_CL_C_VERSION|__NVPTX__|__CUDA_ARCH__|__AMD__|__AMDGCN__|"
    "__AMDGPU__|__GPU__|__CPU__|__x86_64__|__aarch64__|__APPLE__|__linux__|__SSE\\w*|__AVX\\w*|"
    "POCL_\\w+|FP_FAST_FMAF?)\\b";

void inlined_note_tests(GBytes *text, GPtrArray *undefined)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(text, &size);
    g_autoptr(GRegex) pattern = g_regex_new(vendor_test, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, size ? data : "", (gssize)size, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        if (!g_ptr_array_find_with_equal_func(undefined, name, g_str_equal, NULL))
            g_ptr_array_add(undefined, g_steal_pointer(&name));
    }
}

GBytes *inlined_assemble(GBytes *own, GStrv definitions, const GPtrArray *undefined)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < undefined->len; i++)
        g_string_append_printf(text, "#undef %s\n", (char *)undefined->pdata[i]);
    for (char **definition = definitions; *definition; definition++) {
        const char *equals = strchr(*definition, '=');
        g_string_append_printf(
            text, "#undef %.*s\n#define %.*s %s\n", (int)strcspn(*definition, "(="), *definition,
            (int)strcspn(*definition, "="), *definition, equals ? equals + 1 : "1");
    }

    g_string_append_len(text, g_bytes_get_data(own, NULL), (gssize)g_bytes_get_size(own));
    g_string_replace(text, "\n\xef\xbb\xbf", "\n", 0);
    return g_string_free_to_bytes(text);
}

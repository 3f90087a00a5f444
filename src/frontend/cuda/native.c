#include "frontend/cuda/native.h"

#include "frontend/cuda/declarations.h"
#include "frontend/mentions.h"

/* What nvcc gives device code through the host's headers. The types are as NVRTC's own headers
 * repeat them. */
static const char prelude[] =
    "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
    "typedef short int16_t; typedef unsigned short uint16_t;\n"
    "typedef int int32_t; typedef unsigned uint32_t;\n"
    "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
    "typedef int64_t intptr_t; typedef uint64_t uintptr_t; typedef long ssize_t;\n"
    "typedef unsigned short ushort; typedef unsigned uint; typedef unsigned long ulong;\n"
    "#define __null 0\n"
    "#define __assert_fail(text, file, line, function) __trap()\n"
    "#define __builtin_inff() __int_as_float(0x7f800000)\n"
    "#define __builtin_huge_valf() __builtin_inff()\n"
    "#define __builtin_huge_val() double(__builtin_inff())\n"
    "#define __builtin_nanf(text) __int_as_float(0x7fc00000)\n";

/* These take seconds to compile, so only a text that has a use for them gets them. */
static const char standard_library[] = "#include <cuda/std/array>\n"
                                       "#include <cuda/std/cmath>\n"
                                       "#include <cuda/std/cstdint>\n"
                                       "#include <cuda/std/limits>\n"
                                       "#include <cuda/std/type_traits>\n"
                                       "#include <cuda/std/utility>\n"
                                       "namespace std {\n"
                                       "using namespace cuda::std;\n"
                                       "using ::min, ::max;\n"
                                       "}\n";

static const char *const device_headers[] = {"cuda_fp16.h",         "cuda_bf16.h", "cuComplex.h",
                                             "cooperative_groups*", "cuda/*",      NULL};

/* Those that the headers above declare. Using all of `std` would make the math ambiguous. */
static const char *const known_namespaces[] = {"cuda", "cooperative_groups", NULL};

static bool has_namespace(const Entities *entities, const char *name)
{
    for (size_t i = 1; i + 1 < entities->n_words; i++) {
        const Word *word = &entities->words[i];
        if (word_is(word, name) && word_is(word - 1, "namespace") &&
            (word_is(word + 1, "{") || word_is(word + 1, "=")))
            return true;
    }
    return g_strv_contains(known_namespaces, name);
}

static bool is_needed(const Entities *entities, const Entity *entity, GHashTable *mentioned)
{
    const Word *first = entity->first;
    if (entity->last - first >= 3 && word_is(first, "using") && word_is(first + 1, "namespace"))
        return has_namespace(entities, first[2].text);
    /* An operator has no name to go by. */
    if (entity->name && word_is(entity->name, "operator"))
        return !entity_is_for_host(entity);
    return entity_declares(entity, mentioned) &&
           (!entity_is_for_host(entity) || word_is(first, "typedef"));
}

static void drop_host_members(Preprocessed *source)
{
    g_autoptr(Entities) entities = entities_read(source);
    for (size_t i = 0; i < entities->entities->len; i++) {
        const Entity *member = entities->entities->pdata[i];
        if (member->owner && member->body && entity_is_for_host(member))
            preprocessed_blank(source, member->first->offset, word_end(member->last));
    }
}

/* Says whether what stays mentions the standard library. */
static bool drop_unneeded(Preprocessed *source, const char *kernel)
{
    g_autoptr(Entities) entities = entities_read(source);
    g_autoptr(GHashTable) mentioned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) needed = g_hash_table_new(NULL, NULL);
    for (char *name = NULL; (name = name_next(&kernel));)
        g_hash_table_add(mentioned, name);
    bool uses_library = false;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < entities->entities->len; i++) {
            Entity *entity = entities->entities->pdata[i];
            if (entity->owner || g_hash_table_contains(needed, entity) ||
                !is_needed(entities, entity, mentioned))
                continue;
            has_grown = g_hash_table_add(needed, entity);
            for (const Word *word = entity->first; word <= entity->last; word++) {
                g_hash_table_add(mentioned, g_strdup(word->text));
                uses_library |=
                    word < entity->last && word_is(word, "std") && word_is(word + 1, "::");
            }
        }
    }
    for (size_t i = 0; i < entities->entities->len; i++) {
        const Entity *entity = entities->entities->pdata[i];
        if (!entity->owner && !g_hash_table_contains(needed, entity))
            preprocessed_blank(source, entity->first->offset, word_end(entity->last));
    }
    return uses_library;
}

static void append_own_text(GString *text, const Preprocessed *source)
{
    g_autoptr(GBytes) own = preprocessed_own_text(source);
    g_autoptr(GRegex) marker =
        g_regex_new("^# (\\d+ \".*\")[ \\d]*$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *lines =
        g_regex_replace(marker, g_bytes_get_data(own, NULL), (gssize)g_bytes_get_size(own), 0,
                        "#line \\1", 0, NULL);
    g_string_append(text, lines);
}

GBytes *native_text(const SourceRequest *request, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)request->command);
    g_strv_builder_add(builder, "-D__OCLUDE_FOR_NVRTC");
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Unit) unit = {0};
    g_auto(Preprocessed) source = {0};
    if (!preprocess_cuda(&(SourceRequest){command, .source = request->source}, NULL, &source, &unit,
                         error))
        return NULL;
    drop_host_members(&source);
    bool uses_library = drop_unneeded(&source, request->mending.kernel);

    GString *text = g_string_new(uses_library ? standard_library : "");
    for (size_t i = 0; i < source.stand_ins->len; i++)
        if (name_matches(source.stand_ins->pdata[i], device_headers))
            g_string_append_printf(text, "#include <%s>\n", (char *)source.stand_ins->pdata[i]);
    append_own_text(g_string_append(text, prelude), &source);
    return g_string_free_to_bytes(text);
}

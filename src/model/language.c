#include "model/language.h"

#include "base/files.h"
#include "model/words.h"

const Language languages[N_LANGUAGES] = {
    [LANGUAGE_OPENCL] =
        {"opencl", "OpenCL C", {".cl"}, "__kernel", .has_offsets = true, .has_cl_options = true},
    [LANGUAGE_CUDA] = {"cuda",
                       "CUDA",
                       {".cu", ".cuh"},
                       "__global__",
                       .most_items = 1024,
                       .sub_group_size = 32,
                       .barriers_ignore_finished = true,
                       .has_recursion = true,
                       .has_generic_constants = true,
                       .has_pointers_in_buffers = true,
                       .has_system_headers = true,
                       .launches_grids = true,
                       .has_templates = true,
                       .is_translated = true,
                       .native_vendor = "NVIDIA",
                       .vocabulary = cuda_vocabulary,
                       .built_ins = cuda_built_ins},
};

/* N_LANGUAGES for none. */
static LanguageId claimant_of(const char *path)
{
    for (LanguageId id = 0; id < N_LANGUAGES; id++)
        for (const char *const *extension = languages[id].extensions; *extension; extension++)
            if (file_has_extension(path, *extension))
                return id;
    return N_LANGUAGES;
}

bool language_claims_file(const char *path)
{
    return claimant_of(path) < N_LANGUAGES;
}

LanguageId language_of_file(const char *path)
{
    return language_claims_file(path) ? claimant_of(path) : LANGUAGE_OPENCL;
}

bool language_named(const char *name, LanguageId *id)
{
    for (*id = 0; *id < N_LANGUAGES; ++*id)
        if (g_ascii_strcasecmp(name, languages[*id].name) == 0)
            return true;
    return false;
}

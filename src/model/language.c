#include "model/language.h"

#include "base/files.h"

const Language languages[N_LANGUAGES] = {
    [LANGUAGE_OPENCL] = {"opencl", {".cl"}, "__kernel", .has_offsets = true},
    [LANGUAGE_CUDA] = {"cuda",
                       {".cu", ".cuh"},
                       "__global__",
                       .sub_group_size = 32,
                       .barriers_ignore_finished = true,
                       .has_templates = true,
                       .is_translated = true},
};

LanguageId language_of_file(const char *path)
{
    for (LanguageId id = 0; id < N_LANGUAGES; id++)
        for (const char *const *extension = languages[id].extensions; *extension; extension++)
            if (file_has_extension(path, *extension))
                return id;
    return LANGUAGE_OPENCL;
}

bool language_named(const char *name, LanguageId *id)
{
    for (*id = 0; *id < N_LANGUAGES; ++*id)
        if (g_ascii_strcasecmp(name, languages[*id].name) == 0)
            return true;
    return false;
}

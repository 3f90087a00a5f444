#include "batch/worklist.h"

#include "base/files.h"
#include "model/settings.h"

#include <inttypes.h>

static void entry_clear(void *entry)
{
    g_free(((Entry *)entry)->file);
    g_free(((Entry *)entry)->kernel);
    json_decref(((Entry *)entry)->meta);
}

static void option_set_free(void *option_set)
{
    g_free(((OptionSet *)option_set)->digest);
    g_free(option_set);
}

char *size_label(const Size *size)
{
    g_autofree char *edges =
        size->items ? size_text(&size->items, 1) : size_text(size->global, size->dims);
    return g_strconcat(size->is_grid ? "grid " : "", edges, NULL);
}

/* Stored datasets are recognised by this text, so a new option may only add to it when it is given.
 */
static GString *option_set_text(const Job *job, const GArray *sizes)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < sizes->len; i++) {
        const Size *size = &g_array_index(sizes, Size, i);
        g_autofree char *label = size_label(size);
        g_string_append_printf(text, "%s%s ",
                               size->items     ? "-n "
                               : size->is_grid ? "--"
                                               : "-g ",
                               label);
    }
    settings_append(text, job, AFFECTS_STORED);
    return text;
}

const OptionSet *worklist_add_option_set(Worklist *worklist, const Job *job, const GArray *sizes)
{
    g_autoptr(GString) text = option_set_text(job, sizes);
    OptionSet option_set = {job, sizes, text_digest(text->str, text->len)};
    g_ptr_array_add(worklist->option_sets, g_memdup2(&option_set, sizeof option_set));
    return worklist->option_sets->pdata[worklist->option_sets->len - 1];
}

Worklist *worklist_new(const Job *job, const GArray *sizes, const GPtrArray *devices,
                       const char *model)
{
    g_autoptr(GString) options = option_set_text(job, sizes);
    if (job->platform >= 0)
        g_string_append_printf(options, " -p %d", job->platform);
    for (size_t i = 0; i < devices->len && devices->pdata[i]; i++)
        g_string_append_printf(options, " -d %s", (char *)devices->pdata[i]);
    if (model)
        g_string_append_printf(options, " --features all --model %s", model);
    Worklist *worklist = g_new0(Worklist, 1);
    *worklist = (Worklist){g_array_new(false, false, sizeof(Entry)),
                           g_ptr_array_new_with_free_func(option_set_free),
                           devices,
                           g_utf8_make_valid(options->str, -1),
                           .meta_names = g_ptr_array_new_with_free_func(g_free),
                           .all_features = model,
                           .shards = 1,
                           .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(worklist->entries, entry_clear);
    worklist_add_option_set(worklist, job, sizes);
    return worklist;
}

void worklist_free(Worklist *worklist)
{
    if (!worklist)
        return;
    g_array_unref(worklist->entries);
    g_ptr_array_unref(worklist->option_sets);
    g_clear_pointer(&worklist->seen, g_hash_table_unref);
    g_ptr_array_unref(worklist->meta_names);
    g_free(worklist->options);
    g_free(worklist->id);
    g_free(worklist);
}

static void add_file(Worklist *worklist, const char *file, const char *kernel,
                     const OptionSet *option_set)
{
    g_autofree char *whole = g_canonicalize_filename(file, NULL);
    g_autofree char *key = g_strjoin("\n", whole, option_set->digest, kernel, NULL);
    if (!g_hash_table_add(worklist->seen, text_digest(key, strlen(key))))
        return;
    /* "-" would be the standard input. */
    Entry entry = {g_strdup(g_str_equal(file, "-") ? "./-" : file), g_strdup(kernel), option_set};
    g_array_append_val(worklist->entries, entry);
}

/* `only` is NULL for those of all languages. */
static bool find_sources(const char *folder, const Language *only, GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(g_free);
    if (!file_find_all(folder, "", all, error))
        return false;
    for (size_t i = 0; i < all->len; i++) {
        const Language *language = &languages[language_of_file(all->pdata[i])];
        if (file_has_extension(all->pdata[i], language->extensions[0]) &&
            (!only || language == only))
            g_ptr_array_add(files, g_steal_pointer(&all->pdata[i]));
    }
    return true;
}

bool worklist_add(Worklist *worklist, const char *path, const char *kernel,
                  const OptionSet *option_set, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    const Language *only = option_set->job->source_language;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add(files, g_strdup(path));
    else if (!find_sources(path, only, files, error))
        return false;
    for (size_t i = 0; i < files->len; i++)
        add_file(worklist, files->pdata[i], kernel, option_set);
    if (worklist_inputs(worklist) > MAX_INPUTS)
        return fail(error, STATUS_INPUT_ERROR,
                    "files times devices are past the limit of %d; split the batch", MAX_INPUTS);
    return files->len > 0 || fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s holds no %s", path,
                                     only ? "source in that language" : ".cl file and no .cu file");
}

void worklist_label(Worklist *worklist, size_t first, json_t *meta)
{
    for (size_t i = first; i < worklist->entries->len; i++)
        g_array_index(worklist->entries, Entry, i).meta = json_incref(meta);
    const char *name = NULL;
    json_t *cell = NULL;
    json_object_foreach (meta, name, cell)
        if (!g_ptr_array_find_with_equal_func(worklist->meta_names, name, g_str_equal, NULL))
            g_ptr_array_add(worklist->meta_names, g_strdup(name));
}

bool worklist_finish(Worklist *worklist, GError **error)
{
    g_clear_pointer(&worklist->seen, g_hash_table_unref);
    worklist->id = text_digest(worklist->options, strlen(worklist->options));
    for (size_t i = 0; i < worklist->entries->len; i++) {
        const Entry *entry = &g_array_index(worklist->entries, Entry, i);
        /* So that "kernels", "./kernels" and "kernels/" are one batch. */
        g_autofree char *file = g_canonicalize_filename(entry->file, "/here");
        g_autofree char *text =
            g_strjoin("\n", worklist->id, file, entry->option_set->digest, entry->kernel, NULL);
        g_free(worklist->id);
        worklist->id = text_digest(text, strlen(text));
    }
    return worklist->entries->len > 0 ||
           fail(error, STATUS_INPUT_ERROR, "the manifest lists no kernel");
}

size_t worklist_inputs(const Worklist *worklist)
{
    return (size_t)worklist->entries->len * worklist->devices->len;
}

const Entry *worklist_entry(const Worklist *worklist, size_t input)
{
    return &g_array_index(worklist->entries, Entry, input / worklist->devices->len);
}

const char *worklist_device(const Worklist *worklist, size_t input)
{
    return worklist->devices->pdata[input % worklist->devices->len];
}

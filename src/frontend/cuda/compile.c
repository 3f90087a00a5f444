#include "frontend/cuda/compile.h"

#include "cuda/lower.h"
#include "frontend/clang.h"
#include "frontend/cuda/salvage.h"

/* The passes optimise it themselves, once it has OpenCL's address spaces. They take the kernels'
 * names and types from the debug information. */
#define ACTION                                                                                     \
    "-c -emit-llvm -Xclang -disable-llvm-passes -Xclang -debug-info-kind=standalone "              \
    "-fdebug-compilation-dir=. -fno-discard-value-names -Xclang -disable-lifetime-markers"
#define MOST_ROUNDS 8

/* The text has been preprocessed, and a macro can mention its own name. */
static GStrv without_macros(GStrv command)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = command; *word; word++)
        if (!g_str_has_prefix(*word, "-D"))
            g_strv_builder_add(builder, *word);
    return g_strv_builder_end(builder);
}

static char *missing_headers(const Preprocessed *source)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < source->missing->len; i++)
        g_string_append_printf(names, "%s'%s'", i ? ", " : "", (char *)source->missing->pdata[i]);
    return g_string_free(names, false);
}

/* What clang has made of a source. */
typedef struct {
    char *key;
    Preprocessed source; /* with its edits */
    Losses losses;
    GBytes *bitcode;
    char *warnings;
} Compiled;

static void compiled_clear(Compiled *compiled)
{
    g_free(compiled->key);
    preprocessed_clear(&compiled->source);
    losses_clear(&compiled->losses);
    g_clear_pointer(&compiled->bitcode, g_bytes_unref);
    g_free(compiled->warnings);
    *compiled = (Compiled){0};
}

static bool compile_what_compiles(GStrv command, Compiled *compiled, GError **error)
{
    Losses *losses = &compiled->losses;
    g_autoptr(GError) first = NULL;
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        g_autoptr(GBytes) text = preprocessed_bytes(&compiled->source);
        ClangRun run;
        if (!clang_start(&run, command, ACTION, text, error))
            return false;
        compiled->bitcode = clang_finish(&run, &compiled->warnings, first ? NULL : &first);
        if (compiled->bitcode)
            return true;
        if (!salvage_drop_errors(&compiled->source, command, losses))
            break;
    }
    return fail_with(error,
                     losses->n_losses ? &(GError *){g_error_copy(losses->losses->cause)} : &first);
}

/* The checks ask for the same source again at -O0, and clang's part is the same at every level. So
 * the last result is kept, and is only lent. */
static const Compiled *compile_once(const SourceRequest *request, const char *appendix, Unit *unit,
                                    GError **error)
{
    static Compiled last;
    Preprocessed source = {0};
    if (!preprocess_cuda(request, appendix, &source, unit, error))
        return NULL;
    g_auto(GStrv) command = without_macros(request->command);
    g_autofree char *words = g_strjoinv("\n", command);
    g_autofree char *missing = missing_headers(&source);
    g_autofree char *text = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source.text->str,
                                                          (gssize)source.text->len);
    g_autofree char *key = g_strconcat(words, request->clang_identity, missing, text, NULL);
    if (last.bitcode && g_str_equal(last.key, key)) {
        preprocessed_clear(&source);
        return &last;
    }
    compiled_clear(&last);
    last = (Compiled){g_steal_pointer(&key), source};
    salvage_drop_host_code(&last.source, !appendix);
    return compile_what_compiles(command, &last, error) ? &last : NULL;
}

static GError *with_hints(const GError *cause, const Preprocessed *source)
{
    GError *error = g_error_copy(cause);
    g_autofree char *missing = missing_headers(source);
    if (status_of(cause) != STATUS_COMPILE_ERROR)
        return error;
    if (*missing)
        error_append(&error, "\nThese headers were not found, and -I can add their folder: %s",
                     missing);
    else if (g_regex_match_simple("(undeclared identifier|unknown type name) '[A-Z]\\w*'",
                                  cause->message, G_REGEX_RAW, 0))
        error_append(&error, "\nIf the program's build defines that name, pass -DNAME=VALUE.");
    return error;
}

static void add_refused_kernel(Unit *unit, const char *name, SourceLine place, const GError *reason)
{
    Signature *kernel = list_add(unit, kernels);
    *kernel = (Signature){g_strdup(name), .language = LANGUAGE_CUDA, .place = place};
    signature_refuse(kernel, reason);
}

static bool has_kernel(const Unit *unit, const char *name, bool as_template)
{
    FOR_EACH (kernel, unit, kernels)
        if (g_str_has_prefix(kernel->name, name) &&
            (!kernel->name[strlen(name)] || (as_template && kernel->name[strlen(name)] == '<')))
            return true;
    return false;
}

static void add_losses(Unit *unit, const Losses *losses, const Preprocessed *source)
{
    const Loss *first = NULL;
    FOR_EACH (loss, losses, losses) {
        g_autoptr(GError) reason = with_hints(loss->cause, source);
        if (loss->is_kernel && !has_kernel(unit, loss->name, false))
            add_refused_kernel(unit, loss->name,
                               (SourceLine){g_strdup(loss->place.file), loss->place.line}, reason);
        /* A header that is installed later would not show in the cache. */
        unit->is_volatile |= loss->is_kernel && source->missing->len;
        first = first || loss->is_kernel ? first : loss;
    }
    g_autofree char *missing = missing_headers(source);
    if (*missing)
        *list_add(unit, departures) = g_strdup_printf(
            "oclude did not find %s, and took that as empty; if a kernel needs it, pass -I",
            missing);
    else if (first)
        *list_add(unit, departures) =
            g_strdup_printf("oclude left out code that it cannot compile, starting with %.*s",
                            (int)strcspn(first->cause->message, "\n"), first->cause->message);
}

static void add_unused_templates(Unit *unit, const Preprocessed *source)
{
    g_autoptr(Entities) entities = entities_read(source);
    for (size_t i = 0; i < entities->entities->len; i++) {
        const Entity *entity = entities->entities->pdata[i];
        if (!entity->is_kernel || !entity->is_template || !entity->body || !entity->name)
            continue;
        g_autofree char *name = g_strconcat(entity->scope, entity->name->text, NULL);
        if (has_kernel(unit, name, true))
            continue;
        SourceLine place = entity_place(entity, source);
        g_autoptr(GError) reason = NULL;
        error_set(&reason, STATUS_INPUT_ERROR, place.file, place.line,
                  "%s:%d: '%s' is a template that the file does not instantiate; give its "
                  "arguments, as in -k '%s<float, 256>'",
                  place.file, place.line, name, name);
        add_refused_kernel(unit, name, place, reason);
        list_last(unit, kernels)->is_template = true;
    }
}

static int compare_places(const void *a, const void *b)
{
    const Signature *first = a;
    const Signature *second = b;
    int order = g_strcmp0(first->place.file, second->place.file);
    order = order ? order : first->place.line - second->place.line;
    return order ? order : strcmp(first->name, second->name);
}

/* A variable that holds the kernel's address instantiates it, and tells the passes which it is. */
static char *ask_for_instance(const char *name)
{
    return name ? g_strdup_printf("#line 1 \"-k\"\n__device__ auto " CUDA_WANTED_KERNEL " = &%s;\n",
                                  name)
                : NULL;
}

static bool fail_for_loss(const Loss *loss, const Preprocessed *source, GError **error)
{
    return fail_with(error, &(GError *){with_hints(loss->cause, source)});
}

bool compile_cuda_unit(const SourceRequest *request, Unit *unit, GError **error)
{
    const char *instance = request->mending.kernel;
    g_autofree char *appendix = ask_for_instance(instance);
    const Compiled *compiled = compile_once(request, appendix, unit, error);
    if (!compiled)
        return false;
    const Preprocessed *source = &compiled->source;
    const Losses *losses = &compiled->losses;
    FOR_EACH (loss, losses, losses)
        if (g_str_equal(loss->name, CUDA_WANTED_KERNEL))
            return strstr(loss->cause->message, "'" CUDA_WANTED_KERNEL "'")
                       ? fail(error, STATUS_COMPILE_ERROR,
                              "'%s' names no single instance; its arguments must fit exactly one "
                              "template of that name",
                              instance)
                       : fail_for_loss(loss, source, error);
    if (!cuda_lower(compiled->bitcode, (Lowering){request->level, request->with_variables}, unit,
                    error))
        return false;
    unit->warnings = *compiled->warnings ? g_strdup(compiled->warnings) : NULL;
    unit->original = preprocessed_own_text(source);
    add_losses(unit, losses, source);
    if (!instance)
        add_unused_templates(unit, source);
    if (unit->n_kernels)
        qsort(unit->kernels, unit->n_kernels, sizeof(Signature), compare_places);
    return unit->n_kernels || !losses->n_losses || fail_for_loss(losses->losses, source, error);
}

GBytes *compile_cuda_text(const SourceRequest *request, GError **error)
{
    g_auto(Unit) unit = {0};
    g_auto(Preprocessed) source = {0};
    return preprocess_cuda(request, NULL, &source, &unit, error) ? preprocessed_bytes(&source)
                                                                 : NULL;
}

GBytes *compile_cuda_own_text(const SourceRequest *request, GError **error)
{
    g_auto(Unit) unit = {0};
    g_auto(Preprocessed) source = {0};
    return preprocess_cuda(request, NULL, &source, &unit, error) ? preprocessed_own_text(&source)
                                                                 : NULL;
}

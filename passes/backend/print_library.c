/* Prints the functions of library.cl that a kernel calls, each once for a type and an address
 * space. That file says how they are written. */
#include "backend/printer.h"

#define OPENING "\n/// "

static const char library[] =
#include "library.inc"
    ;

typedef struct {
    Printer *printer;
    const char *name;
    const char *type;
    Space space;
} Instance;

/* The text of the function that serves this name and type, or NULL. */
static char *find_function(const Instance *instance)
{
    for (const char *at = library; (at = strstr(at, OPENING));) {
        at += strlen(OPENING);
        if (*at != *instance->name)
            continue;
        const char *start = strchr(at, '\n');
        g_autofree char *line = g_strndup(at, start - at);
        g_auto(GStrv) words = g_strsplit(line, " ", -1);
        if (!g_pattern_match_simple(words[0], instance->name) ||
            !g_strv_contains((const char **)words + 1, instance->type))
            continue;
        const char *end = strstr(start, OPENING);
        return end ? g_strndup(start, end - start) : g_strdup(start);
    }
    return NULL;
}

static const char *print_function(const Instance *instance);

static const char *word_text(const Instance *instance, const char *word, const char *type)
{
    Printer *printer = instance->printer;
    const char *suffix = strrchr(instance->name, '_');
    suffix = suffix ? suffix + 1 : instance->name;
    if (g_str_equal(word, "T"))
        return instance->type;
    if (g_str_equal(word, "SPACE"))
        return space_text(instance->space);
    if (g_str_equal(word, "SUFFIX"))
        return suffix;
    if (g_str_equal(word, "MODE"))
        return text(printer, "'%c'", suffix[strlen(suffix) - 1]);
    if (g_str_has_suffix(word, "*"))
        word = text(printer, "%.*s%s", (int)strlen(word) - 1, word, suffix);
    const char *name =
        print_function(&(Instance){printer, word, *type ? type : instance->type, instance->space});
    return name ? name : refuse(printer, word);
}

static gboolean replace_word(const GMatchInfo *match, GString *result, void *instance)
{
    g_autofree char *word = g_match_info_fetch(match, 1);
    g_autofree char *type = g_match_info_fetch(match, 2);
    g_string_append(result, word_text(instance, word, type ? type : ""));
    return false;
}

/* Returns its printed name, or NULL if the library has none. Those that it calls come before it. */
static const char *print_function(const Instance *instance)
{
    Printer *printer = instance->printer;
    g_autofree char *body = find_function(instance);
    if (!body)
        return NULL;
    const char *name = text(printer, "oc_%s_%s%s", instance->name, instance->type,
                            strstr(body, "$SPACE") ? space_text(instance->space) + 1 : "");
    if (!first_mention(printer, name))
        return name;
    g_autoptr(GRegex) words = g_regex_new("\\$(\\w+\\*?)(?:<(\\w+)>)?", G_REGEX_RAW, 0, NULL);
    g_autofree char *printed =
        g_regex_replace_eval(words, body, -1, 0, 0, replace_word, (void *)instance, NULL);
    printer->uses_double |= strstr(printed, "double") != NULL;
    /* Several printed kernels may share a program. */
    g_string_append_printf(printer->globals, "#ifndef %s\n#define %s %s%s#endif\n", name, name,
                           name, printed);
    return name;
}

const char *library_name(Printer *printer, LLVMValueRef call)
{
    const Demangled *callee = &builtin_of(call)->call;
    const Param *first = &callee->params[0];
    Space space = first->is_pointer ? ir_space(LLVMGetOperand(call, 0)) : SPACE_PRIVATE;
    const char *name = print_function(&(Instance){printer, callee->name, first->type, space});
    return name ? name : callee->name;
}

/* Prints the functions of library.cl that a kernel calls, each once for a type, an address space
 * and a way of rounding. That file says how they are written. */
#include "backend/printer.h"

#define OPENING "\n/// "
#define ANY_MODE "_r?"

static const char library[] =
#include "library.inc"
    ;

typedef struct {
    Printer *printer;
    const char *type;
    Space space;
    char mode;
} Instance;

/* The opening line of the function that serves this name and type, or NULL. */
static const char *find_function(const char *name, const char *type)
{
    for (const char *at = library; (at = strstr(at, OPENING));) {
        at += strlen(OPENING);
        if (*at != *name)
            continue;
        g_autofree char *line = g_strndup(at, strcspn(at, "\n"));
        g_auto(GStrv) words = g_strsplit(line, " ", -1);
        if (g_pattern_match_simple(words[0], name) &&
            g_strv_contains((const char **)words + 1, type))
            return at;
    }
    return NULL;
}

static const char *print_function(const Instance *instance, const char *opening);

static const char *word_text(const Instance *instance, const char *word, const char *type)
{
    Printer *printer = instance->printer;
    if (g_str_equal(word, "T"))
        return instance->type;
    if (g_str_equal(word, "SPACE"))
        return space_text(instance->space);
    if (g_str_equal(word, "MODE"))
        return text(printer, "'%c'", instance->mode);
    Instance other = {printer, *type ? type : instance->type, instance->space, instance->mode};
    const char *opening = find_function(word, other.type);
    opening = opening ? opening : find_function(text(printer, "%s" ANY_MODE, word), other.type);
    g_assert(opening);
    return print_function(&other, opening);
}

static gboolean replace_word(const GMatchInfo *match, GString *result, void *instance)
{
    g_autofree char *word = g_match_info_fetch(match, 1);
    g_autofree char *type = g_match_info_fetch(match, 2);
    g_string_append(result, word_text(instance, word, type ? type : ""));
    return false;
}

/* Returns its name. Those that it calls come before it. */
static const char *print_function(const Instance *instance, const char *opening)
{
    Printer *printer = instance->printer;
    const char *start = strchr(opening, '\n');
    const char *end = strstr(start, OPENING);
    g_autofree char *body = end ? g_strndup(start, end - start) : g_strdup(start);
    g_autofree char *own = g_strndup(opening, strcspn(opening, " "));
    const char *name =
        text(printer, "oc_%s_%s%s", g_strdelimit(own, "?", instance->mode), instance->type,
             strstr(body, "$SPACE") ? space_text(instance->space) + 1 : "");
    if (!first_mention(printer, name))
        return name;
    g_autoptr(GRegex) words = g_regex_new("\\$(\\w+)(?:<(\\w+)>)?", G_REGEX_RAW, 0, NULL);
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
    const char *opening = callee->n_params ? find_function(callee->name, first->type) : NULL;
    if (!opening)
        return callee->name;
    Space space = first->is_pointer ? ir_space(LLVMGetOperand(call, 0)) : SPACE_PRIVATE;
    return print_function(
        &(Instance){printer, first->type, space, callee->name[strlen(callee->name) - 1]}, opening);
}

/* A driver's compiler takes seconds or minutes over thousands of guarded statements. But those have
 * few forms: most differ only in their variables and numbers. So a large kernel is printed as an
 * interpreter with one case per form. Its statements become words in the control argument: the
 * number of a form, and then the operands. Variables become slots in one array per type. */
#include "backend/printer.h"
#include "model/shadow.h"

#include <inttypes.h>

#define HOLE '\1'

typedef struct {
    const char *array; /* that holds a variable; NULL for a number */
    const char *type;  /* of the number, or of the variable's slot */
    uint64_t first;    /* in the form's first step */
    bool varies;
    bool is_wide; /* it takes two words */
} Operand;

typedef struct {
    char *pattern;    /* the statement, with a HOLE for each operand */
    GArray *operands; /* Operand */
    bool jumps;       /* one more word then has the target */
    size_t number;
} Form;

typedef struct {
    const Form *form;
    GArray *values; /* uint64_t, per operand */
    size_t start;   /* in words */
} Instance;

typedef struct {
    Printer *printer;
    const Steps *steps;
    Slots slots;
    GHashTable *arrays; /* type -> name */
    GHashTable *by_key;
    GPtrArray *forms;
    Instance *instances; /* per step */
} Interpreter;

static void form_free(Form *form)
{
    g_free(form->pattern);
    g_array_unref(form->operands);
    g_free(form);
}

static void interpreter_clear(Interpreter *interpreter)
{
    for (size_t i = 0; i < interpreter->steps->steps->len; i++)
        g_array_unref(interpreter->instances[i].values);
    g_free(interpreter->instances);
    g_ptr_array_unref(interpreter->forms);
    g_hash_table_unref(interpreter->by_key);
    g_hash_table_unref(interpreter->arrays);
    slots_clear(&interpreter->slots);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interpreter, interpreter_clear)

static const char *array_of(Interpreter *interpreter, const char *type)
{
    Printer *printer = interpreter->printer;
    const char *name = g_hash_table_lookup(interpreter->arrays, type);
    if (name)
        return name;
    name = text(printer, "oc_values%u", g_hash_table_size(interpreter->arrays));
    g_hash_table_insert(interpreter->arrays, (char *)type, (char *)name);
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(interpreter->slots.counts, type));
    declare_variable(printer, (Declared){STORAGE_VALUE, type, name, text(printer, "[%zu]", count)});
    return name;
}

/* The printer gives each constant of the IR a suffix, and none to numbers that a type needs. */
static bool read_operand(Interpreter *interpreter, const char *word, Operand *operand)
{
    const char *type = g_hash_table_lookup(interpreter->steps->types, word);
    if (type) {
        size_t slot = GPOINTER_TO_SIZE(g_hash_table_lookup(interpreter->slots.numbers, word));
        *operand = (Operand){array_of(interpreter, type), "uint", slot};
        return true;
    }
    if (!g_ascii_isdigit(*word))
        return false;
    char *suffix = NULL;
    uint64_t number = g_ascii_strtoull(word, &suffix, 0);
    *operand = (Operand){NULL,
                         g_str_equal(suffix, "U")    ? "uint"
                         : g_str_equal(suffix, "UL") ? "ulong"
                         : g_str_equal(suffix, "L")  ? "long"
                                                     : NULL,
                         number};
    return operand->type;
}

/* Fills in a form of the step's own, and returns what equal forms share. */
static char *take_apart(Interpreter *interpreter, const Step *step, Form *form)
{
    GString *pattern = g_string_new(NULL);
    GString *key = g_string_new(form->jumps ? "jump " : "");
    const char *done = step->statement ? step->statement : "1";
    const char *at = done;
    for (size_t length = 0; (length = steps_next_word(&at)); at += length) {
        g_autofree char *word = g_strndup(at, length);
        Operand operand;
        if (!read_operand(interpreter, word, &operand))
            continue;
        g_string_append_c(g_string_append_len(pattern, done, at - done), HOLE);
        g_string_append(key, operand.array ? operand.array : operand.type);
        g_string_append_c(key, ' ');
        g_array_append_val(form->operands, operand);
        done = at + length;
    }
    form->pattern = g_string_free(g_string_append(pattern, done), false);
    return g_string_free(g_string_append(key, form->pattern), false);
}

static Instance instance_of(Interpreter *interpreter, const Step *step)
{
    Form *own = g_new0(Form, 1);
    *own = (Form){NULL, g_array_new(false, false, sizeof(Operand)), step->target != NO_LABEL,
                  interpreter->forms->len};
    g_autofree char *key = take_apart(interpreter, step, own);
    Form *form = g_hash_table_lookup(interpreter->by_key, key);
    if (!form) {
        g_hash_table_insert(interpreter->by_key, g_steal_pointer(&key), form = own);
        g_ptr_array_add(interpreter->forms, form);
    }
    Instance instance = {form, g_array_new(false, false, sizeof(uint64_t))};
    for (size_t i = 0; i < own->operands->len; i++) {
        uint64_t value = g_array_index(own->operands, Operand, i).first;
        Operand *shared = &g_array_index(form->operands, Operand, i);
        shared->varies |= value != shared->first;
        shared->is_wide |= value > UINT32_MAX;
        g_array_append_val(instance.values, value);
    }
    if (form != own)
        form_free(own);
    return instance;
}

static size_t words_of(const Operand *operand)
{
    return operand->varies ? 1 + operand->is_wide : 0;
}

static size_t length_of(const Form *form)
{
    size_t length = 1 + form->jumps;
    for (size_t i = 0; i < form->operands->len; i++)
        length += words_of(&g_array_index(form->operands, Operand, i));
    return length;
}

static GBytes *encode(const Interpreter *interpreter)
{
    const Steps *steps = interpreter->steps;
    GArray *words = g_array_new(false, false, sizeof(uint32_t));
    for (size_t i = 0; i < steps->steps->len; i++) {
        const Instance *instance = &interpreter->instances[i];
        const Form *form = instance->form;
        g_array_append_val(words, (uint32_t){form->number});
        for (size_t k = 0; k < form->operands->len; k++) {
            uint64_t value = g_array_index(instance->values, uint64_t, k);
            g_array_append_vals(words, ((uint32_t[]){value, value >> 32}),
                                words_of(&g_array_index(form->operands, Operand, k)));
        }
        if (form->jumps)
            g_array_append_val(
                words,
                (uint32_t){interpreter->instances[steps_target(steps, steps_at(steps, i))].start});
    }
    size_t size = words->len * sizeof(uint32_t);
    return g_bytes_new_take(g_array_free(words, false), size);
}

static const char *operand_in(Printer *printer, const Operand *operand, size_t word)
{
    const char *bits = !operand->varies ? text(printer, "%" PRIu64 "UL", operand->first)
                       : operand->is_wide
                           ? text(printer, "upsample(oc_words[%zu], oc_words[%zu])", word + 1, word)
                           : text(printer, "oc_words[%zu]", word);
    const char *number = text(printer, "((%s)%s)", operand->type, bits);
    return operand->array ? text(printer, "%s[%s]", operand->array, number) : number;
}

static void append_form(Printer *printer, const Form *form)
{
    GString *body = printer->body;
    g_string_append_printf(body, "oc_form%zu:\n    oc_next += %zu;\n    %s", form->number,
                           length_of(form), form->jumps ? "if (" : "");
    const Operand *operand = (const Operand *)form->operands->data;
    size_t word = 1;
    for (const char *at = form->pattern; *at; at++) {
        if (*at != HOLE) {
            g_string_append_c(body, *at);
            continue;
        }
        g_string_append(body, operand_in(printer, operand, word));
        word += words_of(operand++);
    }
    if (form->jumps)
        g_string_append_printf(body, ") oc_next = oc_words[%zu];", word);
    g_string_append(body, "\n    goto oc_fetch;\n");
}

/* The forms stand outside the switch, since a barrier in an outlined body is a case of another. */
static void append_loop(Printer *printer, const GPtrArray *forms)
{
    declare_values_of(printer, "uint", "oc_next");
    g_string_append(printer->locals, "    __global const uint *oc_words;\n");
    g_string_append_printf(printer->body,
                           "oc_fetch:\n    oc_words = (__global const uint *)(oc_control + %zu) + "
                           "oc_next;\n    switch (*oc_words) {\n",
                           control_length(printer->kernel->facts->n_objects,
                                          plan_has(printer->kernel->plan, INSTRUMENTS_SHADOWING)));
    for (size_t i = 1; i < forms->len; i++)
        g_string_append_printf(printer->body, "    case %zu: goto oc_form%zu;\n", i, i);
    g_string_append(printer->body, "    }\n");
    for (size_t i = 0; i < forms->len; i++)
        append_form(printer, forms->pdata[i]);
}

void print_interpreter(Printer *printer, const Steps *steps)
{
    g_auto(Interpreter) interpreter = {
        printer,
        steps,
        slots_assign(steps),
        g_hash_table_new(g_str_hash, g_str_equal),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        g_ptr_array_new_with_free_func((GDestroyNotify)form_free),
        g_new0(Instance, steps->steps->len),
    };
    for (size_t i = 0; i < steps->steps->len; i++)
        interpreter.instances[i] = instance_of(&interpreter, steps_at(steps, i));
    for (size_t i = 1; i < steps->steps->len; i++)
        interpreter.instances[i].start =
            interpreter.instances[i - 1].start + length_of(interpreter.instances[i - 1].form);
    printer->kernel->facts->steps = encode(&interpreter);
    append_loop(printer, interpreter.forms);
}

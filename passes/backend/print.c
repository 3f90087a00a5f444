/* The kernel's frame: the prelude, its heading, and what runs before and after its own code. */
#include "backend/printer.h"
#include "model/image.h"
#include "model/trace.h"
#include "passes.h"

#include <inttypes.h>

static const char prelude[] =
#include "prelude.inc"
    ;

static bool has_shadow(const Kernel *kernel)
{
    return plan_has(kernel->plan, INSTRUMENTS_SHADOWING);
}

static const char *parameter(Printer *printer, const char *type, const char *name)
{
    g_string_append_printf(printer->outline.parameters, ", %s %s", type, name);
    g_string_append_printf(printer->outline.arguments, ", %s", name);
    return text(printer, "%s %s", type, name);
}

/* Because of QUIRK_SHARES_STRUCT_ARGUMENTS, and so that its address outlasts a barrier. */
static const char *own_copy(Printer *printer, size_t object, const char *type, const char *name)
{
    const Kernel *kernel = printer->kernel;
    bool is_shared = kernel->facts->objects[object].written &&
                     kernel_has_quirk(kernel, QUIRK_SHARES_STRUCT_ARGUMENTS);
    if (!is_shared && !is_resumable(kernel))
        return name;
    const char *copy = text(printer, "oc_%s", name);
    declare_variable(printer, (Declared){STORAGE_ADDRESSED, type, copy});
    g_string_append_printf(printer->copies, "    %s = %s;\n", copy, name);
    return copy;
}

static const char *parameter_text(Printer *printer, unsigned index)
{
    Kernel *kernel = printer->kernel;
    const Arg *arg = &kernel->signature->args[index];
    LLVMValueRef value = LLVMGetParam(kernel->function, index);
    const Object *object = kernel_object(kernel, object_id(kernel, value));
    const char *name = g_strdelimit(
        (char *)text(printer, "a%u_%s", index, g_str_is_ascii(arg->name) ? arg->name : ""),
        ".:[]<>, *-", '_');
    const char *use = name;
    const char *type = "sampler_t";

    if (arg->kind == ARG_IMAGE) {
        printer->needs_newer_language |= g_str_equal(arg->access, "read_write");
        type = text(printer, "__%s %s_t", arg->access, arg->image->name);
    } else if (arg->kind == ARG_LOCAL) {
        unsigned lanes = kernel_has_quirk(kernel, QUIRK_ALIGNS_LOCAL_BY_TYPE)
                             ? MIN(object->alignment / 8, MAX_NATIVE_LANES)
                             : 1;
        type = lanes > 1 ? text(printer, "__local ulong%u *", lanes) : "__local ulong *";
        use = text(printer, "((__local uchar *)%s)", name);
    } else if (arg->kind == ARG_VALUE && object->value) {
        unsigned alignment = 1;
        ir_byval_type(kernel->function, index, &alignment);
        type = text(printer, "oc_%s_arg%u", signature_symbol(kernel->signature), index);
        use = text(printer, "((__private uchar *)&%s)",
                   own_copy(printer, object_id(kernel, value), type, name));
        g_string_append_printf(printer->globals,
                               "typedef struct __attribute__((aligned(%u))) { uchar bytes[%" PRIu64
                               "]; } %s;\n",
                               alignment, MAX(object->size, 1), type);
    } else if (arg->kind != ARG_SAMPLER) {
        type = type_text(printer, LLVMTypeOf(value));
    }
    g_hash_table_insert(printer->names, value, (char *)use);
    return parameter(printer, type, name);
}

static const char *heading_text(Printer *printer)
{
    const Signature *signature = printer->kernel->signature;
    g_autoptr(GString) heading = g_string_new("__kernel ");
    const uint64_t *required = signature->required_local;
    if (required[0])
        g_string_append_printf(heading,
                               "__attribute__((reqd_work_group_size(%" PRIu64 ", %" PRIu64
                               ", %" PRIu64 ")))\n",
                               required[0], required[1], required[2]);
    if (signature->required_sub_group && !kernel_sub_group_size(printer->kernel))
        g_string_append_printf(heading, "__attribute__((intel_reqd_sub_group_size(%" PRIu64 ")))\n",
                               signature->required_sub_group);
    g_string_append_printf(heading, "void %s(", signature_symbol(signature));
    for (unsigned i = 0; i < signature->n_args; i++)
        g_string_append_printf(heading, "%s%s", i ? ", " : "", parameter_text(printer, i));
    if (!plan_is_plain(printer->kernel->plan)) {
        g_string_append_printf(heading, "%s%s", signature->n_args ? ",\n    " : "",
                               parameter(printer, "__global const ulong *restrict", "oc_control"));
        g_string_append_printf(heading, ", %s", parameter(printer, "__global ulong *", "oc_state"));
    }
    if (printer->kernel->is_traced || has_shadow(printer->kernel))
        g_string_append_printf(heading, ", %s",
                               parameter(printer, "__global ulong *",
                                         printer->kernel->is_traced ? "oc_trace" : "oc_shadow"));
    /* A driver may have a macro of the kernel's name, as PoCL has for `step`. */
    const char *name = signature_symbol(signature);
    return text(printer, "#pragma push_macro(\"%s\")\n#undef %s\n%s)\n#pragma pop_macro(\"%s\")\n",
                name, name, heading->str, name);
}

static void append_layout(GString *source, const Kernel *kernel)
{
    StateLayout layout =
        state_layout(kernel->objects->len, kernel->facts->n_sites, kernel->n_counters);
    const struct {
        const char *name;
        size_t value;
    } macros[] = {
        {"FUEL", CONTROL_FUEL},
        {"PROBE_SHIFT", CONTROL_PROBE_SHIFT},
        {"OBJECTS", CONTROL_OBJECTS},
        {"EXTENT", OBJECT_EXTENT},
        {"CAPACITY", OBJECT_CAPACITY},
        {"OBJECT_WORDS", OBJECT_WORDS},
        {"OUT_OF_FUEL", STATE_OUT_OF_FUEL},
        {"UNWRITTEN_LOCAL", STATE_UNWRITTEN_LOCAL},
        {"REACH", STATE_REACH},
        {"SITES", layout.sites},
        {"DISTANCE", SITE_DISTANCE},
        {"WITNESS", SITE_WITNESS},
        {"SITE_WORDS", SITE_WORDS},
        {"OFFSET_BITS", WITNESS_OFFSET_BITS},
        {"DISTANCE_SHIFT", DISTANCE_SHIFT},
        {"COUNTERS", layout.counters},
        {"SHARDS", COUNTER_SHARDS},
        {"SHARD_WORDS", layout.shard_words},
        {"VARIABLES", layout.variables},
        {"NORMALIZED", SAMPLER_NORMALIZED},
        {"PERIOD", TRACE_PERIOD},
        {"FIRST_FAULTY", TRACE_FIRST_FAULTY},
        {"ITEMS_AT", TRACE_ITEMS_AT},
        {"GROUPS", TRACE_GROUPS},
        {"START", ITEM_START},
        {"ROOM", ITEM_CAPACITY},
        {"LENGTH", ITEM_LENGTH},
        {"FAULT", ITEM_FAULT},
        {"FAULT_AT", ITEM_FAULT_AT},
        {"FAULT_ADDRESS", ITEM_FAULT_ADDRESS},
        {"ITEM_WORDS", ITEM_WORDS},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++)
        g_string_append_printf(source, "#define OC_%s %zu\n", macros[i].name, macros[i].value);
    if (plan_has(kernel->plan, INSTRUMENT_GUARDS))
        g_string_append(source, "#define OC_GUARDED\n");
    if (kernel->is_traced)
        g_string_append(source, "#define OC_TRACED\n");
}

static void append_extensions(GString *source, const Printer *printer)
{
    const struct {
        const char *name;
        bool wanted;
    } extensions[] = {
        {"cl_khr_fp64", printer->uses_double},
        {"cl_khr_fp16", printer->uses_half && !printer->kernel->plan->emulates_half},
        {"cl_khr_int64_base_atomics", printer->uses_int64_atomics},
        {"cl_khr_int64_extended_atomics", printer->uses_int64_atomics},
        {"cl_khr_3d_image_writes", true},
        {"cl_khr_subgroups", printer->needs_newer_language},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
        if (extensions[i].wanted)
            g_string_append_printf(source,
                                   "#ifdef %s\n#pragma OPENCL EXTENSION %s : enable\n#endif\n",
                                   extensions[i].name, extensions[i].name);
}

static bool may_have_to_repeat_probe(const Kernel *kernel)
{
    return kernel->specialisation && kernel_has_quirk(kernel, QUIRK_MISCOMPILES_BARRIERS);
}

/* A specialised kernel is probed only to see whether the driver has compiled its counters well. */
static bool sits_out(const Kernel *kernel)
{
    if (!kernel->specialisation)
        return !plan_is_plain(kernel->plan);
    return kernel->n_counters && may_have_to_repeat_probe(kernel) &&
           kernel->facts->has_branchy_barriers;
}

const char *anchor_text(const Kernel *kernel)
{
    return kernel_has_quirk(kernel, QUIRK_ADDS_BARRIERS_TO_BRANCHES) && !kernel->is_outlined
               ? "    oc_anchor(0);\n"
               : "";
}

/* It stands in the kernel itself, where a driver can skip a whole work-group at once. */
static const char *gate_text(const Kernel *kernel)
{
    return has_shadow(kernel) ? "    if (oc_sits_out() && !oc_is_neighbour())\n        return;\n"
           : sits_out(kernel) ? "    if (oc_sits_out())\n        return;\n"
                              : "";
}

static void append_opening(GString *source, Printer *printer)
{
    const Kernel *kernel = printer->kernel;
    g_string_append(source, printer->copies->str);
    declare_counters(printer);
    declare_meeting_variables(printer);
    if (plan_has(kernel->plan, INSTRUMENT_FUEL) && printer->has_loops) {
        declare_values_of(printer, "long", "oc_fuel oc_group_fuel");
        g_string_append(source,
                        "    oc_fuel = oc_tank();\n    oc_group_fuel = oc_control[OC_FUEL];\n");
    }
    if (has_shadow(kernel))
        append_shadow_opening(source, printer);
    if (kernel->is_traced) {
        declare_values_of(printer, "__global ulong *", "oc_mine oc_own_trace");
        declare_values_of(printer, "ulong", "oc_room oc_length");
        g_string_append(source, "    oc_open_trace();\n");
    }
    append_counter_starts(source, kernel, printer->has_loops);
}

static void append_statements(GString *source, Printer *printer)
{
    append_opening(source, printer);
    if (printer->kernel->barriers == BARRIERS_MEET)
        append_state_machine(source, printer);
    else
        g_string_append_printf(source, "%soc_exit:;\n", printer->body->str);
    append_flush(source, printer->kernel);
    if (printer->kernel->is_traced)
        g_string_append(source, "    oc_close_trace();\n");
    if (has_shadow(printer->kernel))
        append_shadow_closing(source, printer->kernel);
    if ((printer->kernel->n_counters || printer->kernel->is_traced ||
         has_shadow(printer->kernel)) &&
        printer->kernel->barriers != BARRIERS_NONE && !printer->kernel->is_outlined &&
        kernel_has_quirk(printer->kernel, QUIRK_COPIES_CODE_AFTER_JOINS) &&
        (sits_out(printer->kernel) || may_have_to_repeat_probe(printer->kernel)))
        g_string_append(source, "    oc_seal();\n");
}

static void append_kernel(GString *source, Printer *printer, const char *heading)
{
    g_autoptr(GString) statements = g_string_new(NULL);
    append_statements(statements, printer);
    g_string_append(source, printer->globals->str);
    const char *gate = gate_text(printer->kernel);
    if (printer->kernel->is_outlined)
        append_outlined(source, printer, heading, gate, statements->str);
    else
        g_string_append_printf(source, "%s{\n%s%s%s%s}\n", heading, printer->types->str,
                               printer->locals->str, gate, statements->str);
}

static Printer printer_for(Kernel *kernel)
{
    Printer printer = {
        .kernel = kernel,
        .globals = g_string_new(NULL),
        .types = g_string_new(NULL),
        .locals = g_string_new(NULL),
        .copies = g_string_new(NULL),
        .body = g_string_new(NULL),
        .cases = g_string_new(NULL),
        .texts = g_ptr_array_new_with_free_func(g_free),
        .names = g_hash_table_new(NULL, NULL),
        .declared = g_hash_table_new(g_str_hash, g_str_equal),
    };
    outline_init(&printer.outline);
    return printer;
}

static void printer_clear(Printer *printer)
{
    GString *texts[] = {printer->globals, printer->types, printer->locals,
                        printer->copies,  printer->body,  printer->cases};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], true);
    outline_clear(&printer->outline);
    g_hash_table_unref(printer->declared);
    g_hash_table_unref(printer->names);
    g_ptr_array_unref(printer->texts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, printer_clear)

static char *print_text(Kernel *kernel, bool interprets, GError **error)
{
    bool is_plain = plan_is_plain(kernel->plan);
    bool int64_atomics = kernel->plan->has_int64_atomics && !is_plain;
    g_auto(Printer) printer = printer_for(kernel);
    printer.uses_int64_atomics = int64_atomics;
    printer.interprets = interprets;
    kernel->facts->meeting_bytes = 0;

    const char *heading = heading_text(&printer);
    if (is_plain && kernel->facts->variables)
        refuse(&printer, "global variables without the hidden arguments");
    declare_objects(&printer);
    print_flow(&printer);
    if (printer.error) {
        fail_with(error, &printer.error);
        return NULL;
    }

    g_autoptr(GString) source = g_string_new(int64_atomics ? "#define OC_INT64_ATOMICS\n" : "");
    append_extensions(source, &printer);
    if (!is_plain)
        append_layout(source, kernel);
    append_counter_macros(source, kernel, printer.has_loops);
    g_string_append_printf(source, "%s\n", prelude);
    append_meeting_code(source, &printer);
    if (has_shadow(kernel))
        append_shadow_code(source, kernel);
    append_kernel(source, &printer, heading);
    kernel->facts->can_be_probed = sits_out(kernel);
    kernel->facts->emulates_half = printer.uses_half && kernel->plan->emulates_half;
    kernel->facts->needs_newer_language = printer.needs_newer_language;
    return g_strdup(source->str);
}

bool print_kernel(Kernel *kernel, GError **error)
{
    Facts *facts = kernel->facts;
    facts->source = print_text(kernel, false, error);
    if (!facts->source || !kernel->has_interpreter)
        return facts->source;
    facts->interpreter = print_text(kernel, true, error);
    return facts->interpreter;
}

/* The frame of a kernel whose work-items meet: the state machine, and what meetings.cl needs. */
#include "analysis/known.h"
#include "backend/printer.h"
#include "transform/meetings.h"

#include <inttypes.h>

/* For a kernel that is printed without a device. */
#define USUAL_MAX_GROUP_SIZE 1024

static const char meetings_code[] =
#include "meetings.inc"
    ;

static const char collectives_code[] =
#include "collectives.inc"
    ;

bool meetings_go_in_rounds(const Kernel *kernel)
{
    return kernel->barriers == BARRIERS_MEET &&
           (kernel->meetings.mail_bits || plan_is_plain(kernel->plan) ||
            signature_language(kernel->signature)->barriers_ignore_finished);
}

static uint64_t most_items(const Kernel *kernel)
{
    if (kernel->specialisation)
        return known_group_size(kernel);
    if (kernel->signature->required_local[0])
        return volume(kernel->signature->required_local);
    uint64_t of_device = kernel->plan->max_group_size;
    const Signature *signature = kernel->signature;
    uint64_t of_source =
        signature->most_items ? signature->most_items : signature_language(signature)->most_items;
    return MIN(of_device ? of_device : USUAL_MAX_GROUP_SIZE, of_source ? of_source : UINT64_MAX);
}

void append_meeting_code(GString *source, const Printer *printer)
{
    const Kernel *kernel = printer->kernel;
    if (kernel->facts->emulates_collectives)
        g_string_append_printf(source, "#undef OC_HAS_DOUBLES\n#define OC_HAS_DOUBLES %d\n%s\n",
                               printer->uses_double, collectives_code);
    if (!kernel->facts->sub_group_size && !kernel->meetings.counts_votes &&
        !meetings_go_in_rounds(kernel))
        return;
    const struct {
        const char *name;
        unsigned value;
    } macros[] = {
        {"LANES", kernel_sub_group_size(kernel)},
        {"NUMBER_BITS", MEETING_NUMBER_BITS},
        {"ATTEND_NAMED", ATTEND_NAMED},
        {"ATTEND_ACTIVE", ATTEND_ACTIVE},
        {"IN_ROUNDS", meetings_go_in_rounds(kernel)},
        {"HAS_MAIL", kernel->meetings.mail_bits > 0},
        {"HAS_DOUBLES", printer->uses_double},
        {"COMPARES_MASKS", kernel->meetings.compares_masks},
        {"IGNORES_FINISHED", signature_language(kernel->signature)->barriers_ignore_finished},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(macros); i++)
        g_string_append_printf(source, "#undef OC_%s\n#define OC_%s %u\n", macros[i].name,
                               macros[i].name, macros[i].value);
    g_string_append_printf(source, "#undef OC_MAIL\n#define OC_MAIL %s\n%s\n",
                           kernel->meetings.mail_bits > 32 ? "ulong" : "uint", meetings_code);
}

/* `copies` arrays with an element per work-item. */
static void declare_array(Printer *printer, const char *name, unsigned bits, unsigned copies)
{
    uint64_t items = most_items(printer->kernel);
    declare_variable(printer,
                     (Declared){STORAGE_SHARED, bits > 32 ? "__local ulong" : "__local uint", name,
                                text(printer, "%s[%" PRIu64 "]", copies > 1 ? "[2]" : "", items)});
    printer->kernel->facts->meeting_bytes += items * copies * bits / 8;
}

static void declare_flag(Printer *printer, const char *name)
{
    declare_variable(printer, (Declared){STORAGE_SHARED, "__local uint", name});
}

void declare_meeting_variables(Printer *printer)
{
    const Meetings *meetings = &printer->kernel->meetings;
    bool has_rounds = meetings_go_in_rounds(printer->kernel);
    if (printer->kernel->barriers == BARRIERS_MEET) {
        declare_flag(printer, "oc_leader");
        declare_flag(printer, "oc_apart");
        declare_values_of(printer, "uint", "oc_at");
    }
    if (has_rounds) {
        declare_flag(printer, "oc_alive");
        declare_flag(printer, "oc_busy");
        declare_values_of(printer, "uint", "oc_awaited oc_passes");
    }
    if (printer->kernel->facts->emulates_collectives)
        declare_array(printer, "oc_offers", 64, 1);
    if (meetings->counts_votes) {
        declare_variable(printer,
                         (Declared){STORAGE_SHARED, "volatile __local uint", "oc_ayes", "[3]"});
        declare_values_of(printer, "uint", "oc_poll");
    }
    if (has_rounds || meetings->mail_bits)
        declare_values_of(printer, "uint", "oc_round");
    if (!meetings->mail_bits)
        return;
    declare_values_of(printer, "OC_MAIL", "oc_named oc_sent");
    declare_array(printer, "oc_mail", meetings->mail_bits, has_rounds ? 1 : 2);
    if (has_rounds || meetings->compares_masks)
        declare_array(printer, "oc_masks", meetings->mail_bits, has_rounds ? 1 : 2);
    if (has_rounds)
        declare_array(printer, "oc_keys", 32, 1);
}

void append_state_machine(GString *source, const Printer *printer)
{
    bool has_rounds = meetings_go_in_rounds(printer->kernel);
    g_string_append_printf(source,
                           "    oc_at = OC_FINISHED;\n"
                           "    if (oc_item() == 0)\n        %soc_apart = 0;\n"
                           "oc_resume:\n    oc_barrier();\n%s%s"
                           "oc_dispatch:\n    switch (oc_at) {\n%s    }\n"
                           "%s"
                           "oc_meeting:\n    %s();\n"
                           "    if (!oc_apart && %s)\n        goto oc_resume;\n",
                           has_rounds ? "oc_alive = oc_busy = " : "", anchor_text(printer->kernel),
                           has_rounds ? "    oc_start_round();\n" : "", printer->cases->str,
                           printer->body->str, has_rounds ? "oc_end_round" : "oc_meet",
                           has_rounds ? "oc_alive == oc_round" : "oc_leader != OC_FINISHED");
}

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
static void append_array(GString *source, const Kernel *kernel, const char *name, unsigned bits,
                         unsigned copies)
{
    g_string_append_printf(source, "    __local %s %s%s[%" PRIu64 "];\n",
                           bits > 32 ? "ulong" : "uint", name, copies > 1 ? "[2]" : "",
                           most_items(kernel));
    kernel->facts->meeting_bytes += most_items(kernel) * copies * bits / 8;
}

void append_meeting_variables(GString *source, const Kernel *kernel)
{
    const Meetings *meetings = &kernel->meetings;
    bool has_rounds = meetings_go_in_rounds(kernel);
    if (kernel->barriers == BARRIERS_MEET)
        g_string_append(source,
                        "    __local uint oc_leader, oc_apart;\n    uint oc_at = OC_FINISHED;\n");
    if (has_rounds)
        g_string_append(source, "    __local uint oc_alive, oc_busy;\n"
                                "    uint oc_awaited = 0, oc_passes = 0;\n");
    if (meetings->counts_votes)
        g_string_append(source, "    volatile __local uint oc_ayes[3];\n    uint oc_poll = 0;\n");
    if (has_rounds || meetings->mail_bits)
        g_string_append(source, "    uint oc_round = 0;\n");
    if (!meetings->mail_bits)
        return;
    g_string_append(source, "    OC_MAIL oc_named = 0, oc_sent = 0;\n");
    append_array(source, kernel, "oc_mail", meetings->mail_bits, has_rounds ? 1 : 2);
    if (has_rounds || meetings->compares_masks)
        append_array(source, kernel, "oc_masks", meetings->mail_bits, has_rounds ? 1 : 2);
    if (has_rounds)
        append_array(source, kernel, "oc_keys", 32, 1);
}

void append_state_machine(GString *source, const Printer *printer)
{
    bool has_rounds = meetings_go_in_rounds(printer->kernel);
    g_string_append_printf(source,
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

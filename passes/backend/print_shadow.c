/* The frame of a checked kernel: the layout of its shadow memory, and the code that keeps it. */
#include "backend/printer.h"

static const char shadow_code[] =
#include "shadow.inc"

#include "masks.inc"
    ;

static const char lane_order_code[] =
#include "lane_order.inc"
    ;

// clang-format off
#define NAMED(constant) {#constant, constant}
// clang-format on

static const struct {
    const char *name;
    unsigned value;
} constants[] = {
    NAMED(SHADOW_LEADING_GROUPS), NAMED(SHADOW_ITEM_BITS),     NAMED(SHADOW_SLOTS),
    NAMED(SHADOW_SLOT_WORDS),     NAMED(SHADOW_LOCKS_AT),      NAMED(SHADOW_SLOTS_AT),
    NAMED(SHADOW_WITNESSES_AT),   NAMED(SHADOW_WATCHED_RACE),  NAMED(SHADOW_WATCHED_KEY),
    NAMED(SHADOW_ENTRIES),        NAMED(SHADOW_CLOCK_BITS),    NAMED(SHADOW_WHO_BITS),
    NAMED(ENTRY_CELLS),           NAMED(ENTRY_FIRST_CELL),     NAMED(ENTRY_CELL_SHIFT),
    NAMED(ENTRY_ORIGIN),          NAMED(ENTRY_START),          NAMED(ENTRY_FINDINGS),
    NAMED(ENTRY_UNSET),           NAMED(ENTRY_WORDS),          NAMED(RACE_OF_GROUPS),
    NAMED(RACE_WITH_COPY),        NAMED(RACE_OF_ITEMS),        NAMED(RACE_BENIGN_OF_GROUPS),
    NAMED(RACE_BENIGN_OF_ITEMS),  NAMED(N_RACE_CLASSES),       NAMED(FINDING_WRAPPED),
    NAMED(FINDING_NO_SLOT),       NAMED(FINDING_UNAWAITED),    NAMED(FINDING_UNSET_LOCAL),
    NAMED(KEY_GLOBAL_CELL_BITS),  NAMED(KEY_LOCAL_CELL_BITS),  NAMED(WITNESS_WHO),
    NAMED(WITNESS_VALUE),         NAMED(WITNESS_EPOCH),        NAMED(WITNESS_BARRIERS),
    NAMED(N_WITNESSED),           NAMED(TOUCH_READ),           NAMED(TOUCH_WRITE),
    NAMED(TOUCH_ATOMIC),          NAMED(TOUCH_PEEK),           NAMED(TOUCH_TYPES),
    NAMED(TOUCH_BY_COPY),         NAMED(TOUCH_LOCAL),          NAMED(MASK_ALIGNMENT),
    NAMED(RACE_OF_LANES),         NAMED(RACE_BENIGN_OF_LANES), NAMED(FINDING_LANES_WRAPPED),
    NAMED(FINDING_LANE_PAIR),     NAMED(CELL_LAST_WRITE),      NAMED(CELL_LOWEST_READ),
    NAMED(CELL_HIGHEST_READ),     NAMED(CELL_WORDS),           NAMED(SHADOW_LANE_BITS),
    NAMED(SHADOW_ACCESS_BITS),
};

void append_shadow_code(GString *source, const Kernel *kernel)
{
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        g_string_append_printf(source, "#define OC_%s %u\n", constants[i].name, constants[i].value);
    const Facts *facts = kernel->facts;
    g_string_append_printf(source, "#define OC_ORDERS_LANES %d\n#define OC_ORDERS_SOME_LANES %d\n",
                           facts->orders_lanes, facts->orders_some_lanes);
    g_string_append_printf(source, "#define OC_SHADOW_CONTROL %zu\n%s\n%s",
                           CONTROL_OBJECTS + OBJECT_WORDS * facts->n_objects, shadow_code,
                           facts->orders_lanes ? lane_order_code : "");
}

void append_shadow_opening(GString *source, Printer *printer)
{
    declare_values_of(printer, "uint",
                      "oc_who oc_global_clock oc_local_clock oc_image_clock oc_barriers "
                      "oc_slot_number oc_event oc_events oc_pending oc_nameless oc_lane_barriers "
                      "oc_local_since oc_global_since");
    declare_values_of(printer, "__global ulong *", "oc_slot");
    declare_variable(printer, (Declared){STORAGE_ADDRESSED, "uint", "oc_copy_of", "[32]"});
    g_string_append(source, "    oc_open_shadow();\n");
}

void append_shadow_closing(GString *source, const Kernel *kernel)
{
    bool has_copies = false;
    FOR_EACH (access, kernel->facts, shared_accesses)
        has_copies |= (access->touch & TOUCH_BY_COPY) != 0;
    if (has_copies || kernel->facts->takes_slot)
        g_string_append(source, "    oc_close_shadow();\n");
}

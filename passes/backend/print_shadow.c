/* The frame of a checked kernel: the layout of its shadow memory, and the code that keeps it. */
#include "backend/printer.h"

static const char shadow_code[] =
#include "shadow.inc"

#include "masks.inc"
    ;

// clang-format off
#define NAMED(constant) {#constant, constant}
// clang-format on

static const struct {
    const char *name;
    unsigned value;
} constants[] = {
    NAMED(SHADOW_LEADING_GROUPS), NAMED(SHADOW_ITEM_BITS),    NAMED(SHADOW_SLOTS),
    NAMED(SHADOW_SLOT_WORDS),     NAMED(SHADOW_LOCKS_AT),     NAMED(SHADOW_SLOTS_AT),
    NAMED(SHADOW_WITNESSES_AT),   NAMED(SHADOW_WATCHED_RACE), NAMED(SHADOW_WATCHED_KEY),
    NAMED(SHADOW_ENTRIES),        NAMED(SHADOW_CLOCK_BITS),   NAMED(SHADOW_WHO_BITS),
    NAMED(ENTRY_CELLS),           NAMED(ENTRY_FIRST_CELL),    NAMED(ENTRY_CELL_SHIFT),
    NAMED(ENTRY_ORIGIN),          NAMED(ENTRY_START),         NAMED(ENTRY_FINDINGS),
    NAMED(ENTRY_UNSET),           NAMED(ENTRY_WORDS),         NAMED(RACE_OF_GROUPS),
    NAMED(RACE_WITH_COPY),        NAMED(RACE_OF_ITEMS),       NAMED(RACE_BENIGN_OF_GROUPS),
    NAMED(RACE_BENIGN_OF_ITEMS),  NAMED(N_RACE_CLASSES),      NAMED(FINDING_WRAPPED),
    NAMED(FINDING_NO_SLOT),       NAMED(FINDING_UNAWAITED),   NAMED(FINDING_UNSET_LOCAL),
    NAMED(KEY_GLOBAL_CELL_BITS),  NAMED(KEY_LOCAL_CELL_BITS), NAMED(WITNESS_WHO),
    NAMED(WITNESS_VALUE),         NAMED(WITNESS_EPOCH),       NAMED(WITNESS_BARRIERS),
    NAMED(N_WITNESSED),           NAMED(TOUCH_READ),          NAMED(TOUCH_WRITE),
    NAMED(TOUCH_ATOMIC),          NAMED(TOUCH_PEEK),          NAMED(TOUCH_TYPES),
    NAMED(TOUCH_BY_COPY),         NAMED(TOUCH_LOCAL),         NAMED(MASK_ALIGNMENT),
};

void append_shadow_code(GString *source, const Kernel *kernel)
{
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        g_string_append_printf(source, "#define OC_%s %u\n", constants[i].name, constants[i].value);
    g_string_append_printf(source, "#define OC_SHADOW_CONTROL %zu\n%s\n",
                           CONTROL_OBJECTS + OBJECT_WORDS * kernel->facts->n_objects, shadow_code);
}

void append_shadow_opening(GString *source)
{
    g_string_append(
        source,
        "    if (oc_sits_out() && !oc_is_neighbour())\n        return;\n    oc_open_shadow();\n");
}

void append_shadow_closing(GString *source, const Kernel *kernel)
{
    bool has_copies = false;
    FOR_EACH (access, kernel->facts, shared_accesses)
        has_copies |= (access->touch & TOUCH_BY_COPY) != 0;
    if (has_copies || kernel->facts->takes_slot)
        g_string_append(source, "    oc_close_shadow();\n");
}

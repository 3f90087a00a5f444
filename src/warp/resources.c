#include "warp/resources.h"

#include <math.h>

#define WORD_BYTES 4
/* A compiler takes some registers for itself, and computes some values anew rather than keep them.
 */
#define USED ": Used "
#define BASE_REGISTERS 12
#define REGISTERS_PER_LIVE_WORD 0.9
#define REGISTER_STEP 8

/* NVIDIA's assembler reports each kernel's spills, and then its registers. */
static bool read_report(const char *log, const char *kernel, Resources *resources)
{
    g_autofree char *heading = g_strdup_printf("Function properties for %s\n", kernel);
    const char *own = strstr(log, heading);
    /* CUDA's names are mangled there. Without the heading, only a log of one kernel is clear. */
    if (!own && strstr(log, USED) != g_strrstr(log, USED))
        return false;
    g_autoptr(GRegex) pattern = g_regex_new("(\\d+) bytes spill stores.*?Used (\\d+) registers",
                                            G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, own ? own : log, 0, &match))
        return false;
    g_autofree char *spilled = g_match_info_fetch(match, 1);
    g_autofree char *used = g_match_info_fetch(match, 2);
    *resources = (Resources){g_ascii_strtod(used, NULL), g_ascii_strtod(spilled, NULL), true};
    return true;
}

bool resources_measure(Session *session, Resources *resources)
{
    const char *log = session_resource_log(session);
    return log && read_report(log, session->signature->name, resources);
}

static double registers_wanted(double live_words)
{
    return BASE_REGISTERS + REGISTERS_PER_LIVE_WORD * live_words;
}

static double most_live_words(const Script *script)
{
    unsigned most = 0;
    FOR_EACH (block, script, blocks)
        most = MAX(most, block->live_words);
    return most;
}

/* A compiler would rather spill than make a kernel that cannot be launched. */
Resources resources_model(const Gpu *gpu, const Capture *capture)
{
    double live = most_live_words(capture->script);
    double most = fmin(gpu->item_registers,
                       fmax(floor(gpu->unit_registers / (double)capture_group_size(capture)), 1));
    return (Resources){fmin(round(registers_wanted(live)), most),
                       WORD_BYTES * fmax(round(registers_wanted(live)) - most, 0)};
}

double resources_spilled_share(const Resources *resources, const Script *script, const Block *block)
{
    double spare = most_live_words(script) - block->live_words;
    double spilled = fmax(resources->spill_bytes / WORD_BYTES - spare, 0);
    return spilled / (spilled + resources->registers);
}

Occupancy occupancy_of(const Gpu *gpu, const Capture *capture, const Resources *resources)
{
    double warps = ceil((double)capture_group_size(capture) / gpu->warp_size);
    const Launch *launch = capture->launch;
    double local = (double)capture->program->declared_bytes[SPACE_LOCAL];
    for (size_t i = 0; i < launch->signature->n_args; i++)
        local += launch->signature->args[i].kind == ARG_LOCAL ? (double)launch_bytes(launch, i) : 0;
    double registers = ceil(resources->registers / REGISTER_STEP) * REGISTER_STEP;
    double by_size = fmin(floor(gpu->unit_warps / warps), gpu->unit_groups);
    double by_memory = floor(gpu->unit_local_bytes / fmax(local + gpu->reserved_local_bytes, 1));
    double by_registers =
        fmax(floor(gpu->unit_registers / (registers * warps * gpu->warp_size)), 1);
    double groups = fmin(by_size, fmin(by_memory, by_registers));
    Occupancy occupancy = {groups * warps / gpu->unit_warps, groups, warps, local};
    if (groups * warps < gpu->unit_warps)
        occupancy.limit = groups == by_size     ? LIMITED_BY_GROUP_SIZE
                          : groups == by_memory ? LIMITED_BY_LOCAL_MEMORY
                                                : LIMITED_BY_REGISTERS;
    return occupancy;
}

const char *occupancy_limit_name(const Occupancy *occupancy)
{
    static const char *const names[] = {[LIMITED_BY_GROUP_SIZE] = "group size",
                                        [LIMITED_BY_LOCAL_MEMORY] = "local memory",
                                        [LIMITED_BY_REGISTERS] = "registers"};
    return names[occupancy->limit];
}

/* A meeting of lanes starts out as three calls, of which meetings.cl defines the outer two:
 *
 *     oc_post(site, key, mask, value);  barrier();  present = oc_present(site, mask);
 *
 * That is all it takes if the whole work-group gets there together. Otherwise the kernel becomes a
 * state machine, in which each barrier is a stop. There a work-item waits for as many rounds as it
 * takes the others to come.
 *
 * Some functions work on whichever lanes took the same way. So their stops have ranks, and the
 * lanes that lag behind go first, until they have caught up or passed the others by. */
#include "transform/meetings.h"

enum { POST_SITE, POST_KEY };

typedef struct {
    LLVMValueRef post;
    size_t node;
    GArray *path; /* size_t: the headers of the loops around it, outermost first, and its node */
    size_t order; /* within the node */
} Stop;

LLVMValueRef meetings_build(Kernel *kernel, LaneMeeting meeting)
{
    LLVMTypeRef word = kernel_int_type(kernel, 64);
    LLVMValueRef value = meeting.value ? meeting.value : kernel_int(kernel, 32, 0);
    bool is_wide =
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 32 || kernel_sub_group_size(kernel) > 32;
    kernel->meetings.mail_bits = MAX(kernel->meetings.mail_bits, is_wide ? 64 : 32);
    kernel->meetings.compares_masks |=
        !LLVMIsAConstant(meeting.mask) && !plan_is_plain(kernel->plan);

    bool is_named = meeting.attendance == ATTEND_NAMED;
    LLVMValueRef site =
        kernel_add_site(kernel, is_named ? SITE_MASK : SITE_SUB_GROUP, meeting.place, NULL);
    uint64_t number = is_named ? meeting.function : LLVMConstIntGetZExtValue(site);
    kernel_call(kernel, "oc_post", NULL, site,
                kernel_int(kernel, 32, meeting.attendance << MEETING_NUMBER_BITS | number),
                meeting.mask, LLVMBuildZExtOrBitCast(kernel->builder, value, word, ""));
    LLVMValueRef barrier = kernel_build_barrier(kernel);
    if (!meeting.orders_memory)
        LLVMSetOperand(barrier, 0, kernel_int(kernel, 32, 1));
    return kernel_call(kernel, "oc_present", word, site, meeting.mask);
}

bool meetings_is_of_lanes(LLVMValueRef barrier)
{
    LLVMValueRef before = LLVMGetPreviousInstruction(barrier);
    return before && kernel_is_call(before, "oc_post");
}

static bool takes_active_lanes(LLVMValueRef instruction)
{
    return kernel_is_call(instruction, "oc_post") &&
           LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, POST_KEY)) >> MEETING_NUMBER_BITS ==
               ATTEND_ACTIVE;
}

/* In this order all of a loop comes before what follows it, which is not so among the nodes. */
static int earlier_first(const void *first, const void *second)
{
    const Stop *a = first;
    const Stop *b = second;
    for (size_t i = 0; i < MIN(a->path->len, b->path->len); i++)
        if (cfg_at(a->path, i) != cfg_at(b->path, i))
            return cfg_at(a->path, i) < cfg_at(b->path, i) ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void add_stop(GArray *stops, const Cfg *cfg, LLVMValueRef post, bool ends_trip)
{
    Stop stop = {post, cfg_index_of(cfg, post), g_array_new(false, false, sizeof(size_t)),
                 stops->len};
    for (size_t i = 0; i < cfg->loops->len; i++)
        if (bits_has(cfg_loop(cfg, i)->body, stop.node))
            g_array_append_val(stop.path, cfg_loop(cfg, i)->header);
    size_t last = ends_trip ? SIZE_MAX : stop.node;
    g_array_append_val(stop.path, last);
    g_array_append_val(stops, stop);
}

static void stop_clear(void *stop)
{
    g_array_unref(((Stop *)stop)->path);
}

/* Then no lane starts the next trip before the others have ended this one. */
static bool last_stop_gathers(const Cfg *cfg, const Loop *loop, const GArray *stops)
{
    const Stop *last = NULL;
    for (size_t i = 0; i < stops->len; i++) {
        const Stop *stop = &g_array_index(stops, Stop, i);
        if (bits_has(loop->body, stop->node) && (!last || earlier_first(last, stop) < 0))
            last = stop;
    }
    if (!last || !takes_active_lanes(last->post) ||
        cfg->nodes[last->node].depth != cfg->nodes[loop->header].depth)
        return false;
    const GArray *predecessors = cfg->nodes[loop->header].predecessors;
    for (size_t i = 0; i < predecessors->len; i++)
        if (bits_has(loop->body, cfg_at(predecessors, i)) &&
            !cfg_dominates(cfg, last->node, cfg_at(predecessors, i)))
            return false;
    return true;
}

/* A stop at the header that ranks after the whole loop keeps lanes of different trips apart. */
static void gather_trips(Kernel *kernel, const Cfg *cfg, GArray *stops, GPtrArray *barriers)
{
    for (size_t i = cfg->loops->len; i-- > 0;) {
        const Loop *loop = cfg_loop(cfg, i);
        if (!cfg_loop_has(cfg, loop, takes_active_lanes) || last_stop_gathers(cfg, loop, stops))
            continue;
        LLVMValueRef start = ir_first_after_phis(cfg->nodes[loop->header].block);
        LLVMPositionBuilderBefore(kernel->builder, start);
        LLVMValueRef present =
            meetings_build(kernel, (LaneMeeting){ir_place(start), ATTEND_ACTIVE,
                                                 .mask = kernel_int(kernel, 64, UINT64_MAX)});
        LLVMValueRef barrier = LLVMGetPreviousInstruction(present);
        g_ptr_array_add(barriers, barrier);
        add_stop(stops, cfg, LLVMGetPreviousInstruction(barrier), true);
    }
}

static void rank_stops(Kernel *kernel, const Cfg *cfg, GPtrArray *barriers)
{
    g_autoptr(GArray) stops = g_array_new(false, false, sizeof(Stop));
    g_array_set_clear_func(stops, stop_clear);
    for (size_t i = 0; i < barriers->len; i++)
        if (meetings_is_of_lanes(barriers->pdata[i]))
            add_stop(stops, cfg, LLVMGetPreviousInstruction(barriers->pdata[i]), false);
    gather_trips(kernel, cfg, stops, barriers);
    g_array_sort(stops, earlier_first);
    for (size_t rank = 0; rank < stops->len; rank++) {
        LLVMValueRef post = g_array_index(stops, Stop, rank).post;
        if (takes_active_lanes(post))
            LLVMSetOperand(post, POST_KEY,
                           kernel_int(kernel, 32, ATTEND_ACTIVE << MEETING_NUMBER_BITS | rank));
    }
}

/* oc_meeting(site) waits until every work-item is at a stop or has ended. At that of a barrier, it
 * is a fault unless all come to this one.
 *
 * The printer makes the jumps to and from the one real barrier. As edges they would let any meeting
 * resume after any other, which no work-item does. The dispatch would then be all that dominates
 * the code after a meeting, and need a phi for each value that lives across any of them. The calls
 * keep the graph that a work-item follows, which the counters, the traces and the loops rest on. */
static void build_stop(Kernel *kernel, LLVMValueRef waiting)
{
    LLVMValueRef site = meetings_is_of_lanes(waiting)
                            ? LLVMGetOperand(LLVMGetPreviousInstruction(waiting), POST_SITE)
                            : kernel_add_site(kernel, SITE_BARRIER, ir_place(waiting), NULL);
    LLVMPositionBuilderBefore(kernel->builder, waiting);
    kernel_call(kernel, "oc_meeting", NULL, site);
    if (builtin_kind(waiting) == BUILTIN_BARRIER)
        LLVMInstructionEraseFromParent(waiting);
}

void meetings_make_stops(Kernel *kernel, const Cfg *cfg, GPtrArray *barriers)
{
    rank_stops(kernel, cfg, barriers);
    for (size_t i = 0; i < barriers->len; i++)
        build_stop(kernel, barriers->pdata[i]);
}

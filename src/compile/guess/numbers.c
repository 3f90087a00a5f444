#include "compile/guess/numbers.h"

#include "compile/guess/text.h"

#include <inttypes.h>

#define GROUP_WORDS "BLOCK|GROUP|LOCAL|TILE|THREADS|WORK_?ITEMS|L_?SIZE|(^|_)(WG|LS|LW|BS)"
#define USUAL_SIZE 64
#define USUAL_EDGE 16
#define UNROLLED_TRIPS 4
#define MOST_CHOICES 4

static const NameRule named_numbers[] = {
    {"^(USE|HAS|HAVE|IS|WITH|ENABLE|DO)_", "1"},
    {"OFFSET|(?<!F)INIT|(^|_)(START|BEGIN|MIN|PAD|PADDING|ZERO|IDENTITY|NEUTRAL)($|[_0-9])", "0"},
    {"WARP|WAVE|(SIMD_?(GROUP)?|SUB_?GROUP)_?(SIZE|WIDTH)", "32"},
    {"LOG|SHIFT|BITS|VEC|LANES|UNROLL|CHANNELS|PER_?(THREAD|ITEM|WI|WORK)|(^|_)WPT", "4"},
    {"RADIUS|HALO|BORDER|ANCHOR|DILAT|^STRIDE_?[DHWXYZ]$|(^|_)(RAD|ONE)($|_)", "1"},
    {"EPS|TOLERANCE", "1e-6f"},
    {"ALPHA|BETA|GAMMA|SIGMA|OMEGA|SCALE|THRESH|(^|_)(DT|DX|DY|DZ)($|_)", "0.5f"},
    {"(^|_)PI($|_)", "3.14159265f"},
    {"(FILT(ER)?|KERN(EL)?|MASK|WIN|WINDOW)_?(SIZE|SZ|WIDTH|HEIGHT|[WH]$)|(^|_)[FK]SIZE|(^|_)DIMS?"
     "$",
     "3"},
    {0},
};

static unsigned axis_of(const char *name)
{
    return text_has(name, "(?i)(Y|1|HEIGHT|ROWS)$") ? 1
           : text_has(name, "(?i)_Z$|_2$|DEPTH$")   ? 2
                                                    : 0;
}

/* A local array has a cell for each work-item, or one for each along an edge of the group. */
static uint64_t size_for(const Evidence *evidence, const char *name)
{
    const Job *job = evidence->job;
    const char *code = evidence->code;
    bool is_flat = !text_has(code, "get_(local|global|group)_id\\s*\\(\\s*[12]");
    bool is_whole_array = text_has(code, "local\\b[^;(){}\\[]*\\[\\s*%s\\s*\\]\\s*[;,]", name) ||
                          text_has(code, "reqd_work_group_size\\s*\\(\\s*%s\\s*,\\s*1\\s*,", name);
    bool is_of_group =
        is_whole_array || text_has(name, "(?i)" GROUP_WORDS) ||
        text_has(code, "(local\\b[^;(){}]*\\[|reqd_work_group_size)[^;{}]*\\b%s\\b", name);
    unsigned axis = is_flat ? 0 : axis_of(name);
    if (is_of_group && job->local_dims)
        return is_whole_array ? volume(job->geometry.local) : job->geometry.local[axis];
    g_autoptr(GPtrArray) uses = text_matches(code, "\\b%s\\b", name);
    /* Room for a tile and its halo does no harm where nothing else depends on the size. */
    if (is_whole_array && !is_flat && uses->len == 1)
        return 4 * (uint64_t)USUAL_EDGE * USUAL_EDGE;
    if (is_of_group)
        return is_flat || is_whole_array ? USUAL_SIZE : axis == 2 ? 1 : USUAL_EDGE;
    if (text_has(code, "\\b(?!return\\b|else\\b)\\w+\\s+\\w+\\s*(\\[[^\\]]*\\])*\\[[^\\]]*\\b%s\\b",
                 name))
        return USUAL_EDGE;
    if (text_has(code, "#\\s*pragma\\s+unroll\\s+for\\s*\\([^;]*;[^;]*<=?\\s*%s\\b", name))
        return UNROLLED_TRIPS;
    return job->geometry.dims &&
                   text_has(name, "(?i)^[NM][XYZ]?$|WIDTH|HEIGHT|SIZE|LENGTH|ROWS|COLS")
               ? job->geometry.global[axis]
               : USUAL_SIZE;
}

/* Labels that are names get their rank among the code's cases, so that no two are equal. */
static void offer_label(const char *code, const char *name, GPtrArray *offers)
{
    g_autoptr(GPtrArray) labels = text_matches(code, "\\bcase\\s+(\\w+)\\s*:");
    for (unsigned i = 0; i < labels->len; i++)
        if (g_str_equal(((Match *)labels->pdata[i])->groups[1], name)) {
            offer(offers, name, "%u", i);
            return;
        }
}

void numbers_offer_choices(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    const char *code = evidence->code;
    offer_label(code, name, offers);
    g_autofree char *label =
        text_find(code, "\\bswitch\\s*\\(\\s*%s\\s*\\)\\s*\\{\\s*case\\s+(\\w+)", name);
    if (label)
        offer(offers, name, "%s", label);
    g_autoptr(GPtrArray) tests =
        text_matches(code, "^[ \\t]*#[ \\t]*(?:el)?if\\b.*?\\b%s\\s*==\\s*([1-9]\\d*)\\b", name);
    for (size_t i = 0; i < tests->len && offers->len < MOST_CHOICES; i++)
        offer(offers, name, "%s", ((Match *)tests->pdata[i])->groups[1]);
    /* A list of allowed values stands before an #error. */
    g_autofree char *allowed =
        text_find(code, "^[ \\t]*#[ \\t]*if\\b.*?\\b%s\\s*!=\\s*(\\d+)\\b.*\\s*#\\s*error", name);
    if (allowed)
        offer(offers, name, "%s", allowed);
    /* What has a special case for one small number is small itself, like a count of channels. */
    if (text_has(code, "^[ \\t]*#[ \\t]*(?:el)?if\\b.*\\b%s\\s*!=\\s*[2-4]\\b", name))
        offer(offers, name, "1");
}

void numbers_offer(const Evidence *evidence, const char *name, GPtrArray *offers)
{
    const char *code = evidence->code;
    /* An array in a struct is short, and mostly has an element for each axis. */
    if (text_has(code, "(\\.|->)\\w+\\[\\s*%s\\s*\\]", name))
        offer(offers, name, "%d", text_has(name, "(?i)^Y|_Y$"));
    if (!text_has(code, "reqd_work_group_size\\s*\\([^)]*\\b%s\\b", name))
        offer_by_name(offers, name, named_numbers);
    if (text_has(code, "(<<|>>)=?\\s*\\(?%s\\b", name))
        offer(offers, name, "4");
    if (!text_has(name, "(?i)(^|_)NUM_|COUNT") &&
        text_has(code, "\\.\\d*f?\\s*[-+*/]\\s*%s\\b|\\b%s\\s*[-+*/]\\s*\\d+\\.", name, name))
        offer(offers, name, "0.5f");
    if (text_has(code, "(?:\\bif\\s*\\(|&&|\\|\\|)\\s*!?%s\\s*(?:\\)|&&|\\|\\|)|[=(]\\s*%s\\s*\\?",
                 name, name))
        offer(offers, name, "1");
    offer(offers, name, "%" PRIu64, size_for(evidence, name));
    OFFER_EACH(offers, name, "1.0f", "4", "1");
}

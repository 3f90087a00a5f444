#include "search/geometry.h"

#include "run/limits.h"

#include <math.h>

#define USUAL_GROUP 256
#define WARP 32

static bool global_is_given(const Shaper *shaper)
{
    return shaper->job->geometry.dims > 0;
}

static uint64_t wanted_items(const Shaper *shaper)
{
    return shaper->job->items ? shaper->job->items : DEFAULT_ITEMS;
}

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

/* About `items` work-items, as near to a square or cube as the local size allows. */
static Geometry spread(unsigned dims, uint64_t items, const uint64_t local[3])
{
    Geometry geometry = {dims, {1, 1, 1}, {local[0], local[1], local[2]}};
    g_assert(dims <= 3);
    double left = (double)items;
    for (unsigned d = 0; d < dims; d++) {
        double groups = round(pow(left, 1.0 / (dims - d)) / (double)local[d]);
        geometry.global[d] = local[d] * (uint64_t)fmax(groups, 1);
        left /= (double)geometry.global[d];
    }
    return geometry;
}

Geometry shaper_real(const Shaper *shaper, const uint64_t local[3])
{
    if (!global_is_given(shaper))
        return spread(shaper->dims, wanted_items(shaper), local);
    Geometry geometry = {.dims = shaper->dims};
    for (unsigned d = 0; d < 3; d++) {
        geometry.local[d] = local[d];
        geometry.global[d] = round_up(shaper->job->geometry.global[d], local[d]);
    }
    return geometry;
}

Geometry shaper_reference(const Shaper *shaper, const uint64_t local[3])
{
    static const uint64_t edges[] = {1, 1024, 64, 16};
    Geometry geometry = shaper_real(shaper, local);
    const uint64_t *given = shaper->job->geometry.global;
    unsigned spanned = shaper->dims;
    if (global_is_given(shaper))
        spanned = (given[0] > 1) + (given[1] > 1) + (given[2] > 1);
    uint64_t longest = MAX(given[0], MAX(given[1], given[2]));
    for (unsigned d = 0; d < shaper->dims; d++) {
        /* Unequal edges stay unequal, so that a width is not taken for a height. */
        uint64_t edge = edges[spanned] / (global_is_given(shaper) && given[d] < longest ? 2 : 1);
        geometry.global[d] =
            global_is_given(shaper) && given[d] == 1 ? local[d] : round_up(edge, local[d]);
    }
    return geometry;
}

static bool fits(const Shaper *shaper, const uint64_t local[3])
{
    for (unsigned d = 0; d < 3; d++)
        if (local[d] == 0 || (d >= shaper->dims && local[d] > 1))
            return false;
    if (!limits_check_group(shaper->program, shaper->device, local, NULL))
        return false;
    Geometry real = shaper_real(shaper, local);
    if (!global_is_given(shaper))
        return volume(real.global) <= 2 * wanted_items(shaper);
    return shaper->job->pad || volume(real.global) == volume(shaper->job->geometry.global);
}

/* Large, in whole warps and about square; in -n's case also close to the size that was asked for.
 */
static double merit(const Shaper *shaper, const uint64_t local[3])
{
    Geometry real = shaper_real(shaper, local);
    uint64_t size = volume(local);
    double asked = (double)(global_is_given(shaper) ? volume(shaper->job->geometry.global)
                                                    : wanted_items(shaper));
    double miss = fabs(log2((double)volume(real.global) / asked));
    g_assert(shaper->dims <= 3);
    double skew = 0;
    for (unsigned d = 1; d < shaper->dims; d++)
        skew += fabs(log2((double)local[d - 1] / (double)local[d]) - 0.1);
    return log2((double)size) + (size % WARP == 0) + 1.5 * ((size & (size - 1)) == 0) - 0.2 * skew -
           (miss > 0.15 ? 20 * miss : 0);
}

/* A kernel that never sees its group can use smaller ones, to reach every compute unit. */
static uint64_t largest_useful_group(const Shaper *shaper, uint64_t kernel_limit)
{
    uint64_t largest = MIN(USUAL_GROUP, MAX(kernel_limit, 1));
    uint64_t items =
        global_is_given(shaper) ? volume(shaper->job->geometry.global) : wanted_items(shaper);
    uint64_t units = json_get_int(shaper->device, "compute_units");
    while (!json_get_bool(shaper->program->facts, "knows_groups") && largest > 64 &&
           items / largest < units)
        largest /= 2;
    return largest;
}

static void choose_local(Shaper *shaper, uint64_t largest)
{
    double best = -INFINITY;
    for (uint64_t x = 1; x <= largest; x++) {
        for (uint64_t y = 1; x * y <= largest && (y == 1 || shaper->dims > 1); y++) {
            for (uint64_t z = 1; x * y * z <= largest && (z == 1 || shaper->dims > 2); z++) {
                const uint64_t local[3] = {x, y, z};
                if (merit(shaper, local) > best && fits(shaper, local)) {
                    best = merit(shaper, local);
                    memcpy(shaper->local, local, sizeof local);
                }
            }
        }
    }
}

static bool take_required(Shaper *shaper, const json_t *required, GError **error)
{
    const Job *job = shaper->job;
    json_ints_value(required, shaper->local, 3);
    unsigned dims = shaper->local[2] > 1 ? 3 : shaper->local[1] > 1 ? 2 : 1;
    shaper->dims = MAX(shaper->dims, dims);
    g_autofree char *text = size_text(shaper->local, shaper->dims);
    const char *name = shaper->program->signature->name;
    if (job->local_dims && memcmp(shaper->local, job->geometry.local, sizeof shaper->local) != 0)
        return fail(error, STATUS_INPUT_ERROR,
                    "'%s' requires a local size of %s (reqd_work_group_size); leave -l out", name,
                    text);
    if (global_is_given(shaper) && !job->pad &&
        volume(shaper_real(shaper, shaper->local).global) != volume(job->geometry.global))
        return fail(
            error, STATUS_INPUT_ERROR,
            "'%s' requires a local size of %s (reqd_work_group_size), which does not divide -g; "
            "change -g, or round it up with --pad",
            name, text);
    return true;
}

bool shaper_init(Shaper *shaper, const Job *job, const Program *program, const json_t *device,
                 uint64_t kernel_limit, GError **error)
{
    const json_t *required = json_object_get(program->signature->json, "required_local");
    *shaper =
        (Shaper){job, program, device, job->geometry.dims, {1, 1, 1}, required || job->local_dims};
    if (!global_is_given(shaper))
        shaper->dims = MAX(json_get_int(program->facts, "dims"), job->local_dims);
    if (required && !take_required(shaper, required, error))
        return false;
    if (job->local_dims)
        memcpy(shaper->local, job->geometry.local, sizeof shaper->local);
    if (!shaper->local_is_fixed)
        choose_local(shaper, largest_useful_group(shaper, kernel_limit));
    Geometry real = shaper_real(shaper, shaper->local);
    return limits_check_group(program, device, shaper->local, error) &&
           limits_check_geometry(&real, error);
}

static void offer(const Shaper *shaper, GArray *sizes, uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t local[3] = {x, y, z};
    for (size_t i = 0; i < sizes->len; i++)
        if (memcmp(sizes->data + i * sizeof local, local, sizeof local) == 0)
            return;
    if (x <= UINT16_MAX && y <= UINT16_MAX && fits(shaper, local))
        g_array_append_vals(sizes, local, 1);
}

/* A local array is often as large as the group, or that and a border. */
static void offer_for_array(const Shaper *shaper, GArray *sizes, const json_t *shape)
{
    size_t axes = json_array_size(shape);
    uint64_t x = json_at_int(shape, axes - 1);
    uint64_t y = axes > 1 ? json_at_int(shape, axes - 2) : 1;
    offer(shaper, sizes, x, y, 1);
    offer(shaper, sizes, y, x, 1);
    offer(shaper, sizes, x * y, 1, 1);
    offer(shaper, sizes, x, 1, 1);
    if (x > 2 && y > 2)
        offer(shaper, sizes, x - 2, y - 2, 1);
}

GArray *shaper_alternatives(const Shaper *shaper)
{
    static const uint64_t edges[] = {256, 128, 64, 32, 16, 512, 1024, 8, 4, 2, 1};
    GArray *sizes = g_array_new(false, false, sizeof shaper->local);
    if (shaper->local_is_fixed)
        return sizes;
    offer(shaper, sizes, shaper->local[0], shaper->local[1], shaper->local[2]);
    size_t id = 0;
    json_t *object = NULL;
    json_array_foreach (shaper->program->objects, id, object)
        if (json_get_int(object, "space") == SPACE_LOCAL &&
            json_array_size(json_object_get(object, "shape")))
            offer_for_array(shaper, sizes, json_object_get(object, "shape"));
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        offer(shaper, sizes, edges[i], edges[i], 1);
        offer(shaper, sizes, edges[i], edges[i], edges[i]);
        offer(shaper, sizes, edges[i], edges[i] / 4, 1);
        offer(shaper, sizes, edges[i], 1, 1);
        if (edges[i] == 64)
            offer(shaper, sizes, 1, edges[i], 1);
    }
    return sizes;
}

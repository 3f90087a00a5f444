#include "search/geometry.h"

#include "run/limits.h"

#include <math.h>

#define USUAL_GROUP 256
#define WARP 32

static bool global_is_given(const Geometries *geometries)
{
    return geometries->job->geometry.dims > 0;
}

/* Then the global size follows from the local one. */
static bool grid_is_given(const Geometries *geometries)
{
    return geometries->job->grid_dims > 0;
}

static uint64_t wanted_items(const Geometries *geometries)
{
    return geometries->job->items ? geometries->job->items : DEFAULT_ITEMS;
}

static uint64_t round_up(uint64_t value, uint64_t step)
{
    return (value + step - 1) / step * step;
}

static bool has_one_group(const Geometries *geometries, unsigned dimension)
{
    return geometries->dropped_ids & IDS_GROUP(dimension);
}

/* The dimensions from `first` on that can have many work-groups. */
static unsigned count_spanned(const Geometries *geometries, unsigned first)
{
    unsigned count = 0;
    for (unsigned d = first; d < geometries->dims; d++)
        count += !has_one_group(geometries, d);
    return count;
}

/* About as many work-items as are wanted, as near to a square or cube as the local size allows. */
static Geometry spread(const Geometries *geometries, const uint64_t local[3])
{
    unsigned dims = geometries->dims;
    Geometry geometry = {dims, {1, 1, 1}, {local[0], local[1], local[2]}};
    g_assert(dims <= 3);
    double left = (double)wanted_items(geometries);
    for (unsigned d = 0; d < dims; d++) {
        geometry.global[d] = local[d];
        left /= has_one_group(geometries, d) ? (double)local[d] : 1;
    }
    for (unsigned d = 0; d < dims; d++) {
        if (has_one_group(geometries, d))
            continue;
        double groups = round(pow(left, 1.0 / count_spanned(geometries, d)) / (double)local[d]);
        geometry.global[d] = local[d] * (uint64_t)fmax(groups, 1);
        left /= (double)geometry.global[d];
    }
    return geometry;
}

Geometry geometries_real(const Geometries *geometries, const uint64_t local[3])
{
    Geometry geometry = {.dims = geometries->dims};
    for (unsigned d = 0; global_is_given(geometries) && d < 3; d++) {
        geometry.local[d] = local[d];
        geometry.global[d] = round_up(geometries->job->geometry.global[d], local[d]);
    }
    for (unsigned d = 0; grid_is_given(geometries) && d < 3; d++) {
        geometry.local[d] = local[d];
        geometry.global[d] = geometries->job->grid[d] * local[d];
    }
    if (!global_is_given(geometries) && !grid_is_given(geometries))
        geometry = spread(geometries, local);
    memcpy(geometry.offset, geometries->job->geometry.offset, sizeof geometry.offset);
    return geometry;
}

Geometry geometries_reference(const Geometries *geometries, const uint64_t local[3])
{
    static const uint64_t edges[] = {1, 1024, 64, 16};
    Geometry geometry = geometries_real(geometries, local);
    const Geometry real = geometry;
    bool is_given = global_is_given(geometries) || grid_is_given(geometries);
    const uint64_t *given =
        grid_is_given(geometries) ? real.global : geometries->job->geometry.global;
    unsigned spanned = count_spanned(geometries, 0);
    if (is_given)
        spanned = (given[0] > 1) + (given[1] > 1) + (given[2] > 1);
    uint64_t longest = MAX(given[0], MAX(given[1], given[2]));
    for (unsigned d = 0; d < geometries->dims; d++) {
        /* Unequal edges stay unequal, so that a width is not taken for a height. */
        uint64_t edge = edges[spanned] / (is_given && given[d] < longest ? 2 : 1);
        bool is_flat = is_given ? given[d] == 1 : has_one_group(geometries, d);
        geometry.global[d] = is_flat ? local[d] : round_up(edge, local[d]);
    }
    return geometry;
}

static bool fits(const Geometries *geometries, const uint64_t local[3])
{
    for (unsigned d = 0; d < 3; d++)
        if (local[d] == 0 ||
            ((d >= geometries->dims || (geometries->dropped_ids & IDS_LOCAL(d))) && local[d] > 1))
            return false;
    if (!limits_check_group(geometries->program, geometries->device, local, NULL))
        return false;
    if (grid_is_given(geometries))
        return true;
    Geometry real = geometries_real(geometries, local);
    if (!global_is_given(geometries))
        return volume(real.global) <= 2 * wanted_items(geometries);
    return geometries->job->pad || volume(real.global) == volume(geometries->job->geometry.global);
}

/* CUDA's grids often have more dimensions than its blocks. */
static bool has_unused_edge(const Geometries *geometries, const uint64_t local[3])
{
    const Program *program = geometries->program;
    unsigned used = program->facts->used_ids;
    bool has_one = false;
    for (unsigned d = 0; d < 3; d++)
        has_one |= local[d] > 1 && !(used & IDS_LOCAL(d));
    return has_one && (used & (IDS_GROUP(0) - 1)) &&
           signature_language(program->signature)->launches_grids;
}

/* Large, in whole warps and about square; in -n's case also close to the size that was asked for.
 */
static double merit(const Geometries *geometries, const uint64_t local[3])
{
    Geometry real = geometries_real(geometries, local);
    uint64_t size = volume(local);
    double asked = (double)(global_is_given(geometries) ? volume(geometries->job->geometry.global)
                                                        : wanted_items(geometries));
    double miss = grid_is_given(geometries) ? 0 : fabs(log2((double)volume(real.global) / asked));
    g_assert(geometries->dims <= 3);
    double skew = 0;
    for (unsigned d = 1; d < geometries->dims; d++)
        skew += fabs(log2((double)local[d - 1] / (double)local[d]) - 0.1);
    return log2((double)size) + (size % WARP == 0) + 1.5 * ((size & (size - 1)) == 0) - 0.2 * skew -
           (miss > 0.15 ? 20 * miss : 0) - 100 * has_unused_edge(geometries, local);
}

/* A kernel that never sees its group can use smaller ones, to reach every compute unit. */
static uint64_t largest_useful_group(const Geometries *geometries, uint64_t kernel_limit)
{
    /* A kernel with __launch_bounds__ is mostly written for just that size. */
    uint64_t bound = geometries->program->signature->most_items;
    uint64_t largest = MIN(bound ? bound : USUAL_GROUP, MAX(kernel_limit, 1));
    if (grid_is_given(geometries))
        return largest;
    uint64_t items = global_is_given(geometries) ? volume(geometries->job->geometry.global)
                                                 : wanted_items(geometries);
    uint64_t units = geometries->device->compute_units;
    while (!geometries->program->facts->knows_groups && largest > 64 && items / largest < units)
        largest /= 2;
    return largest;
}

static void choose_local(Geometries *geometries, uint64_t largest)
{
    double best = -INFINITY;
    for (uint64_t x = 1; x <= largest; x++) {
        for (uint64_t y = 1; x * y <= largest && (y == 1 || geometries->dims > 1); y++) {
            for (uint64_t z = 1; x * y * z <= largest && (z == 1 || geometries->dims > 2); z++) {
                const uint64_t local[3] = {x, y, z};
                if (merit(geometries, local) > best && fits(geometries, local)) {
                    best = merit(geometries, local);
                    memcpy(geometries->local, local, sizeof local);
                }
            }
        }
    }
}

static bool take_required(Geometries *geometries, const uint64_t required[3], GError **error)
{
    const Job *job = geometries->job;
    memcpy(geometries->local, required, sizeof geometries->local);
    unsigned dims = geometries->local[2] > 1 ? 3 : geometries->local[1] > 1 ? 2 : 1;
    geometries->dims = MAX(geometries->dims, dims);
    g_autofree char *text = size_text(geometries->local, geometries->dims);
    const char *name = geometries->program->signature->name;
    if (job->local_dims &&
        memcmp(geometries->local, job->geometry.local, sizeof geometries->local) != 0)
        return fail(error, STATUS_INPUT_ERROR,
                    "'%s' requires a local size of %s (reqd_work_group_size); leave -l out", name,
                    text);
    if (global_is_given(geometries) && !job->pad &&
        volume(geometries_real(geometries, geometries->local).global) !=
            volume(job->geometry.global))
        return fail(
            error, STATUS_INPUT_ERROR,
            "'%s' requires a local size of %s (reqd_work_group_size), which does not divide -g; "
            "change -g, or round it up with --pad",
            name, text);
    return true;
}

bool geometries_init(Geometries *geometries, const Job *job, const Program *program,
                     const DeviceInfo *device, uint64_t kernel_limit, GError **error)
{
    const uint64_t *required = program->signature->required_local;
    *geometries = (Geometries){job,           program,   device,
                               job_dims(job), {1, 1, 1}, required[0] || job->local_dims};
    if (!geometries->dims)
        geometries->dims =
            MAX(MAX(program->facts->dims, job->grid_dims), MAX(job->local_dims, job->offset_dims));
    if (required[0] && !take_required(geometries, required, error))
        return false;
    if (job->local_dims)
        memcpy(geometries->local, job->geometry.local, sizeof geometries->local);
    if (!geometries->local_is_fixed)
        choose_local(geometries, largest_useful_group(geometries, kernel_limit));
    Geometry real = geometries_real(geometries, geometries->local);
    return limits_check_group(program, device, geometries->local, error) &&
           limits_check_geometry(program, &real, error);
}

static void offer(const Geometries *geometries, GArray *sizes, uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t local[3] = {x, y, z};
    for (size_t i = 0; i < sizes->len; i++)
        if (memcmp(sizes->data + i * sizeof local, local, sizeof local) == 0)
            return;
    if (x <= UINT16_MAX && y <= UINT16_MAX && fits(geometries, local) &&
        !has_unused_edge(geometries, local))
        g_array_append_vals(sizes, local, 1);
}

/* A local array is often as large as the group, or that and a border. */
static void offer_for_array(const Geometries *geometries, GArray *sizes, const MemoryObject *array)
{
    size_t axes = array->n_axes;
    uint64_t x = array->axes[axes - 1];
    uint64_t y = axes > 1 ? array->axes[axes - 2] : 1;
    offer(geometries, sizes, x, y, 1);
    offer(geometries, sizes, y, x, 1);
    offer(geometries, sizes, x * y, 1, 1);
    offer(geometries, sizes, x, 1, 1);
    if (x > 2 && y > 2)
        offer(geometries, sizes, x - 2, y - 2, 1);
}

static void offer_for_arrays(const Geometries *geometries, GArray *sizes)
{
    FOR_EACH (object, geometries->program->facts, objects)
        if (object->space == SPACE_LOCAL && object->n_axes)
            offer_for_array(geometries, sizes, object);
}

GArray *geometries_alternatives(const Geometries *geometries)
{
    static const uint64_t edges[] = {256, 128, 64, 32, 16, 512, 1024, 8, 4, 2, 1};
    GArray *sizes = g_array_new(false, false, sizeof geometries->local);
    if (geometries->local_is_fixed)
        return sizes;
    offer(geometries, sizes, geometries->local[0], geometries->local[1], geometries->local[2]);
    offer_for_arrays(geometries, sizes);
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++) {
        offer(geometries, sizes, edges[i], edges[i], 1);
        offer(geometries, sizes, edges[i], edges[i], edges[i]);
        offer(geometries, sizes, edges[i], edges[i] / 4, 1);
        offer(geometries, sizes, edges[i], 1, 1);
        if (edges[i] == 64)
            offer(geometries, sizes, 1, edges[i], 1);
    }
    return sizes;
}

/* Local memory that is indexed along one dimension serves one row or one column of work-items. */
static void offer_lines(const Geometries *geometries, GArray *sizes)
{
    unsigned along = IDS_DIMENSIONS(geometries->program->facts->local_address_ids);
    if (geometries->dims == 1 || __builtin_popcount(along) != 1)
        return;
    for (uint64_t edge = UINT64_C(2) * WARP; edge > 1 && sizes->len == 0; edge /= 2)
        offer(geometries, sizes, along == 1 ? edge : 1, along == 2 ? edge : 1,
              along == 4 ? edge : 1);
}

/* Groups overlap when the kernel takes them for smaller than they are. */
GArray *geometries_against_races(const Geometries *geometries, const uint64_t local[3],
                                 uint64_t least)
{
    static const uint64_t usual[][3] = {{16, 16, 1}, {8, 8, 1}, {4, 4, 4}, {64, 1, 1},
                                        {32, 1, 1},  {4, 4, 1}, {16, 1, 1}};
    GArray *sizes = g_array_new(false, false, sizeof geometries->local);
    offer_lines(geometries, sizes);
    offer_for_arrays(geometries, sizes);
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        offer(geometries, sizes, usual[i][0], usual[i][1], usual[i][2]);
    for (size_t i = sizes->len; i-- > 0;) {
        const uint64_t *size = (const uint64_t *)sizes->data + 3 * i;
        if (volume(size) < least ||
            (size[0] >= local[0] && size[1] >= local[1] && size[2] >= local[2]))
            g_array_remove_index(sizes, i);
    }
    return sizes;
}

/* A dimension that is in no address can go if others take its work-items over. The launch shrinks
 * only for ids that the kernel never asks for, and only from the default size. */
static unsigned unused_ids(const Geometries *geometries)
{
    const Facts *facts = geometries->program->facts;
    unsigned all = (IDS_LOCAL(geometries->dims) - 1) * (IDS_LOCAL(0) | IDS_GROUP(0));
    unsigned groups = all & ~(IDS_GROUP(0) - 1);
    unsigned unused = all & ~facts->used_ids;
    for (unsigned d = 0; (facts->address_ids & groups) && d < geometries->dims; d++)
        if (!(IDS_DIMENSIONS(facts->address_ids) >> d & 1))
            unused |= IDS_LOCAL(d) | IDS_GROUP(d);
    if (global_is_given(geometries) || grid_is_given(geometries) ||
        (geometries->job->items && (unused & groups) == groups))
        unused &= ~groups;
    /* A barrier says that work-items are meant to work together. */
    if (geometries->local_is_fixed || (facts->has_own_barriers && !(all & ~unused & ~groups)))
        unused &= groups;
    return unused;
}

bool geometries_drop_unused_ids(Geometries *geometries, const uint64_t local[3])
{
    Geometry before = geometries_real(geometries, local);
    geometries->dropped_ids = unused_ids(geometries);
    for (unsigned d = 0; d < 3; d++)
        geometries->local[d] = geometries->dropped_ids & IDS_LOCAL(d) ? 1 : local[d];
    if (!geometries->local_is_fixed && !geometries->program->facts->knows_groups &&
        geometries->dropped_ids)
        choose_local(geometries, volume(local));
    Geometry after = geometries_real(geometries, geometries->local);
    return memcmp(before.global, after.global, sizeof before.global) != 0 ||
           memcmp(before.local, after.local, sizeof before.local) != 0;
}

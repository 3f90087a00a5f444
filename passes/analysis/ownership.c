#include "analysis/ownership.h"

#include "passes.h"

#define MOST_DEPTH 24
#define MOST_TERMS 16
/* Keeps every product within Wide. */
#define LARGEST ((Wide)1 << 60)
/* No image has as many pixels along one axis, but for a 1-D one, which has no other. */
#define PIXEL_AXIS_BITS 18

/* A value from 0 to `span`, times `step`. */
typedef struct {
    Wide step;
    Wide span;
    bool is_id;
} Digit;

/* An address at one place. */
typedef struct {
    Kernel *kernel;
    const Ranges *ranges;
    LLVMValueRef place;
    Wide least;    /* with every id at zero */
    Wide local[3]; /* the factor of each id */
    Wide group[3];
    Digit terms[MOST_TERMS]; /* of all else, each step once */
    size_t n_terms;
    bool is_lost;
} Address;

static Wide magnitude(Wide number)
{
    return number < 0 ? -number : number;
}

static Wide common_divisor(Wide a, Wide b)
{
    return b == 0 ? magnitude(a) : common_divisor(b, a % b);
}

static Interval values_of(const Address *address, LLVMValueRef value)
{
    return ranges_at(address->ranges, value, address->place);
}

static Digit *term_with(Address *address, Wide step)
{
    for (size_t i = 0; i < address->n_terms; i++)
        if (address->terms[i].step == step)
            return &address->terms[i];
    address->is_lost |= address->n_terms == MOST_TERMS;
    address->n_terms += address->n_terms < MOST_TERMS;
    address->terms[address->n_terms - 1] = (Digit){step};
    return &address->terms[address->n_terms - 1];
}

static void add_unknown(Address *address, Interval values, Wide factor)
{
    address->is_lost |=
        interval_is_empty(values) ||
        magnitude(factor) > LARGEST / (MAX(magnitude(values.low), magnitude(values.high)) + 1);
    if (address->is_lost)
        return;
    address->least += MIN(values.low * factor, values.high * factor);
    if (values.high > values.low)
        term_with(address, magnitude(factor))->span += values.high - values.low;
}

static bool id_dimension(LLVMValueRef call, int64_t *dimension)
{
    BuiltinKind kind = builtin_kind(call);
    return kind >= BUILTIN_GLOBAL_ID && kind <= BUILTIN_GROUP_ID &&
           LLVMGetNumArgOperands(call) == 1 && ir_constant(LLVMGetOperand(call, 0), dimension) &&
           *dimension >= 0 && *dimension < 3;
}

static bool add_id(Address *address, LLVMValueRef call, Wide factor)
{
    int64_t d = 0;
    if (!id_dimension(call, &d))
        return false;
    const Geometry *geometry = &address->kernel->specialisation->geometry;
    BuiltinKind kind = builtin_kind(call);
    address->local[d] += kind == BUILTIN_GROUP_ID ? 0 : factor;
    address->group[d] += kind == BUILTIN_GROUP_ID    ? factor
                         : kind == BUILTIN_GLOBAL_ID ? factor * geometry->local[d]
                                                     : 0;
    address->least += kind == BUILTIN_GLOBAL_ID ? factor * geometry->offset[d] : 0;
    return true;
}

static void add_value(Address *address, LLVMValueRef value, Wide factor, int depth);

static bool add_product(Address *address, LLVMValueRef a, LLVMValueRef b, Wide factor, int depth)
{
    for (int side = 0; side < 2; side++) {
        Interval known = values_of(address, side ? a : b);
        if (known.low == known.high) {
            add_value(address, side ? b : a, factor * known.low, depth);
            return true;
        }
    }
    return false;
}

static bool add_arithmetic(Address *address, LLVMValueRef value, Wide factor, int depth)
{
    LLVMOpcode opcode = ir_opcode(value);
    unsigned bits = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    LLVMValueRef a = LLVMGetOperand(value, 0);
    LLVMValueRef b = LLVMGetOperand(value, 1);
    Interval right = values_of(address, b);
    if (!interval_within(interval_operate(opcode, values_of(address, a), right, bits),
                         interval_of_width(bits)))
        return false;
    if (opcode == LLVMMul)
        return add_product(address, a, b, factor, depth);
    if (opcode == LLVMShl) {
        /* What the operation's own interval says of a shift is not what it is before wrapping. */
        Interval left = values_of(address, a);
        if (right.low != right.high || right.low < 0 || right.low >= MIN(bits, 32) ||
            !interval_within(
                (Interval){left.low * (1L << right.low), left.high * (1L << right.low)},
                interval_of_width(bits)))
            return false;
        add_value(address, a, factor * (1L << right.low), depth);
        return true;
    }
    add_value(address, a, factor, depth);
    add_value(address, b, opcode == LLVMAdd ? factor : -factor, depth);
    return true;
}

static bool add_mad24(Address *address, LLVMValueRef call, Wide factor, int depth)
{
    const char *name = builtin_of(call)->call.name;
    bool adds = g_str_equal(name, "mad24");
    if (!adds && !g_str_equal(name, "mul24"))
        return false;
    Interval a = values_of(address, LLVMGetOperand(call, 0));
    Interval b = values_of(address, LLVMGetOperand(call, 1));
    Interval c = adds ? values_of(address, LLVMGetOperand(call, 2)) : (Interval){0, 0};
    Interval narrow = {0, (1 << 23) - 1};
    if (!interval_within(a, narrow) || !interval_within(b, narrow) ||
        a.high * b.high + c.high > INT32_MAX ||
        !add_product(address, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), factor, depth))
        return false;
    if (adds)
        add_value(address, LLVMGetOperand(call, 2), factor, depth);
    return true;
}

/* A loop's variable is its start, plus its step times the trips so far. */
static bool add_induction(Address *address, LLVMValueRef phi, Wide factor, int depth)
{
    for (unsigned side = 0; LLVMCountIncoming(phi) == 2 && side < 2; side++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, side);
        LLVMValueRef start = LLVMGetIncomingValue(phi, !side);
        if (!LLVMIsAInstruction(next) || ir_opcode(next) != LLVMAdd ||
            LLVMGetOperand(next, 0) != phi || !ranges_never_wraps(address->ranges, next))
            continue;
        Interval step = ranges_at(address->ranges, LLVMGetOperand(next, 1), next);
        /* A start that comes round the loop is no start. */
        if (step.low != step.high || step.low <= 0 || !ranges_precedes(address->ranges, start, phi))
            return false;
        Wide trips = (values_of(address, phi).high - values_of(address, start).low) / step.low;
        add_value(address, start, factor, depth);
        add_unknown(address, (Interval){0, trips}, factor * step.low);
        return true;
    }
    return false;
}

static bool add_parts(Address *address, LLVMValueRef value, Wide factor, int depth)
{
    LLVMOpcode opcode = LLVMIsAInstruction(value) ? ir_opcode(value) : 0;
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) {
        LLVMValueRef source = LLVMGetOperand(value, 0);
        Interval values = values_of(address, source);
        bool is_kept =
            LLVMGetIntTypeWidth(LLVMTypeOf(source)) > 1 &&
            (opcode != LLVMZExt || values.low >= 0) &&
            interval_within(values, interval_of_width(LLVMGetIntTypeWidth(LLVMTypeOf(value))));
        if (is_kept)
            add_value(address, source, factor, depth);
        return is_kept;
    }
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl)
        return add_arithmetic(address, value, factor, depth);
    if (opcode == LLVMCall)
        return add_id(address, value, factor) || add_mad24(address, value, factor, depth);
    return opcode == LLVMPHI && add_induction(address, value, factor, depth);
}

static void add_value(Address *address, LLVMValueRef value, Wide factor, int depth)
{
    address->is_lost |= magnitude(factor) > LARGEST;
    if (address->is_lost || factor == 0)
        return;
    Interval values = values_of(address, value);
    if (values.low == values.high || depth > MOST_DEPTH ||
        !add_parts(address, value, factor, depth + 1))
        add_unknown(address, values, factor);
}

static void add_pointer(Address *address, LLVMValueRef pointer, size_t object)
{
    Kernel *kernel = address->kernel;
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(GepTerm));
    for (; ir_opcode(pointer) == LLVMGetElementPtr || ir_opcode(pointer) == LLVMBitCast;
         pointer = LLVMGetOperand(pointer, 0))
        if (ir_opcode(pointer) == LLVMGetElementPtr)
            address->least += ir_gep_terms(kernel->layout, pointer, terms);
    address->is_lost |= object_id(kernel, pointer) != object;
    for (size_t i = 0; i < terms->len; i++)
        add_value(address, g_array_index(terms, GepTerm, i).index,
                  g_array_index(terms, GepTerm, i).stride, 0);
}

static void add_coordinates(Address *address, const ImageAccess *pixel, size_t object)
{
    const Kernel *kernel = address->kernel;
    unsigned axes = kernel->signature->args[kernel_object(kernel, object)->arg].image->axes;
    address->is_lost |= pixel->sampler || ir_is_float(LLVMTypeOf(pixel->coordinates));
    for (unsigned axis = 0; axis < axes && !address->is_lost; axis++) {
        LLVMValueRef at = pixel->coordinates;
        int64_t lane = -1;
        while (LLVMIsAInsertElementInst(at) && ir_constant(LLVMGetOperand(at, 2), &lane) &&
               lane != axis)
            at = LLVMGetOperand(at, 0);
        if (lane == axis)
            at = LLVMGetOperand(at, 1);
        address->is_lost |= ir_is_vector(LLVMTypeOf(at));
        add_value(address, at, (Wide)1 << (PIXEL_AXIS_BITS * axis), 0);
    }
}

/* What all accesses to the buffer have in common. */
typedef struct {
    Address shape; /* the ids' factors, and each other term at its widest */
    bool has_any;
    Interval starts;
    Wide start_step; /* divides the distance between any two starts */
    Wide most_bytes;
    Wide end;
    Interval ids[3][3]; /* per kind, from BUILTIN_GLOBAL_ID on, and dimension */
} Footprint;

static void join_ids(Footprint *footprint, const Address *address, const GPtrArray *id_calls)
{
    const Geometry *geometry = &address->kernel->specialisation->geometry;
    Interval here[3][3];
    for (unsigned d = 0; d < 3; d++) {
        here[0][d] = (Interval){geometry->offset[d], geometry->offset[d] + geometry->global[d] - 1};
        here[1][d] = (Interval){0, geometry->local[d] - 1};
        here[2][d] = (Interval){0, geometry->global[d] / geometry->local[d] - 1};
    }
    for (size_t i = 0; i < id_calls->len; i++) {
        int64_t d = 0;
        id_dimension(id_calls->pdata[i], &d);
        Interval *known = &here[builtin_kind(id_calls->pdata[i]) - BUILTIN_GLOBAL_ID][d];
        Interval values = values_of(address, id_calls->pdata[i]);
        /* A call that never runs says nothing. */
        if (!interval_is_empty(values))
            *known = interval_meet(*known, values);
    }
    for (unsigned kind = 0; kind < 3; kind++)
        for (unsigned d = 0; d < 3; d++)
            footprint->ids[kind][d] = footprint->has_any
                                          ? interval_join(footprint->ids[kind][d], here[kind][d])
                                          : here[kind][d];
}

static void join(Footprint *footprint, const Address *address, Wide bytes,
                 const GPtrArray *id_calls)
{
    Address *shape = &footprint->shape;
    join_ids(footprint, address, id_calls);
    if (!footprint->has_any) {
        *shape = *address;
        footprint->starts = NO_VALUES;
        footprint->end = address->least;
    }
    footprint->has_any = true;
    shape->is_lost |= address->is_lost;
    for (unsigned d = 0; d < 3; d++)
        shape->is_lost |=
            address->local[d] != shape->local[d] || address->group[d] != shape->group[d];
    for (size_t i = 0; i < address->n_terms; i++) {
        Digit *term = term_with(shape, address->terms[i].step);
        term->span = MAX(term->span, address->terms[i].span);
    }
    footprint->starts =
        interval_join(footprint->starts, (Interval){address->least, address->least});
    footprint->start_step = common_divisor(footprint->start_step, address->least - shape->least);
    footprint->most_bytes = MAX(footprint->most_bytes, bytes);
    footprint->end = MAX(footprint->end, address->least + bytes);
}

/* False if work-items can differ in this id, and the address does not show it. */
static bool add_id_digit(GArray *digits, Wide factor, Interval values)
{
    if (values.high <= values.low)
        return true;
    g_array_append_val(digits, ((Digit){magnitude(factor), values.high - values.low, true}));
    return factor != 0 && magnitude(factor) <= LARGEST;
}

static bool add_id_digits(GArray *digits, const Footprint *footprint, const Geometry *geometry)
{
    const Address *shape = &footprint->shape;
    bool shown = true;
    for (unsigned d = 0; d < 3; d++) {
        Interval global = footprint->ids[0][d];
        bool is_one_item = geometry->local[d] == 1;
        bool is_global_id =
            is_one_item || geometry->local[d] == geometry->global[d] || global.high <= global.low ||
            (shape->local[d] != 0 && shape->group[d] == shape->local[d] * (Wide)geometry->local[d]);
        if (is_global_id)
            shown &= add_id_digit(digits, is_one_item ? shape->group[d] : shape->local[d], global);
        else
            shown = shown && add_id_digit(digits, shape->local[d], footprint->ids[1][d]) &&
                    add_id_digit(digits, shape->group[d], footprint->ids[2][d]);
    }
    return shown;
}

static int smaller_step_first(const void *first, const void *second)
{
    const Digit *a = first;
    const Digit *b = second;
    return a->step != b->step ? (a->step > b->step) - (a->step < b->step) : a->is_id - b->is_id;
}

/* From the top: a change of an id cannot be made up for by all the smaller digits together, nor by
 * the larger ones that are no ids, since these move in steps that are wider than all that. */
static bool digits_nest(GArray *digits)
{
    g_array_sort(digits, smaller_step_first);
    Wide reach = 0;
    for (size_t i = 0; i < digits->len; i++)
        reach += g_array_index(digits, Digit, i).step * g_array_index(digits, Digit, i).span;
    Wide stride_above = 0;
    for (size_t i = digits->len; i-- > 0;) {
        Digit digit = g_array_index(digits, Digit, i);
        Wide below = reach - digit.step * digit.span;
        if (digit.is_id && (below >= digit.step || (stride_above && stride_above <= reach)))
            return false;
        if (!digit.is_id && digit.span > 0)
            stride_above = common_divisor(stride_above, digit.step);
        reach = below;
    }
    return true;
}

/* Accesses that start apart lie within one element, as fields do, or whole planes apart. */
static bool tells_work_item(const Footprint *footprint, const Geometry *geometry, bool as_planes)
{
    g_autoptr(GArray) digits = g_array_new(false, false, sizeof(Digit));
    g_array_append_vals(digits, footprint->shape.terms, footprint->shape.n_terms);
    Interval starts = footprint->starts;
    Wide bytes = as_planes ? footprint->most_bytes : footprint->end - starts.low;
    g_array_append_val(digits, ((Digit){1, bytes - 1}));
    if (as_planes && footprint->start_step)
        g_array_append_val(digits, ((Digit){footprint->start_step,
                                            (starts.high - starts.low) / footprint->start_step}));
    return add_id_digits(digits, footprint, geometry) && digits_nest(digits);
}

static void join_instruction(Footprint *footprint, Address blank, size_t object,
                             const GPtrArray *id_calls)
{
    Kernel *kernel = blank.kernel;
    ImageAccess pixel;
    if (image_access_of(blank.place, &pixel)) {
        add_coordinates(&blank, &pixel, object);
        join(footprint, &blank, 1, id_calls);
        return;
    }
    Accesses accesses = accesses_of(kernel->layout, blank.place);
    for (const Access *access = accesses.at; access < accesses.at + accesses.count; access++) {
        Address address = blank;
        if (!object_may_share(kernel, access->pointer, object))
            continue;
        Interval count = access->count ? values_of(&address, access->count) : (Interval){1, 1};
        address.is_lost = builtin_kind(blank.place) == BUILTIN_ASYNC_COPY || count.low < 0;
        add_pointer(&address, access->pointer, object);
        join(footprint, &address, MAX(count.high, 1) * access->size, id_calls);
    }
}

bool ownership_holds(Kernel *kernel, const Ranges *ranges, const GPtrArray *instructions,
                     size_t object)
{
    g_autoptr(GPtrArray) id_calls = g_ptr_array_new();
    FOR_ALL_INSTRUCTIONS (instruction, kernel->function)
        if (id_dimension(instruction, &(int64_t){0}))
            g_ptr_array_add(id_calls, instruction);
    Footprint footprint = {0};
    for (size_t i = 0; i < instructions->len && !footprint.shape.is_lost; i++)
        if (ranges_reaches(ranges, instructions->pdata[i]))
            join_instruction(&footprint, (Address){kernel, ranges, instructions->pdata[i]}, object,
                             id_calls);
    const Geometry *geometry = &kernel->specialisation->geometry;
    return !footprint.has_any ||
           (!footprint.shape.is_lost && (tells_work_item(&footprint, geometry, false) ||
                                         tells_work_item(&footprint, geometry, true)));
}

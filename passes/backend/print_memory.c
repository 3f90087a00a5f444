/* Variables as byte arrays, and accesses to memory through types that may alias anything. */
#include "backend/printer.h"
#include "ir/constants.h"
#include "passes.h"

#include <inttypes.h>

/* So that a pointer just past one object never equals the start of the next. */
#define ESCAPE_PADDING 16

static uint64_t padded_size(const Object *object)
{
    uint64_t masks = object->has_masks
                         ? (object->size + MASK_ALIGNMENT - 1) / MASK_ALIGNMENT * MASK_ALIGNMENT
                         : 0;
    return masks + MAX(object->size, 1) + (object->escapes ? ESCAPE_PADDING : 0);
}

static void declare_constant(Printer *printer, size_t id);

static void append_bytes(GString *members, GString *values, const uint8_t *bytes, uint64_t start,
                         uint64_t end)
{
    if (start == end)
        return;
    g_string_append_printf(members, " uchar b%" PRIu64 "[%" PRIu64 "];", start, end - start);
    g_string_append_c(values, '{');
    for (uint64_t i = start; i < end; i++)
        g_string_append_printf(values, "%s%d,", (i - start) % 32 == 31 ? "\n" : "", bytes[i]);
    g_string_append(values, "},");
}

static void declare_constant(Printer *printer, size_t id)
{
    Kernel *kernel = printer->kernel;
    const Object *object = kernel_object(kernel, id);
    const char *name = text(printer, "oc_%s_%zu", signature_symbol(kernel->signature), id);
    if (!LLVMIsAGlobalVariable(object->value) || object->space != SPACE_CONSTANT ||
        !first_mention(printer, name))
        return;
    g_hash_table_insert(printer->names, object->value,
                        (char *)text(printer, "((__constant uchar *)&%s)", name));

    g_autofree uint8_t *bytes = g_malloc0(padded_size(object));
    g_autoptr(GArray) pointers = g_array_new(false, false, sizeof(Relocation));
    if (!constant_bytes(kernel, LLVMGetInitializer(object->value), bytes, 0, pointers))
        refuse(printer, text(printer, "the value of '%s'", ir_name(object->value)));

    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GString) values = g_string_new(NULL);
    uint64_t done = 0;
    for (size_t i = 0; i < pointers->len; i++) {
        const Relocation *at = &g_array_index(pointers, Relocation, i);
        declare_constant(printer, object_sole(kernel, at->pointer));
        append_bytes(members, values, bytes, done, at->offset);
        g_string_append_printf(members, " %s p%zu;", type_text(printer, LLVMTypeOf(at->pointer)),
                               i);
        g_string_append_printf(values, "%s,", value_text(printer, at->pointer));
        done = at->offset + sizeof(uint64_t);
    }
    append_bytes(members, values, bytes, done, padded_size(object));
    g_string_append_printf(printer->globals,
                           "__constant struct __attribute__((packed)) {%s } %s "
                           "__attribute__((aligned(%u))) = {%s};\n",
                           members->str, name, object->alignment, values->str);
}

void declare_objects(Printer *printer)
{
    Kernel *kernel = printer->kernel;
    for (size_t id = 1; id < kernel->objects->len; id++) {
        const Object *object = kernel_object(kernel, id);
        if (object->arg >= 0)
            continue;
        if (object->space == SPACE_CONSTANT) {
            declare_constant(printer, id);
            continue;
        }
        const char *name = text(printer, "m%zu", id);
        if (object->space == SPACE_GLOBAL)
            name = text(printer, "((__global uchar *)(oc_state + OC_VARIABLES) + %" PRIu64 ")",
                        object->state_offset);
        else
            declare_variable(
                printer,
                (Declared){object->space == SPACE_LOCAL ? STORAGE_SHARED : STORAGE_ADDRESSED,
                           text(printer, "%s uchar", space_text(object->space)), name,
                           text(printer, "[%" PRIu64 "]", padded_size(object)), object->alignment});
        g_hash_table_insert(printer->names, object->value, (char *)name);
    }
}

/* `pointer`, cast to point at the named type. */
static const char *typed_pointer(Printer *printer, LLVMValueRef pointer, const char *type,
                                 unsigned alignment, bool is_volatile)
{
    char *alias = (char *)text(printer, "oc_%s_%u", type, alignment);
    g_strcanon(alias, G_CSET_a_2_z G_CSET_DIGITS, '_');
    if (first_mention(printer, alias))
        g_string_append_printf(printer->locals,
                               "    typedef %s %s __attribute__((may_alias, aligned(%u)));\n", type,
                               alias, alignment);
    return text(printer, "((%s%s %s *)%s)", is_volatile ? "volatile " : "",
                space_text(ir_space(pointer)), alias, value_text(printer, pointer));
}

static bool fills_its_type(LLVMTypeRef type, uint64_t size)
{
    unsigned lanes = held_lanes(type) == 3 ? 4 : held_lanes(type);
    return size == (uint64_t)lanes * held_width(type) / 8;
}

/* For a value smaller than the type that holds it: moves it in pieces through the union `u`. */
static const char *piecewise(Printer *printer, LLVMValueRef instruction, LLVMTypeRef type,
                             const char *before, const char *after)
{
    Access access = accesses_of(printer->kernel->layout, instruction).at[0];
    if (ir_is_vector(type) && held_width(type) != width_of(type))
        return refuse(printer, "a vector of bits in memory");
    unsigned piece = MIN(access.size & -access.size, 8);
    const char *piece_type = type_text(printer, kernel_int_type(printer->kernel, 8 * piece));
    const char *memory = typed_pointer(printer, access.pointer, piece_type,
                                       MIN(piece, access.alignment), LLVMGetVolatile(instruction));
    const char *moves = "";
    for (unsigned i = 0; i < access.size / piece; i++)
        moves = access.writes ? text(printer, "%s %s[%u] = u.s[%u];", moves, memory, i, i)
                              : text(printer, "%s u.s[%u] = %s[%u];", moves, i, memory, i);
    return text(printer, "{ union { %s v; %s s[%" PRIu64 "]; } u; u.v = %s;%s %s}",
                type_text(printer, type), piece_type, access.size / piece, before, moves, after);
}

static const char *place_text(Printer *printer, LLVMValueRef instruction, LLVMTypeRef type)
{
    Access access = accesses_of(printer->kernel->layout, instruction).at[0];
    if (!fills_its_type(type, access.size))
        return NULL;
    return text(printer, "*%s",
                typed_pointer(printer, access.pointer, type_text(printer, type), access.alignment,
                              LLVMGetVolatile(instruction)));
}

const char *load_statement(Printer *printer, LLVMValueRef load, const char *result)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    const char *place = place_text(printer, load, type);
    const char *value = place ? place : "u.v";
    if (held_width(type) != width_of(type))
        value = wrapped_text(printer, type, value);
    const char *assignment = text(printer, "%s = %s;", result, value);
    return place ? assignment
                 : piecewise(printer, load, type, zero_text(printer, type), assignment);
}

const char *store_statement(Printer *printer, LLVMValueRef store)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(store, 0));
    const char *place = place_text(printer, store, type);
    const char *value = operand_text(printer, store, 0);
    return place ? text(printer, "%s = %s;", place, value)
                 : piecewise(printer, store, type, value, "");
}

static const char *async_statement(Printer *printer, const Access *to, const Access *from)
{
    unsigned lanes = MAX(to->size / 8, 1);
    LLVMTypeRef piece = kernel_int_type(printer->kernel, 8 * to->size / lanes);
    const char *type = type_text(printer, lanes > 1 ? LLVMVectorType(piece, lanes) : piece);
    return text(printer,
                "for (ulong i = oc_item(); i < %s; i += oc_items()) %s[i * %s] = %s[i * %s];",
                value_text(printer, to->count),
                typed_pointer(printer, to->pointer, type, to->alignment, false),
                to->stride ? value_text(printer, to->stride) : "1",
                typed_pointer(printer, from->pointer, type, from->alignment, false),
                from->stride ? value_text(printer, from->stride) : "1");
}

const char *copy_statement(Printer *printer, LLVMValueRef call)
{
    Accesses accesses = accesses_of(printer->kernel->layout, call);
    const Access *to = &accesses.at[0];
    const Access *from = &accesses.at[accesses.count - 1];
    if (builtin_kind(call) == BUILTIN_ASYNC_COPY)
        return async_statement(printer, to, from);

    int64_t length = 1;
    ir_constant(to->count, &length);
    uint64_t alignments = length | to->alignment | from->alignment | 8;
    unsigned piece = alignments & -alignments;
    const char *type = type_text(printer, kernel_int_type(printer->kernel, 8 * piece));
    const char *count = text(printer, "%s / %u", value_text(printer, to->count), piece);
    const char *target = typed_pointer(printer, to->pointer, type, piece, false);
    if (builtin_kind(call) == BUILTIN_MEMSET)
        return text(printer,
                    "for (ulong i = 0; i < %s; i++) %s[i] = (%s)(%s * 0x0101010101010101UL);",
                    count, target, type, operand_text(printer, call, 1));

    const char *source = typed_pointer(printer, from->pointer, type, piece, false);
    const char *forwards =
        text(printer, "for (ulong i = 0; i < %s; i++) %s[i] = %s[i];", count, target, source);
    if (!g_str_equal(builtin_of(call)->call.name, "llvm.memmove") ||
        ir_space(to->pointer) != ir_space(from->pointer))
        return forwards;
    return text(printer, "if (%s <= %s) %s else for (ulong i = %s; i-- > 0;) %s[i] = %s[i];",
                target, source, forwards, count, target, source);
}

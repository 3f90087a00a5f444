#include "recording/replay_parts.h"

#include "base/files.h"
#include "recording/hash.h"
#include "recording/manifest.h"
#include "recording/reasons.h"

/* cl_mem_object_type counts from this one, in the order of the table below. */
#define FIRST_IMAGE_TYPE 0x10F1

static char *checked_file(const Recording *recording, const MemoryPlace *place, GError **error)
{
    g_autofree char *path = g_build_filename(recording->folder, RECORDING_MEMORY,
                                             memory_file_name(place->file).text, NULL);
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    size_t size = file ? g_mapped_file_get_length(file) : 0;
    ContentHash hash =
        size ? hash_contents(g_mapped_file_get_contents(file), size) : (ContentHash){0};
    if (size && size == place->file_bytes && memcmp(&hash, &place->file, sizeof hash) == 0)
        return g_steal_pointer(&path);
    fail_damaged(path,
                 !file                      ? "is missing"
                 : size < place->file_bytes ? "is cut short"
                                            : "has been changed",
                 error);
    return NULL;
}

static bool take_image(RecordedArg *arg, const ImageLayout *image, GError **error)
{
    static const int shapes[] = {IMAGE_2D, IMAGE_3D,       IMAGE_2D_ARRAY,
                                 IMAGE_1D, IMAGE_1D_ARRAY, IMAGE_1D_BUFFER};
    arg->format = (ImageFormat){image->order, image->channel};
    memcpy(arg->extent, image->extent, sizeof arg->extent);
    if (image->type - FIRST_IMAGE_TYPE >= G_N_ELEMENTS(shapes) ||
        !image_format_is_known(arg->format))
        return fail(error, STATUS_UNSUPPORTED,
                    "an image of the launch has a format that oclude cannot make (channel order "
                    "0x%X, channel type 0x%X)",
                    image->order, image->channel);
    arg->shape = &image_shapes[shapes[image->type - FIRST_IMAGE_TYPE]];
    return true;
}

/* The longest of those that start the same file of the same allocation. */
static size_t find_owner(const RecordedArgument *arguments, const MemoryPlace *places, size_t count,
                         size_t index)
{
    const ArgumentEntry *own = arguments[index].entry;
    size_t owner = count;
    for (size_t i = 0; i < count; i++) {
        const ArgumentEntry *other = arguments[i].entry;
        if (other->kind == ARGUMENT_BUFFER && other->object == own->object &&
            other->offset == own->offset - places[index].offset &&
            (owner == count || other->size > arguments[owner].entry->size))
            owner = i;
    }
    return owner;
}

static bool take_memory(RecordedArg *arg, const Recording *recording,
                        const RecordedCapture *capture, size_t index, GError **error)
{
    const MemoryPlace *before = &capture->before[index];
    const MemoryPlace *after = capture->after ? &capture->after[index] : NULL;
    arg->bytes = before->file_bytes;
    if (!(arg->before = checked_file(recording, before, error)))
        return false;
    if (after)
        arg->after = memcmp(before, after, sizeof *after) == 0
                         ? g_strdup(arg->before)
                         : checked_file(recording, after, error);
    return !after || arg->after;
}

static bool take_argument(Recorded *recorded, const Recording *recording,
                          const RecordedCapture *capture, const RecordedArgument *arguments,
                          size_t index, GError **error)
{
    RecordedArg *arg = &recorded->args[index];
    const ArgumentEntry *entry = arguments[index].entry;
    *arg = (RecordedArg){RECORDED_NOTHING, .bytes = entry->size, .owner = index};
    switch (entry->kind) {
    case ARGUMENT_VALUE:
        arg->kind = RECORDED_VALUE;
        arg->value = g_bytes_new(arguments[index].value, entry->size);
        return true;
    case ARGUMENT_SAMPLER:
        arg->kind = RECORDED_SAMPLER;
        arg->sampler =
            entry->object & (SAMPLER_NORMALIZED | SAMPLER_ADDRESS_MASK | SAMPLER_FILTER_MASK);
        return (arg->sampler & SAMPLER_ADDRESS_MASK) <= SAMPLER_MIRRORED_REPEAT ||
               fail(error, STATUS_UNSUPPORTED, "a sampler of the launch has an unknown mode");
    case ARGUMENT_IMAGE:
        arg->kind = RECORDED_IMAGE;
        for (size_t i = 0; i < recorded->n_args; i++)
            arg->is_shared |=
                i != index && arguments[i].image && arguments[i].entry->object == entry->object;
        return take_image(arg, arguments[index].image, error) &&
               take_memory(arg, recording, capture, index, error);
    case ARGUMENT_BUFFER:
        arg->kind = RECORDED_BUFFER;
        arg->offset = capture->before[index].offset;
        arg->owner = find_owner(arguments, capture->before, recorded->n_args, index);
        if (arg->owner == recorded->n_args)
            return fail_damaged(recording->folder, "has a buffer that belongs nowhere", error);
        return arg->owner != index || take_memory(arg, recording, capture, index, error);
    default:
        return true;
    }
}

/* The same for the same inputs, whichever recording has them. */
static char *digest_of(const Recorded *recorded, const RecordedCapture *capture)
{
    g_autoptr(GString) text = g_string_new_len(
        (const char *)capture->before, (gssize)(recorded->n_args * sizeof *capture->before));
    FOR_EACH (arg, recorded, args) {
        g_string_append_printf(text, " %d %zu %zu %u ", (int)arg->kind, (size_t)arg->bytes,
                               arg->owner, arg->sampler);
        if (arg->value)
            g_string_append_len(text, g_bytes_get_data(arg->value, NULL),
                                (gssize)g_bytes_get_size(arg->value));
    }
    return text_digest(text->str, text->len);
}

bool replay_take_arguments(Recorded *recorded, const Recording *recording,
                           const RecordedCommand *launch, GError **error)
{
    const SetupEntry *setup = recording->setups[launch->launch.setup].entry;
    const RecordedCapture *capture = &recording->captures[launch->launch.capture];
    g_autofree RecordedArgument *arguments = recording_arguments(setup);
    list_resize(recorded, args, setup->n_arguments);
    for (size_t i = 0; i < recorded->n_args; i++)
        if (!take_argument(recorded, recording, capture, arguments, i, error))
            return false;
    if (!capture->after)
        recorded->no_outputs = reason_not_captured(recording, capture->after_state);
    recorded->digest = digest_of(recorded, capture);
    return true;
}

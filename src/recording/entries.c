#include "recording/entries.h"

#include "recording/hash.h"

static const size_t body_sizes[] = {
    [ENTRY_PROCESS] = sizeof(ProcessEntry),       [ENTRY_QUEUE] = sizeof(QueueEntry),
    [ENTRY_BUILD] = sizeof(BuildEntry),           [ENTRY_KERNEL] = sizeof(KernelEntry),
    [ENTRY_SETUP] = sizeof(SetupEntry),           [ENTRY_COMMAND] = sizeof(CommandEntry),
    [ENTRY_COMPLETION] = sizeof(CompletionEntry), [ENTRY_WAIT] = sizeof(WaitEntry),
    [ENTRY_CAPTURE] = sizeof(CaptureEntry),       [ENTRY_END] = sizeof(EndEntry),
};

static bool stop(EntryReader *reader, const char *damage)
{
    reader->damage = damage;
    return false;
}

/* A header is written after its body, so a killed process leaves at most one body without one. A
 * log that still grows may have got its header since it was read. */
static bool stop_at_zeros(EntryReader *reader)
{
    const volatile EntryHeader *header = (const void *)(reader->data + reader->at);
    bool has_more = false;
    for (size_t i = MIN(reader->at + MAX_ENTRY_BYTES, reader->size - MIN(reader->size, TAIL_BYTES));
         !has_more && i < reader->size; i++)
        has_more = reader->data[i] != 0;
    return stop(reader, has_more && header->kind == 0 ? "has a stretch of zeros in it" : NULL);
}

bool entries_next(EntryReader *reader, LogEntry *entry)
{
    size_t left = reader->size - reader->at;
    if (reader->has_ended)
        return false;
    if (left < sizeof(EntryHeader))
        return stop(reader, "is cut short");
    EntryHeader header = *(const EntryHeader *)(reader->data + reader->at);
    const uint8_t *body = reader->data + reader->at + sizeof header;
    if (!header.kind && !header.size && !header.checksum && reader->at > 0)
        return stop_at_zeros(reader);
    if (header.kind == 0 || header.kind >= G_N_ELEMENTS(body_sizes) || header.size % 8 ||
        header.size < body_sizes[header.kind] || header.size > MAX_ENTRY_BYTES ||
        (reader->at == 0) != (header.kind == ENTRY_PROCESS))
        return stop(reader, reader->at ? "has bytes in it that were changed" : "is no log");
    if (header.size > left - sizeof header)
        return stop(reader, "is cut short");
    if (header.checksum != entry_checksum(header.kind, body, header.size))
        return stop(reader, "has bytes in it that were changed");
    size_t known = body_sizes[header.kind];
    *entry = (LogEntry){header.kind, body, (const char *)body + known, header.size - known};
    reader->at += sizeof header + header.size;
    reader->has_ended = header.kind == ENTRY_END;
    return true;
}

const char *entry_take_text(LogEntry *entry)
{
    const char *text = entry->rest;
    const char *end = memchr(text, 0, entry->rest_size);
    if (!end)
        return NULL;
    entry->rest_size -= end + 1 - text;
    entry->rest = end + 1;
    return text;
}

static size_t argument_bytes(const ArgumentEntry *argument)
{
    return sizeof *argument + (argument->kind == ARGUMENT_VALUE   ? padded_size(argument->size)
                               : argument->kind == ARGUMENT_IMAGE ? sizeof(ImageLayout)
                                                                  : 0);
}

bool entry_is_whole_setup(const LogEntry *entry)
{
    const SetupEntry *setup = entry->body;
    size_t at = 0;
    for (size_t i = 0; i < setup->n_arguments; i++) {
        const ArgumentEntry *argument = (const void *)(entry->rest + at);
        if (at + sizeof *argument > entry->rest_size || argument->kind > ARGUMENT_OTHER ||
            (argument->kind == ARGUMENT_VALUE && argument->size > entry->rest_size))
            return false;
        at += argument_bytes(argument);
    }
    return at <= entry->rest_size && setup->dims >= 1 && setup->dims <= 3;
}

RecordedArgument *recording_arguments(const SetupEntry *setup)
{
    RecordedArgument *arguments = g_new0(RecordedArgument, setup->n_arguments + 1);
    const char *at = (const char *)(setup + 1);
    for (size_t i = 0; i < setup->n_arguments; i++) {
        const ArgumentEntry *entry = (const void *)at;
        const void *rest = entry + 1;
        arguments[i] = (RecordedArgument){entry, entry->kind == ARGUMENT_VALUE ? rest : NULL,
                                          entry->kind == ARGUMENT_IMAGE ? rest : NULL};
        at += argument_bytes(entry);
    }
    return arguments;
}

#include "base/journal.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Journal {
    char *path;
    int fd;
    bool is_regular;
    int64_t size; /* of the whole lines */
};

/* False at the end of the file, with what came after the last whole line in `text`. */
static bool next_line(FILE *file, GString *text)
{
    g_string_truncate(text, 0);
    int character = 0;
    while (text->len <= MAX_LINE_BYTES && (character = getc_unlocked(file)) != EOF &&
           character != '\n')
        g_string_append_c(text, (char)character);
    return character == '\n';
}

static JournalLine trimmed(const GString *text, int64_t offset, int number)
{
    size_t mark = offset == 0 && g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0;
    JournalLine line = {text->str + mark, text->len - mark, offset + (int64_t)mark, number};
    while (line.size > 0 && line.text[line.size - 1] == '\r')
        line.size--;
    return line;
}

/* Several lines that pass for one would be lost. */
static bool check_end(const char *path, const JournalLine *line, GError **error)
{
    return !memchr(line->text, '\r', line->size) ||
           fail_at(error, STATUS_INPUT_ERROR, path, line->number,
                   "%s:%d: a line ends in a carriage return alone; save it with LF or CRLF", path,
                   line->number);
}

static bool visit_line(const char *path, const JournalLine *line, LineVisitor visit, void *state,
                       GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (memchr(line->text, '\0', line->size))
        error_set(&failure, STATUS_INPUT_ERROR, NULL, 0,
                  "the line has NUL bytes, so it is damaged or UTF-16");
    else if (visit(line, state, &failure))
        return true;
    return fail_at(error, status_of(failure), path, line->number, "%s:%d: %s", path, line->number,
                   failure->message);
}

/* `size` is that of the whole lines, or 0 when all of them are empty. */
static bool read_lines(const char *path, LineVisitor visit, void *state, int64_t *size,
                       GString *rest, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_file(error, "read", path);
    bool is_valid = true;
    bool is_blank = true;
    for (int number = 1; is_valid; number++) {
        bool is_whole = next_line(file, rest);
        JournalLine line = trimmed(rest, *size, number);
        is_valid = check_end(path, &line, error);
        if (!is_valid || !is_whole)
            break;
        is_valid = line.size == 0 || visit_line(path, &line, visit, state, error);
        is_blank = is_blank && line.size == 0;
        *size += (int64_t)rest->len + 1;
    }
    *size = is_blank ? 0 : *size;
    is_valid = is_valid && (!ferror(file) || fail_file(error, "read", path));
    (void)fclose(file);
    return is_valid &&
           (rest->len <= MAX_LINE_BYTES ||
            fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s has a line past the limit of %d MiB",
                    path, MAX_LINE_BYTES >> 20));
}

bool journal_read(const char *path, LineVisitor visit, void *state, GError **error)
{
    g_autoptr(GString) rest = g_string_new(NULL);
    return read_lines(path, visit, state, &(int64_t){0}, rest, error);
}

static bool take_over(Journal *journal, const char *start, LineVisitor visit, void *state,
                      GError **error)
{
    const char *path = journal->path;
    /* Some network file systems have no locks, which is no reason to refuse them. */
    if (flock(journal->fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0, "another oclude is writing %s", path);
    g_autoptr(GString) rest = g_string_new(NULL);
    if (!read_lines(path, visit, state, &journal->size, rest, error))
        return false;
    if (journal->size == 0 && strncmp(rest->str, start, MIN(rest->len, strlen(start))) != 0)
        return fail_at(error, STATUS_INPUT_ERROR, path, 0, "%s holds something else", path);
    return true;
}

Journal *journal_open(const char *path, const char *start, LineVisitor visit, void *state,
                      GError **error)
{
    /* A limit on the file's size is then an error like a full disk. */
    (void)signal(SIGXFSZ, SIG_IGN);
    g_autoptr(Journal) journal = g_new0(Journal, 1);
    journal->path = g_strdup(path ? path : "the output");
    journal->fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)
                       : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    struct stat info;
    if (journal->fd < 0 || fstat(journal->fd, &info) != 0) {
        (void)fail_file(error, "write", journal->path);
        return NULL;
    }
    journal->is_regular = path && S_ISREG(info.st_mode);
    return !journal->is_regular || take_over(journal, start, visit, state, error)
               ? g_steal_pointer(&journal)
               : NULL;
}

void journal_close(Journal *journal)
{
    if (!journal)
        return;
    if (journal->fd >= 0)
        close(journal->fd);
    g_free(journal->path);
    g_free(journal);
}

const char *journal_path(const Journal *journal)
{
    return journal->path;
}

bool journal_is_empty(const Journal *journal)
{
    return journal->size == 0;
}

static bool drop_rest(const Journal *journal)
{
    return !journal->is_regular || lseek(journal->fd, 0, SEEK_END) == journal->size ||
           ftruncate(journal->fd, journal->size) == 0;
}

bool journal_append(Journal *journal, const char *line, GError **error)
{
    g_autofree char *text = g_strconcat(line, "\n", NULL);
    size_t size = strlen(text);
    bool is_written = drop_rest(journal);
    for (size_t at = 0; is_written && at < size;) {
        ssize_t written = write(journal->fd, text + at, size - at);
        is_written = written > 0 || errno == EINTR;
        at += MAX(written, 0);
    }
    if (is_written) {
        journal->size += (int64_t)size;
        return true;
    }
    (void)fail_file(error, "write", journal->path);
    drop_rest(journal);
    return false;
}

#include "includes.h"

#include "disk.h"
#include "macros.h"
#include "recording/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_HEADER_BYTES (16 << 20)
#define MAX_FILES 4096
#define MAX_FOLDERS 256
#define BLANK " \t"

typedef struct {
    ProgramFolder *folder;
    Macros macros;
    char *folders[MAX_FOLDERS]; /* on the disk: the working folder, and those of -I */
    size_t n_folders;
    bool has_headers;
    bool has_files;
    bool has_absolute;
} Gatherer;

/* A file that has #include lines. */
typedef struct {
    Gatherer *gatherer;
    const char *stored; /* its path in the program's folder */
    const char *disk;   /* NULL if it is not from the disk */
} Includer;

static void scan(Gatherer *gatherer, size_t index, const char *disk);

/* `root`/`path`, without "." and "..", and never above the root. */
static char *below(const char *root, const char *path)
{
    char *whole = strpbrk(path, "\n\r") ? NULL : malloc(strlen(root) + strlen(path) + 2);
    if (!whole)
        return NULL;
    char *start = stpcpy(whole, root);
    char *end = start;
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            char *slash = memrchr(start, '/', end - start);
            end = slash ? slash : start;
        } else if (length > 1 || *path != '.') {
            *end++ = '/';
            end = mempcpy(end, path, length);
        }
    }
    *end = '\0';
    return whole;
}

void includes_add_header(ProgramFolder *folder, const char *name, const char *text)
{
    AUTO_TEXT path = below(PROGRAM_HEADERS, name);
    if (path && folder_find(folder, path) == NO_FILE)
        folder_add_text(folder, path, text);
}

static bool take_header(Gatherer *gatherer, const char *name)
{
    AUTO_TEXT path = name ? below(PROGRAM_HEADERS, name) : NULL;
    size_t index = path ? folder_find(gatherer->folder, path) : NO_FILE;
    if (index == NO_FILE || !gatherer->folder->files[index].data)
        return false;
    gatherer->has_headers = true;
    scan(gatherer, index, NULL);
    return true;
}

static bool take_file(Gatherer *gatherer, const char *disk)
{
    ProgramFolder *folder = gatherer->folder;
    AUTO_TEXT path = disk ? below(PROGRAM_FILES, disk) : NULL;
    if (!path || folder->n_files >= MAX_FILES)
        return false;
    if (folder_find(folder, path) != NO_FILE)
        return true;
    size_t size = 0;
    char *data = read_whole_file(disk, MAX_HEADER_BYTES, &size);
    if (!data)
        return false;
    gatherer->has_files = true;
    scan(gatherer, folder_add(folder, path, data, size), disk);
    return true;
}

static char *beside(const char *file, const char *name)
{
    const char *slash = strrchr(file, '/');
    return text_printf("%.*s/%s", slash ? (int)(slash - file) : 0, file, name);
}

static void follow(const char *name, void *state)
{
    const Includer *includer = state;
    Gatherer *gatherer = includer->gatherer;
    if (*name == '/') {
        gatherer->has_absolute |= take_file(gatherer, name);
        return;
    }
    bool is_header = strncmp(includer->stored, PROGRAM_HEADERS "/", sizeof PROGRAM_HEADERS) == 0;
    AUTO_TEXT neighbour = includer->disk ? beside(includer->disk, name)
                          : is_header    ? beside(includer->stored + strlen(PROGRAM_HEADERS), name)
                                         : NULL;
    if ((is_header ? take_header : take_file)(gatherer, neighbour) || take_header(gatherer, name))
        return;
    for (size_t i = 0; i < gatherer->n_folders; i++) {
        AUTO_TEXT disk = text_printf("%s/%s", gatherer->folders[i], name);
        if (take_file(gatherer, disk))
            return;
    }
}

/* What follows the directive's name; NULL if the line has another. */
static char *operand_of(char *line, const char *directive)
{
    line += strspn(line, BLANK);
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, BLANK);
    size_t length = strlen(directive);
    return strncmp(line, directive, length) == 0 ? line + length + strspn(line + length, BLANK)
                                                 : NULL;
}

/* A #line names a file of the program's authors, which is not here. As a comment, it leaves
 * messages and explanations with the lines of the recorded file. */
static void silence_line_directive(char *line)
{
    const char *operand = operand_of(line, "line");
    if (!operand)
        operand = operand_of(line, "");
    if (!operand || *operand < '0' || *operand > '9')
        return;
    char *mark = strchr(line, '#');
    const char *comment = strncmp(mark, "#line", 5) == 0 ? "// at" : "//";
    for (size_t i = 0; comment[i]; i++)
        mark[i] = comment[i];
}

static void scan(Gatherer *gatherer, size_t index, const char *disk)
{
    if (index == NO_FILE || gatherer->folder->files[index].is_scanned)
        return;
    gatherer->folder->files[index].is_scanned = true;
    FolderFile file = gatherer->folder->files[index];
    Includer includer = {gatherer, file.path, disk};
    char *line = file.data + (strncmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (; *line; line += strcspn(line, "\r\n"), line += strspn(line, "\r\n")) {
        silence_line_directive(line);
        char *definition = operand_of(line, "define");
        char *operand = operand_of(line, "include");
        if (definition)
            macros_define(&gatherer->macros, definition);
        if (!operand)
            continue;
        macros_name_headers(&gatherer->macros, operand, follow, &includer);
        /* On another machine the absolute path leads nowhere, or to another file. */
        if (*operand && strchr("\"<", operand[0]) && operand[1] == '/') {
            operand[1] = operand[0];
            operand[0] = ' ';
        }
    }
}

static void add_folder(Gatherer *gatherer, const char *working, const char *name)
{
    char *path = *name == '/' ? strdup(name) : text_printf("%s/%s", working, name);
    if (path && gatherer->n_folders < MAX_FOLDERS)
        gatherer->folders[gatherer->n_folders++] = path;
    else
        free(path);
}

static void read_options(Gatherer *gatherer, char **words)
{
    AUTO_TEXT working = getcwd(NULL, 0);
    add_folder(gatherer, working ? working : "", ".");
    for (char **word = words; word && *word; word++) {
        bool is_folder = strncmp(*word, "-I", 2) == 0;
        if (!is_folder && strncmp(*word, "-D", 2) != 0)
            continue;
        const char *value = (*word)[2] || !word[1] ? *word + 2 : *++word;
        if (is_folder)
            add_folder(gatherer, working ? working : "", value);
        else
            macros_define(&gatherer->macros, value);
    }
}

/* A source without headers from the disk leaves no path in the recording. */
static void list_search(Gatherer *gatherer)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return;
    if (gatherer->has_headers)
        (void)fputs(PROGRAM_HEADERS "\n", stream);
    for (size_t i = 0; gatherer->has_files && i < gatherer->n_folders; i++) {
        AUTO_TEXT path = below(PROGRAM_FILES, gatherer->folders[i]);
        if (path && fprintf(stream, "%s\n", path) > 0 &&
            folder_find(gatherer->folder, path) == NO_FILE)
            folder_add(gatherer->folder, path, NULL, 0);
    }
    if (gatherer->has_absolute)
        (void)fputs(PROGRAM_FILES "\n", stream);
    if (fclose(stream) == 0 && size > 0)
        folder_add_text(gatherer->folder, PROGRAM_SEARCH, text);
    free(text);
}

void includes_gather(ProgramFolder *folder, const char *options)
{
    Gatherer gatherer = {folder};
    char **words = option_words(options);
    read_options(&gatherer, words);
    scan(&gatherer, folder_find(folder, PROGRAM_SOURCE), NULL);
    list_search(&gatherer);
    for (size_t i = 0; i < gatherer.n_folders; i++)
        free(gatherer.folders[i]);
    macros_clear(&gatherer.macros);
    free((void *)words);
}

#include "recording/words.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n\f\v"

/* Drivers differ on quotes in a macro's value. Those of -DMARK='x' and -DHEADER="a.h" are meant,
 * and a program that has them was built by a driver that keeps them. */
static bool are_meant(const char *opening, const char *closing)
{
    size_t length = closing - opening - 1;
    if (*opening == '\'')
        return length == 1 || (length == 2 && opening[1] == '\\');
    return (length > 2 && memcmp(closing - 2, ".h", 2) == 0) ||
           (length > 3 && memcmp(closing - 3, ".cl", 3) == 0);
}

/* Other quotes only hold a word together. */
static const char *copy_word(const char *text, char **end)
{
    bool in_value = false;
    while (*text && !strchr(SPACE, *text)) {
        const char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
        if (closing) {
            size_t length = closing - text - 1;
            bool stay = in_value && are_meant(text, closing);
            *end = mempcpy(*end, text + !stay, length + (stay ? 2 : 0));
            text = closing + 1;
            continue;
        }
        in_value |= *text == '=';
        text += text[0] == '\\' && text[1] && strchr("\" ", text[1]);
        *(*end)++ = *text++;
    }
    *(*end)++ = '\0';
    return text;
}

char **option_words(const char *options)
{
    size_t length = strlen(options);
    size_t most = length / 2 + 2;
    char **words = malloc(most * sizeof *words + length + 1);
    if (!words)
        return NULL;
    char *end = (char *)(words + most);
    size_t count = 0;
    while (*(options += strspn(options, SPACE))) {
        words[count++] = end;
        options = copy_word(options, &end);
    }
    words[count] = NULL;
    return words;
}

/* scenes NAME [WORD...]: plays one scene, and exits without releasing anything. */
#include "scenes.h"

#include "host.h"

#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
#define SCENE_ROW(name) {#name, scene_##name},
    static const struct {
        const char *name;
        void (*play)(char **words);
    } scenes[] = {SCENES(SCENE_ROW)};
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            host_open();
            scenes[i].play(argv + 2);
            return 0;
        }
    }
    (void)fputs("there is no such scene\n", stderr);
    return 2;
}

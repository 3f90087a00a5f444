/* Each scene uses OpenCL in one way that the recorder must follow, and prints its results. */
#pragma once

// clang-format off
#define SCENES(X) \
    /* scenes_memory.c */ \
    X(plain) X(arguments) X(kinds_of_memory) X(shared_memory) X(images) X(shapes) X(rounding) \
    /* scenes_programs.c */ \
    X(headers) X(link) X(binary) X(only_binary) X(from_file) \
    /* scenes_control.c */ \
    X(user_event) X(out_of_order) X(threads) X(queries) X(children) X(crash) X(killed) X(repeat)
// clang-format on

#define DECLARE_SCENE(name) void scene_##name(char **words);
SCENES(DECLARE_SCENE)

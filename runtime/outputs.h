/* What a launch left in its arguments. */
#pragma once

#include "arguments.h"

/* Lists each written argument that holds a NaN or an infinity. */
bool outputs_find_nonfinite(Arguments *arguments, CountReply *reply, GError **error);
/* Writes FOLDER/in/NAME.npy and FOLDER/out/NAME.npy. */
bool outputs_save(Arguments *arguments, const char *folder, GError **error);
/* One buffer or image, as a flat .npy file. */
bool outputs_store(Arguments *arguments, size_t arg, const char *path, GError **error);

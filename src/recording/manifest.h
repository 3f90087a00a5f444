/* recording.json, which marks a folder as a recording and says how the program ended. */
#pragma once

#include "recording/recording.h"

bool recording_manifest_read(const char *folder, RecordingManifest *manifest, GError **error);
/* The file keeps its size, so that a disk that has filled up meanwhile can take the last word. */
bool recording_manifest_write(const char *folder, const RecordingManifest *manifest,
                              GError **error);

/* Yields false. `detail` completes "the recording is damaged: PATH ". */
bool fail_damaged(const char *path, const char *detail, GError **error);

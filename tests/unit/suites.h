/* Each adds its tests to GLib's list. */
#pragma once

void add_codec_tests(void);
void add_driver_option_tests(void);
void add_launch_tests(void);
void add_word_tests(void);

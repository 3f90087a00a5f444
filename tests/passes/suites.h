/* Each adds its tests to GLib's list. */
#pragma once

void add_interval_tests(void);
void add_random_kernel_tests(void);
void add_sharing_tests(void);
void add_case_tests(void);

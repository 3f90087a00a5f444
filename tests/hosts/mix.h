/* The kernel of most scenes: it mirrors each work-group's part of `in`, scales and shifts it, and
 * adds `extra` if there is one. */
#pragma once

#include "host.h"

#define ITEMS 256
#define GROUP 64

cl_program mix_program(void);
cl_kernel mix_new(void);
/* With a scale of 3 and a shift of 7. */
void mix_set_rest(cl_kernel mix, cl_mem extra);
void mix_set(cl_kernel mix, cl_mem out, cl_mem in, cl_mem extra);
cl_event mix_launch(cl_command_queue on, cl_kernel mix, cl_event after);

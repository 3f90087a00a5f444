#include "lib/box.h"
static int own(void) { return STEP * 2; }
kernel void fill(global int *out)
{
    out[get_global_id(0)] = unpack((Box){own()});
}

#include "lib/box.h"
static int own(void) { return STEP; }
int unpack(Box box) { return box.value + own(); }

/* Which memory work-items can share, and how they touch it. The pass sets each object's cell_bytes,
 * and with a specialisation says what that one launch need not have watched. */
#pragma once

#include "ir/cfg.h"
#include "ir/kernel.h"

/* As a Touch, without TOUCH_LOCAL. */
unsigned sharing_touch(const Cfg *cfg, LLVMValueRef instruction, const Access *access);

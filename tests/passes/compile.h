/* From a test's text to what the passes take: bitcode, and signatures with numbered inputs. Text
 * that does not compile ends the test program. */
#pragma once
#include "model/unit.h"

/* Arguments are integers, or pointers to i32. */
Unit compile_assembly(const char *text);
Unit compile_opencl(const char *text, const char *language, int level);

/* All that a unit holds of the source as text: its forms, its headers, and what it depends on. */
#pragma once

#include "frontend/parse.h"
#include "model/compile_protocol.h"

bool texts_describe(const Parse *parse, const SourceRequest *request, Unit *unit, GError **error);

/* AIWC's memory features, from the addresses that some work-groups used. */
#pragma once

#include "features/aiwc.h"
#include "trace/capture.h"

typedef struct Addresses Addresses;

Addresses *addresses_new(const Capture *capture);
void addresses_free(Addresses *addresses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, addresses_free)

/* An access or a pixel, with its `words` from the tape of a work-item of `group`. */
void addresses_add(Addresses *addresses, const Event *event, const uint64_t *words, uint32_t group,
                   bool is_first_item);
/* The launch has `item_scale` times the traced work-items. */
AiwcMemory addresses_measure(Addresses *addresses, double item_scale, const AiwcCounted *counted);

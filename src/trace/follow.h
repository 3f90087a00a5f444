/* Follows one work-item of a launch through the source. */
#pragma once
#include "compile/listing.h"
#include "profile/profile.h"
#include "trace/steps.h"

typedef struct {
    unsigned dims;  /* 0: the first work-item that faults, or else the first of all */
    uint64_t id[3]; /* global, so with the launch's offset */
    StepFilter filter;
} TraceRequest;

typedef struct {
    unsigned dims;
    uint64_t id[3];
    bool is_cut_short;
    Steps steps;
    GError *fault; /* its own */
    bool another_faults;
    uint64_t faulty_id[3]; /* then the first that does */
    Listing listing;
} ItemTrace;

/* Fills in zeros. The launch may be one that faults. */
bool follow_item(const TraceRequest *request, const Profiled *profiled, ItemTrace *trace,
                 GError **error);
void item_trace_clear(ItemTrace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ItemTrace, item_trace_clear)

/* `oclude trace`. Never NULL. A launch that faults gives that status, and the steps too. */
json_t *follow_run(const Job *job, const TraceRequest *request, const Observer *observer,
                   Status *status);

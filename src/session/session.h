/* One kernel on one device, and the builds that its launches share. A session runs any Launch, and
 * does not know where that came from: the search, the tuner and the tracers are all its clients.
 * trial.h runs a launch guarded, count.h counts it whole, and timing.h times it. */
#pragma once

#include "compile/compiler.h"
#include "session/helpers.h"

typedef struct {
    Build *build; /* NULL while the general kernel runs the whole launch */
    bool has_failed;
    double patience_s;
    bool read_unwritten_local; /* in the probe, since the specialised kernel does not look */
} Specialised;

/* The kernel at -O0, for the checks. Made when first needed. */
typedef struct {
    Job job;
    Compiler *compiler; /* NULL also when the session's own is at -O0 */
    Build *checked;
    unsigned instruments; /* of that build */
    unsigned registers;
    bool is_brief;
} Unoptimised;

typedef struct {
    const Job *job;
    Helpers *helpers;
    Deadline deadline;
    Runner *runner;
    const DeviceInfo *device;
    Compiler *compiler;

    Signature *signature;
    size_t *buffers; /* as in a Plan */
    size_t n_buffers;
    GPtrArray *builds;      /* owns them all, until the session ends */
    Build *general;         /* counts and guards any launch */
    const Program *program; /* its facts */
    Build *original;        /* see session_original */
    Build *native;          /* see session_load_native */
    Specialised specialised;
    Unoptimised unoptimised;
} Session;

/* The three stages that start a session. The first starts the job's clock and chooses its device.
 * The third instruments the general kernel, and fails if the device cannot take it. The session
 * must not move while it is in use. */
bool session_open(Helpers *helpers, const Job *job, Session *session, GError **error);
bool session_compile(Session *session, GError **error);
/* Compiles only to learn the unit's kernels, also where the device can build just some of them. */
bool session_list_kernels(Session *session, GError **error);
bool session_choose_kernel(Session *session, Signature *signature, GError **error);
/* Leaves it as zeros. */
void session_clear(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

/* Before the first launch: makes the general kernel anew if other arguments share a buffer in this
 * launch than it was made for, since its proofs rest on which memory can change. */
bool session_accept(Session *session, const Launch *launch, GError **error);

/* Whether the driver is known to miscompile originals like this one. */
bool session_is_in_doubt(const Session *session);

/* The user's own source, or its translation into OpenCL C. It may not be built yet. */
Build *session_original(Session *session, GError **error);
/* Has the driver build it; an error holds the driver's log. */
bool session_load(Session *session, Build *build, GError **error);
Build *session_load_original(Session *session, GError **error);
/* On an NVIDIA GPU, a CUDA kernel can be timed as NVIDIA's own compiler builds it. That build gives
 * no outputs. Loading launches it once, and only then makes it the session's. */
bool session_offers_native(const Session *session);
bool session_load_native(Session *session, const Launch *launch, GError **error);
/* The native build if there is one, and else the original. */
Build *session_timed(Session *session, GError **error);
/* The log of a build of that kernel which tells its registers; NULL where the driver has none. */
const char *session_resource_log(Session *session);
/* Another form of the kernel, which the driver has built. `specialisation` may be NULL. */
Build *session_build(Session *session, unsigned instruments, Specialisation *specialisation,
                     GError **error);

/* Both work on the kernel at -O0. The facts are of a plan with INSTRUMENT_PROOFS. The build is kept
 * for the next call. */
Facts *session_prove(Session *session, unsigned instruments, Specialisation *launch,
                     GError **error);
/* `is_brief` says that its launches take less time than optimising it would. */
Build *session_checked_build(Session *session, unsigned instruments, uint64_t group_size,
                             bool is_brief, GError **error);
/* The general kernel at -O0. The driver has not built it yet. */
Build *session_unoptimised_general(Session *session, GError **error);

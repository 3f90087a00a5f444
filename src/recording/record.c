#include "recording/record.h"

#include "base/child.h"
#include "base/files.h"
#include "recording/binaries.h"
#include "recording/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define RECORDER "oclude-recorder.so"
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNALLED = 128 };

/* These libraries would load binaries of runs that were not recorded, whose source is not known.
 * Without their caches they build the same kernels from source. */
static const char *const cache_switches[][2] = {
    {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
    {"PYOPENCL_NO_CACHE", "1"},
};

static bool belongs_to_recording(const char *name)
{
    static const char *const parts[] = {RECORDING_MANIFEST, RECORDING_STATE,    RECORDING_MEMORY,
                                        RECORDING_PROGRAMS, RECORDING_BINARIES, NULL};
    return g_strv_contains(parts, name) || g_pattern_match_simple("process-*.log*", name);
}

/* What the user has put beside an earlier recording stays. */
static bool prepare_folder(const char *folder, GError **error)
{
    bool was_recording = recording_is_at(folder);
    g_autoptr(GDir) listing = file_make_folder(folder, error) ? g_dir_open(folder, 0, NULL) : NULL;
    if (!listing)
        return *error ? false : fail_file(error, "open", folder);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!was_recording && !g_str_equal(name, "lost+found"))
            return fail_at(error, STATUS_INPUT_ERROR, folder, 0,
                           "%s has files in it and is no recording; name another folder with -o",
                           folder);
        if (belongs_to_recording(name) && !file_remove_tree(path))
            return fail_file(error, "remove", path);
    }
    return chmod(folder, 0700) == 0 || fail_file(error, "make private", folder);
}

static RecordingState *share_state(const char *path, const RecordOptions *options, GError **error)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    RecordingState *state = MAP_FAILED;
    if (file >= 0 && !(errno = posix_fallocate(file, 0, sizeof *state)))
        state = mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (state == MAP_FAILED)
        (void)fail_file(error, "write", path);
    if (file >= 0)
        close(file);
    if (state == MAP_FAILED)
        return NULL;
    state->times_only = options->times_only;
    state->refuses_binaries = options->refuses_binaries;
    state->budget_bytes = options->budget_bytes;
    state->n_choices = options->n_choices;
    memcpy(state->choices, options->choices, sizeof state->choices);
    return state;
}

static GStrv with_library(GStrv environment, const char *variable, const char *library)
{
    const char *others = g_environ_getenv(environment, variable);
    g_autofree char *list =
        others && *others ? g_strjoin(":", others, library, NULL) : g_strdup(library);
    return g_environ_setenv(environment, variable, list, true);
}

/* recorder/attach.c says why the recorder is named twice. */
static GStrv environment_for(const RecordOptions *options, const char *recorder)
{
    g_autofree char *folder = realpath(options->folder, NULL);
    GStrv environment = g_environ_setenv(g_get_environ(), RECORDING_VARIABLE, folder, true);
    for (size_t i = 0; !options->times_only && i < G_N_ELEMENTS(cache_switches); i++)
        environment =
            g_environ_setenv(environment, cache_switches[i][0], cache_switches[i][1], false);
    const char *drivers = g_getenv("OCL_ICD_FILENAMES");
    if (drivers)
        environment = g_environ_setenv(environment, DRIVERS_VARIABLE, drivers, true);
    return with_library(with_library(environment, "OPENCL_LAYERS", recorder), "OCL_ICD_FILENAMES",
                        recorder);
}

static char *find_recorder(GError **error)
{
    g_autofree char *path = child_path(RECORDER);
    g_autofree char *whole = realpath(path, NULL);
    if (!whole)
        (void)fail_file(error, "find the recorder at", path);
    else if (strchr(whole, ':'))
        error_set(error, STATUS_INPUT_ERROR, NULL, 0,
                  "OpenCL's loader cannot load %s, since the path has a colon in it", whole);
    return *error ? NULL : g_steal_pointer(&whole);
}

/* A terminal's signals reach the program by themselves. Those that someone sent to this process are
 * passed on. */
static int await_program(pid_t program, const sigset_t *signals)
{
    int status = 0;
    while (waitpid(program, &status, WNOHANG) == 0) {
        siginfo_t sent;
        if (sigwaitinfo(signals, &sent) > 0 && sent.si_signo != SIGCHLD && sent.si_code <= 0)
            kill(program, sent.si_signo);
    }
    return status;
}

/* By fork, since the program must inherit all that a shell would give it: every open file, the
 * signal mask, and the signals that are ignored. Returns the wait status, or -1 with errno. */
static int run(char **argv, char **environment)
{
    static const int passed_on[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t inherited;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++)
        sigaddset(&signals, passed_on[i]);
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0)
        return -1;
    sigprocmask(SIG_BLOCK, &signals, &inherited);
    sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
    pid_t program = fork();
    if (program == 0) {
        (void)signal(SIGCHLD, on_child);
        sigprocmask(SIG_SETMASK, &inherited, NULL);
        die_with_parent(NULL);
        execvpe(argv[0], argv, environment);
        _exit(write(report[1], &errno, sizeof errno) > 0 ? EXIT_CANNOT_RUN : EXIT_FAILURE);
    }
    int failure = program < 0 ? errno : 0;
    close(report[1]);
    bool has_failed = program < 0 || read(report[0], &failure, sizeof failure) > 0;
    close(report[0]);
    int status = program < 0 ? 0 : await_program(program, &signals);
    errno = failure;
    return has_failed ? -1 : status;
}

static bool fail_to_start(const char *program, RecordOutcome *outcome, GError **error)
{
    outcome->exit_status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    return fail_file(error, "run", program);
}

static void conclude(const RecordingState *state, int status, RecordingManifest *manifest,
                     RecordOutcome *outcome)
{
    manifest->has_ended = true;
    manifest->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    manifest->exit_status =
        manifest->signal ? EXIT_SIGNALLED + manifest->signal : WEXITSTATUS(status);
    manifest->processes = state->processes;
    manifest->lost_processes = state->lost_processes;
    manifest->lost_error = state->lost_error;
    *outcome = (RecordOutcome){manifest->exit_status, manifest->signal,
                               !state->has_launched || state->lost_processes || state->cut_error};
}

bool record_program(const RecordOptions *options, char **argv, const char *binaries_cache,
                    RecordOutcome *outcome, GError **error)
{
    *outcome = (RecordOutcome){EXIT_FAILURE};
    /* A slip in the program's name must not cost the earlier recording. */
    g_autofree char *found = g_find_program_in_path(argv[0]);
    errno = g_file_test(argv[0], G_FILE_TEST_EXISTS) && strchr(argv[0], '/') ? EACCES : ENOENT;
    if (!found)
        return fail_to_start(argv[0], outcome, error);
    g_autofree char *name = g_path_get_basename(argv[0]);
    RecordingManifest manifest = {name, options->times_only, options->budget_bytes};
    g_autofree char *recorder = find_recorder(error);
    if (!recorder || !prepare_folder(options->folder, error) ||
        !recording_manifest_write(options->folder, &manifest, error))
        return false;
    g_autofree char *state_path = g_build_filename(options->folder, RECORDING_STATE, NULL);
    RecordingState *state = share_state(state_path, options, error);
    if (!state)
        return false;

    g_auto(GStrv) environment = environment_for(options, recorder);
    int status = run(argv, environment);
    bool has_run = status >= 0 || fail_to_start(argv[0], outcome, error);
    if (has_run)
        conclude(state, status, &manifest, outcome);
    munmap(state, sizeof *state);
    unlink(state_path);
    binaries_exchange(options->folder, binaries_cache);
    return has_run && recording_manifest_write(options->folder, &manifest, error);
}

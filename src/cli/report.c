/* `oclude report`. */
#include "cli/commands.h"

json_t *command_report(const Options *options, GString *out G_GNUC_UNUSED, Status *status)
{
    json_t *result = result_new(&options->job);
    g_autoptr(GError) error = NULL;
    G_GNUC_UNUSED g_autoptr(Recording) recording =
        recording_open(options->job.files->pdata[0], &error);
    *status = result_finish(result, STATUS_OK, error);
    return result;
}

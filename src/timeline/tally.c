#include "timeline/tally.h"

bool command_has_time(const RecordedCommand *command)
{
    return command->work == WORK_CREATE ? command->return_ns > command->begin_ns
                                        : command->is_timed;
}

int64_t command_ns(const RecordedCommand *command)
{
    return command->work == WORK_CREATE ? command->return_ns - command->begin_ns
                                        : command->end_ns - command->start_ns;
}

void tally_add(Tally *tally, const RecordedCommand *command)
{
    tally->count++;
    if (command_has_time(command)) {
        tally->timed++;
        tally->ns += command_ns(command);
    } else if (command->has_failed) {
        tally->failed++;
    } else if (command->has_ended) {
        tally->untimed++;
    } else {
        tally->unfinished++;
    }
}

const char *work_name(WorkKind work)
{
    static const char *const names[N_WORKS] = {
        [WORK_LAUNCH] = "launch", [WORK_WRITE] = "write",     [WORK_READ] = "read",
        [WORK_COPY] = "copy",     [WORK_FILL] = "fill",       [WORK_MAP] = "map",
        [WORK_UNMAP] = "unmap",   [WORK_MIGRATE] = "migrate", [WORK_CREATE] = "create",
    };
    return names[work];
}

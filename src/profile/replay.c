#include "profile/replay.h"

#include "base/units.h"
#include "session/agreement.h"

void replay_describe(json_t *result, const Recorded *recorded)
{
    json_t *replay = json_put_object(result, "replay");
    json_put_text(replay, "recording", recorded->recording);
    json_object_set_new(replay, "launch", json_count(recorded->number));
    json_put_text(replay, "device", recorded->device);
    if (recorded->device_ms > 0)
        json_put_real(replay, "device_ms", recorded->device_ms);
    json_put_text(replay, "edited", recorded->edited);
    if (recorded->warning)
        result_warn(result, "%s", recorded->warning);
}

static const char *likely_cause(const Session *session, const Launch *launch)
{
    const Recorded *recorded = session->job->recorded;
    if (replay_has_other_inputs(launch, recorded))
        return ". Options have changed the inputs";
    if (recorded->edited)
        return "";
    if (session->program->facts->variables)
        return ". The recording lacks the values of the program-scope variables";
    if (!recorded->has_local && !session->job->local_dims)
        return ". The program left the local size to its driver, which may have chosen another";
    return "";
}

bool replay_compare(json_t *result, Session *session, const Trial *valid)
{
    json_t *replay = json_put_object(result, "replay");
    g_auto(Agreement) agreement = {0};
    g_autoptr(GError) error = NULL;
    if (!agreement_find(session, valid, &agreement, &error)) {
        json_put_text(replay, "not_compared", error->message);
        result_warn(result, "the outputs were not compared: %s", error->message);
        return false;
    }
    agreement_describe(&agreement, replay);
    if (agreement.wrong)
        result_warn(result,
                    "the outputs differ from the program's: %s; numbers that are off by more than "
                    "rounding: %s%s",
                    agreement.example, grouped(agreement.wrong).text,
                    likely_cause(session, valid->launch));
    return agreement.wrong;
}

#include "model/metrics.h"

#include <glib.h>

#define METRIC_ROW(name, path, flags) {path, flags},
static const struct {
    const char *path;
    unsigned flags;
} metrics[] = {METRICS(METRIC_ROW)};

bool metric_has(Metric metric, MetricFlag flag)
{
    return metrics[metric].flags & flag;
}

char *metric_path(Metric metric, const char *name)
{
    return metrics[metric].path ? g_strjoin(".", metrics[metric].path, name, NULL) : NULL;
}

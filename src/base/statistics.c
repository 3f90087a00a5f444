#include "base/statistics.h"

#include <glib.h>
#include <math.h>
#include <time.h>

/* Turns a median absolute deviation into the standard deviation of a normal distribution. */
#define MAD_TO_DEVIATION 1.4826

double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

Summary summarise(const double *samples, size_t count)
{
    g_autofree double *values = g_memdup2(samples, count * sizeof *samples);
    Summary summary = {.median = median_of(values, count)};
    summary.min = values[0];
    summary.max = values[count - 1];
    for (size_t i = 0; i < count; i++) {
        summary.mean += values[i] / (double)count;
        values[i] = fabs(values[i] - summary.median);
    }
    summary.spread = MAD_TO_DEVIATION * median_of(values, count);
    /* A coarse timer can make the spread zero. */
    for (size_t i = 0; i < count; i++)
        summary.outliers += values[i] > fmax(10 * summary.spread, summary.median / 10);
    return summary;
}

double sign_test(size_t wins, size_t losses)
{
    double tosses = (double)(wins + losses);
    double chance = exp2(-tosses);
    double tail = 0;
    for (size_t k = 0; k <= MIN(wins, losses); k++) {
        tail += chance;
        chance *= (tosses - (double)k) / (double)(k + 1);
    }
    return fmin(2 * tail, 1);
}

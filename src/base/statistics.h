/* Timing samples, and what is said about them. */
#pragma once

#include <stddef.h>

/* A monotonic clock, finer than GLib's. */
double now_ms(void);

/* Sorts the values. */
double median_of(double *values, size_t count);

typedef struct {
    double median;
    double mean;
    double min;
    double max;
    double spread;   /* a standard deviation that outliers do not move */
    size_t outliers; /* more than ten spreads, and a tenth, from the median */
} Summary;

Summary summarise(const double *samples, size_t count);

/* The chance that a fair coin gives so lopsided a count, either way round. */
double sign_test(size_t wins, size_t losses);

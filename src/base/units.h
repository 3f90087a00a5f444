/* Numbers for people, the same in every locale. The texts are returned by value, so that they can
 * stand in a call to printf: `grouped(n).text`. */
#pragma once

typedef struct {
    char text[48];
} Quantity;

/* "1,234,567"; a mean keeps one decimal. */
Quantity grouped(long double count);
/* "512 B", "4 KiB", "1.5 MiB" */
Quantity in_bytes(double bytes);
/* Three significant digits, without an exponent. */
Quantity rounded(double value);
/* "12.5 us", "3.20 ms", "41.0 s" */
Quantity in_time(double ms);

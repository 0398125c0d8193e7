/* Reading what programs print. */
#pragma once

#include <glib.h>

/* With a tolerance of 0, whether they are the same bytes. Otherwise spaces may differ in number,
 * and two numbers that are not both whole may differ by that part of the larger, or by one in the
 * last printed digit, or both be smaller than its square. */
bool answers_agree(GBytes *expected, GBytes *found, double tolerance);

/* The last number in a text, or NAN. */
double answer_number(const char *text);

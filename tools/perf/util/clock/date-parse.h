/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_DATE_PARSE_H
#define __PERF_DATE_PARSE_H

#include <stdbool.h>
#include <linux/types.h>

int date__parse(const char *str, u64 *time);
bool dates__in_ranges(const char *ranges);
char *dates__to_seconds(const char *ranges, bool *mixed);

#endif /* __PERF_DATE_PARSE_H */

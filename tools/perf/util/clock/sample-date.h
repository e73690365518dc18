/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_DATE_H
#define __PERF_SAMPLE_DATE_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_session;

void sample_date__use(struct perf_session *session);
u64 sample_date__of(u64 time);
u64 sample_date__shown(u64 time);

#define SAMPLE_DATE_LEN	32
const char *sample_date__utc(u64 time, char buf[SAMPLE_DATE_LEN]);

char *sample_date__parse_ranges(const char *ranges, struct perf_session *session, bool reltime);
bool sample_date__ranges_are_dates(void);
u64 sample_date__for_ranges(u64 time);

#endif /* __PERF_SAMPLE_DATE_H */

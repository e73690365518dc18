/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CLOCK_RECORDS_H
#define __PERF_CLOCK_RECORDS_H

#include <stdbool.h>
#include <linux/types.h>

struct clock_records;
struct machine;
struct perf_sample;
struct perf_session;
struct perf_tool;
union perf_event;

int clock_records__read(struct perf_session *session, union perf_event *event);
u64 clock_records__order(struct perf_session *session, union perf_event *event, u64 time);
void clock_records__deliver(struct perf_session *session, const union perf_event *event);
void clock_records__delete(struct clock_records *records);

bool clock_records__date(struct perf_session *session, u64 time, u64 *date);
u64 clock_records__from_monotonic(struct perf_session *session, u64 mono, u64 guess);

int perf_event__process_clock(const struct perf_tool *tool, union perf_event *event,
			      struct perf_sample *sample, struct machine *machine);

#endif /* __PERF_CLOCK_RECORDS_H */

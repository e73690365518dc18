/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_TRACE_CLOCK_H
#define __PERF_TRACE_CLOCK_H

#include <time.h>
#include <linux/types.h>

struct perf_event_mmap_page;
struct perf_record_time_conv;
struct perf_session;
struct perf_tsc_conversion;

/* perf record takes a reading at least this often. */
#define TRACE_CLOCK_MS	250

int trace_clock__read(struct perf_record_time_conv *conv, const struct perf_event_mmap_page *page,
		      clockid_t clock);

int trace_clock__add(struct perf_session *session);
u64 trace_clock__time(struct perf_session *session, u64 cycles, struct perf_tsc_conversion *first);
u64 trace_clock__cycles(struct perf_session *session, u64 time, struct perf_tsc_conversion *first);

#endif /* __PERF_TRACE_CLOCK_H */

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CLOCK_STEPS_H
#define __PERF_CLOCK_STEPS_H

#include <linux/types.h>

struct clock_steps;
struct perf_session;
union perf_event;

int clock_steps__hold(struct perf_session *session, union perf_event *event, u64 time,
		      u64 file_offset, const char *file_path);
int clock_steps__end_round(struct perf_session *session);
int clock_steps__end_file(struct perf_session *session);
void clock_steps__delete(struct clock_steps *steps);

#endif /* __PERF_CLOCK_STEPS_H */

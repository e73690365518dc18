/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A PMU with PERF_PMU_CAP_BUFFERED delivers a sample some time after it was taken.
 *
 * The samples come without registers, so there is no context to run a BPF
 * program in. While it has an event, the PMU asks for sched_task() and delivers
 * what it holds whenever that reports a switch out. It brackets each batch with
 * perf_buffered_begin() and perf_buffered_end(); a CPU has one batch at a time.
 * In frequency mode, it adjusts the period itself.
 */
#ifndef _LINUX_PERF_BUFFERED_H
#define _LINUX_PERF_BUFFERED_H

#include <linux/perf_event.h>
#include <linux/perf_flush.h>

struct cgroup_taskset;

unsigned int perf_buffered_begin(struct perf_event *event, unsigned int most);
void perf_buffered_end(void);

void perf_buffered_flush_mm(bool data);
void perf_buffered_flush_ioctl(struct perf_event *event, unsigned int cmd);
int perf_buffered_can_attach(struct cgroup_taskset *tset);

static inline void perf_event_flush_buffered(void)
{
	perf_flush_pmus(PERF_PMU_CAP_BUFFERED);
}

#endif /* _LINUX_PERF_BUFFERED_H */

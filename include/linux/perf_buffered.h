/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A PMU with PERF_PMU_CAP_BUFFERED delivers a sample some time after it was taken.
 *
 * The samples come without registers, so there is no context to run a BPF
 * program in. While it has an event, the PMU asks for sched_task() and delivers
 * what it holds whenever that reports a switch out.
 */
#ifndef _LINUX_PERF_BUFFERED_H
#define _LINUX_PERF_BUFFERED_H

#ifdef CONFIG_PERF_EVENTS
void perf_event_flush_buffered(void);
#else
static inline void perf_event_flush_buffered(void) { }
#endif

#endif /* _LINUX_PERF_BUFFERED_H */

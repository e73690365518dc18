/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PMUs that deliver a sample some time after it was taken
 */
#ifndef _LINUX_PERF_BUFFERED_H
#define _LINUX_PERF_BUFFERED_H

/*
 * In pmu::capabilities. The samples come without registers, so there is no
 * context to run a BPF program in. While it has an event, the PMU asks for
 * sched_task() and delivers what it holds whenever that reports a switch out.
 */
#define PERF_PMU_CAP_BUFFERED		0x8000

#ifdef CONFIG_PERF_EVENTS
void perf_event_flush_buffered(void);
#else
static inline void perf_event_flush_buffered(void) { }
#endif

#endif /* _LINUX_PERF_BUFFERED_H */

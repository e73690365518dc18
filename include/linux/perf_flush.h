/* SPDX-License-Identifier: GPL-2.0 */
/* Delivering the samples that this CPU's PMUs hold in memory */
#ifndef _LINUX_PERF_FLUSH_H
#define _LINUX_PERF_FLUSH_H

#ifdef CONFIG_PERF_EVENTS
void perf_flush_pmus(int capabilities);
#else
static inline void perf_flush_pmus(int capabilities) { }
#endif

/* Held samples get the ids that current has at their delivery. Call this before those change. */
static inline void perf_flush_task(void)
{
	perf_flush_pmus(0);
}

#endif /* _LINUX_PERF_FLUSH_H */

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the scheduler and the perf core tell the wait PMU, while perf_wait_is_used().
 * Times are on sched_clock.
 */
#ifndef _LINUX_PERF_WAIT_H
#define _LINUX_PERF_WAIT_H

#include <linux/jump_label.h>
#include <linux/perf_event.h>
#include <linux/sched.h>

#ifdef CONFIG_PERF_EVENTS

DECLARE_STATIC_KEY_FALSE(perf_wait_key);
DECLARE_PER_CPU(u64, perf_wait_switched);

void perf_wait_end(void);
void perf_wait_state_changed(struct perf_event *event);
void perf_wait_read(struct perf_event *event, bool group);
void perf_wait_inherit(struct perf_event *child, struct perf_event *model);
void perf_wait_swap_counts(struct perf_event *event, struct perf_event *other);

#define perf_wait_is_used()	static_branch_unlikely(&perf_wait_key)

/* @prev leaves the CPU. Call this before its events do. */
static inline void perf_wait_begin(struct task_struct *prev, u64 now)
{
	WRITE_ONCE(prev->perf_wait_began, now);
	__this_cpu_write(perf_wait_switched, now);
}

/* @task was asleep, and is now ready to run. */
static inline void perf_wait_wake(struct task_struct *task, u64 now)
{
	WRITE_ONCE(task->perf_wait_woken, now);
}

/* @task is new, and ready to run. */
static inline void perf_wait_fork(struct task_struct *task, u64 now)
{
	WRITE_ONCE(task->perf_wait_began, now);
	WRITE_ONCE(task->perf_wait_woken, now);
}

#else /* !CONFIG_PERF_EVENTS */

#define perf_wait_is_used()	false

static inline void perf_wait_begin(struct task_struct *prev, u64 now) { }
static inline void perf_wait_wake(struct task_struct *task, u64 now) { }
static inline void perf_wait_fork(struct task_struct *task, u64 now) { }
static inline void perf_wait_end(void) { }

#endif /* CONFIG_PERF_EVENTS */

#endif /* _LINUX_PERF_WAIT_H */

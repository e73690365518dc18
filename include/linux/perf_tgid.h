/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_TGID: a task's ids as the task itself sees them.
 *
 * A task keeps running for a while after it is reaped, without a struct pid.
 * So the ids are copied into the task whenever they change, and samples read
 * the copy.
 */
#ifndef _LINUX_PERF_TGID_H
#define _LINUX_PERF_TGID_H

#include <linux/perf_event.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

static_assert(PERF_SAMPLE_MAX <= PERF_SAMPLE_TGID,
	      "this kernel has another use for the value of PERF_SAMPLE_TGID");

#ifdef CONFIG_PERF_EVENTS

/**
 * perf_tgid_fork - record the ids of a new task
 * @task: a task that has not run yet
 */
static inline void perf_tgid_fork(struct task_struct *task)
{
	struct pid *pid = task_pid(task);

	/* An idle task is forked without pids. */
	if (unlikely(!task->pid)) {
		task->perf_tgid = (struct perf_tgid_entry){};
		return;
	}

	/* The threads of a group share one pid namespace, hence one level. */
	task->perf_tgid.tgid = task_tgid(task)->numbers[pid->level].nr;
	task->perf_tgid.tid = pid->numbers[pid->level].nr;
	task->perf_tgid.pid_ns = ns_of_pid(pid)->ns.inum;
}

/**
 * perf_tgid_exec - record that a thread has taken its leader's id in exec
 * @task: the current task
 *
 * The old leader keeps its entry: it may still be on its way out, and it
 * never ran under the id that it gets in exchange.
 */
static inline void perf_tgid_exec(struct task_struct *task)
{
	/* A sample from NMI sees the old id or the new one, never a mix. */
	WRITE_ONCE(task->perf_tgid.tid, task->perf_tgid.tgid);
}

/**
 * perf_tgid_of_task - get a task's ids for a sample
 * @event: the event that samples
 * @task: the current task, or one that RCU keeps alive
 * @entry: set to the ids, or to 0 if the event's opener may not see the task
 *
 * Context: Any, including NMI. The initial namespace sees every task. Others
 * need the struct pid to tell, and so get 0 for a task that has been reaped.
 */
static inline void perf_tgid_of_task(struct perf_event *event, struct task_struct *task,
				     struct perf_tgid_entry *entry)
{
	/* An inherited event has the namespace of whoever forked. */
	struct pid_namespace *ns = (event->parent ?: event)->ns;

	if (likely(ns == &init_pid_ns) || task_pid_nr_ns(task, ns))
		*entry = task->perf_tgid;
	else
		*entry = (struct perf_tgid_entry){};
}

/* A driver whose samples can be of another task must supply the field itself. */
static inline void perf_tgid_sample(struct perf_event *event, struct perf_tgid_entry *entry)
{
	perf_tgid_of_task(event, current, entry);
}

#else /* !CONFIG_PERF_EVENTS */

static inline void perf_tgid_exec(struct task_struct *task) { }

#endif /* CONFIG_PERF_EVENTS */

#endif /* _LINUX_PERF_TGID_H */

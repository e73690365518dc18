/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_TASK_ID: ids of a task that are never reused.
 *
 * As for PERF_SAMPLE_TGID, a task carries a copy that outlives its struct pid.
 */
#ifndef _LINUX_PERF_TASK_ID_H
#define _LINUX_PERF_TASK_ID_H

#include <linux/perf_event.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

static_assert(PERF_SAMPLE_MAX <= PERF_SAMPLE_TASK_ID,
	      "this kernel has another use for the value of PERF_SAMPLE_TASK_ID");

#ifdef CONFIG_PERF_EVENTS

static inline u64 perf_pid_ns_id(struct pid_namespace *ns)
{
	return ns->ns.ns_id;
}

/**
 * perf_task_id_fork - record the ids of a new task
 * @task: a task that has not run yet
 */
static inline void perf_task_id_fork(struct task_struct *task)
{
	/* An idle task is forked without pids. */
	if (unlikely(!task->pid)) {
		task->perf_task_id = (struct perf_task_id_entry){};
		return;
	}

	task->perf_task_id = (struct perf_task_id_entry){
		.process_id	= task_tgid(task)->ino,
		.thread_id	= task_pid(task)->ino,
		.pid_ns_id	= perf_pid_ns_id(ns_of_pid(task_pid(task))),
		.pid		= task->tgid,
		.tid		= task->pid,
	};
}

/**
 * perf_task_id_exec - record that a thread has taken its leader's pid in exec
 * @task: the current task
 */
static inline void perf_task_id_exec(struct task_struct *task)
{
	WRITE_ONCE(task->perf_task_id.thread_id, task->perf_task_id.process_id);
	WRITE_ONCE(task->perf_task_id.tid, task->perf_task_id.pid);
}

/**
 * perf_task_id_of_task - get a task's ids for a sample
 * @event: the event that samples
 * @task: the current task, or one that RCU keeps alive
 * @entry: set to the ids; see perf_tgid_of_task() for who may have them
 *
 * Context: Any, including NMI.
 */
static inline void perf_task_id_of_task(struct perf_event *event, struct task_struct *task,
					struct perf_task_id_entry *entry)
{
	struct pid_namespace *ns = (event->parent ?: event)->ns;
	pid_t pid, tid;

	if (likely(ns == &init_pid_ns)) {
		*entry = task->perf_task_id;
		return;
	}

	pid = task_tgid_nr_ns(task, ns);
	tid = task_pid_nr_ns(task, ns);
	*entry = tid ? task->perf_task_id : (struct perf_task_id_entry){};

	/* As in PERF_SAMPLE_TID. */
	entry->pid = pid || pid_alive(task) ? pid : -1;
	entry->tid = tid || pid_alive(task) ? tid : -1;
}

#else /* !CONFIG_PERF_EVENTS */

static inline void perf_task_id_exec(struct task_struct *task) { }

#endif /* CONFIG_PERF_EVENTS */

#endif /* _LINUX_PERF_TASK_ID_H */

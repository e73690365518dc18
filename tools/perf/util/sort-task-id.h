/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SORT_TASK_ID_H
#define __PERF_SORT_TASK_ID_H

struct sort_entry;

extern struct sort_entry sort_process_id;
extern struct sort_entry sort_thread_id;
extern struct sort_entry sort_pid_ns_id;

#endif /* __PERF_SORT_TASK_ID_H */

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_IDS_H
#define __PERF_SAMPLE_IDS_H

extern const struct sample_field_ops sample_ops_tgid;
extern const struct sample_field_ops sample_ops_task_id;

/* What tells one container from another. */
#define PERF_SAMPLE_OWN_IDS	((u64)PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID)

struct hist_entry;

void sort_ids__note(struct hist_entry *he);
void sort_ids__merge(struct hist_entry *he, struct hist_entry *other);
void sort_ids__calc_col_len(struct hist_entry *he);

extern struct sort_entry sort_ns_tgid, sort_ns_tid, sort_pid_ns;
extern struct sort_entry sort_process_id, sort_thread_id, sort_pid_ns_id;

extern struct sample_filter filter_pid_ns, filter_ns_tgid, filter_ns_tid;

#endif /* __PERF_SAMPLE_IDS_H */

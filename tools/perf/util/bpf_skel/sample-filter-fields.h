/* SPDX-License-Identifier: GPL-2.0 */
/* The terms for the sample fields whose bits count down from the top. */
#ifndef PERF_UTIL_BPF_SKEL_SAMPLE_FILTER_FIELDS_H
#define PERF_UTIL_BPF_SKEL_SAMPLE_FILTER_FIELDS_H

struct perf_tgid_entry___top {
	__u32 tgid, tid;
	__u64 pid_ns;
} __attribute__((__preserve_access_index__));

struct perf_task_id_entry___top {
	__u64 process_id, thread_id, pid_ns_id;
} __attribute__((__preserve_access_index__));

struct perf_sample_data___top {
	struct perf_tgid_entry___top tgid_entry;
	__u64 simd_flags;
	struct perf_task_id_entry___top task_id;
	__u64 simd_op;
} __attribute__((__preserve_access_index__));

/* perf has checked that the event has the field, and the kernel fills in all that it has. */
static inline __u64 perf_get_top_field(struct perf_sample_data___top *data,
				       struct perf_bpf_filter_entry *entry)
{
	__u32 part = entry->part;
	__u64 word = 0;

	if (entry->term == PBF_TERM_TGID && bpf_core_field_exists(data->tgid_entry))
		return part == 0 ? data->tgid_entry.tgid :
		       part == 1 ? data->tgid_entry.tid : data->tgid_entry.pid_ns;
	if (entry->term == PBF_TERM_TASK_ID && bpf_core_field_exists(data->task_id))
		return part == 0 ? data->task_id.process_id :
		       part == 1 ? data->task_id.thread_id : data->task_id.pid_ns_id;

	if (entry->term == PBF_TERM_SIMD_FLAGS && bpf_core_field_exists(data->simd_flags))
		word = data->simd_flags;
	if (entry->term == PBF_TERM_SIMD_OP && bpf_core_field_exists(data->simd_op))
		word = data->simd_op;
	return (word >> PBF_PART_SHIFT(part)) & PBF_PART_MASK(part);
}

#endif /* PERF_UTIL_BPF_SKEL_SAMPLE_FILTER_FIELDS_H */

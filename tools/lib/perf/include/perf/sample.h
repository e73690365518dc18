/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __LIBPERF_SAMPLE_H
#define __LIBPERF_SAMPLE_H

#include <stddef.h>
#include <perf/core.h>
#include <perf/event.h>

/* Those that the event does not have are 0. */
struct perf_sample_fields {
	struct perf_record_sample_tgid		tgid;
	union perf_simd_flags			simd_flags;
	struct perf_record_sample_task_id	task_id;
	union perf_simd_op			simd_op;
};

LIBPERF_API int perf_sample__find(const struct perf_event_attr *attr, const union perf_event *event,
				  __u64 field, const void **data);

LIBPERF_API size_t perf_sample_fields__size(__u64 sample_type);
LIBPERF_API int perf_sample_fields__read(struct perf_sample_fields *fields,
					 const struct perf_event_attr *attr,
					 const union perf_event *event);

#endif /* __LIBPERF_SAMPLE_H */

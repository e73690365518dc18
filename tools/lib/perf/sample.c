// SPDX-License-Identifier: GPL-2.0
/* The last fields of a sample, which can be found without parsing those before them. */
#include <errno.h>
#include <string.h>
#include <linux/kernel.h>
#include <perf/sample.h>

#define AT(member)	offsetof(struct perf_sample_fields, member)

/* In the order of a sample. */
static const struct {
	__u64 bit;
	size_t offset, size;
} layout[] = {
	{ PERF_SAMPLE_TGID, AT(tgid), sizeof(struct perf_record_sample_tgid) },
	{ PERF_SAMPLE_SIMD_FLAGS, AT(simd_flags), sizeof(union perf_simd_flags) },
	{ PERF_SAMPLE_TASK_ID, AT(task_id), sizeof(struct perf_record_sample_task_id) },
	{ PERF_SAMPLE_SIMD_OP, AT(simd_op), sizeof(union perf_simd_op) },
};

size_t perf_sample_fields__size(__u64 sample_type)
{
	size_t size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++)
		size += sample_type & layout[i].bit ? layout[i].size : 0;
	return size;
}

int perf_sample_fields__read(struct perf_sample_fields *fields, const struct perf_event_attr *attr,
			     const union perf_event *event)
{
	size_t size = perf_sample_fields__size(attr->sample_type);
	__u64 unknown = attr->sample_type & ~(__u64)(PERF_SAMPLE_MAX - 1);
	const char *from;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++)
		unknown &= ~layout[i].bit;

	memset(fields, 0, sizeof(*fields));
	if (event->header.type != PERF_RECORD_SAMPLE ||
	    event->header.size < sizeof(event->header) + size)
		return -EINVAL;
	/* Either may come after the fields, with a size that is not known here. */
	if (size && (unknown || (attr->sample_type & PERF_SAMPLE_AUX)))
		return -EOPNOTSUPP;

	from = (const char *)event + event->header.size - size;
	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		if (attr->sample_type & layout[i].bit) {
			memcpy((char *)fields + layout[i].offset, from, layout[i].size);
			from += layout[i].size;
		}
	}
	return 0;
}

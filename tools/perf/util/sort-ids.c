// SPDX-License-Identifier: GPL-2.0
/* Sort keys for PERF_SAMPLE_TGID and PERF_SAMPLE_TASK_ID. */
#include <inttypes.h>
#include <linux/kernel.h>

#include "evsel.h"
#include "hist.h"
#include "sort.h"
#include "symbol_conf.h"

static int64_t id_cmp(u64 left, u64 right)
{
	return (right > left) - (right < left);
}

static int id_snprintf(struct hist_entry *he, u64 field, u64 id, char *buf, size_t size,
		       unsigned int width)
{
	if (symbol_conf.field_sep)
		width = 0;

	if (!(hists_to_evsel(he->hists)->core.attr.sample_type & field))
		return scnprintf(buf, size, "%*s", width, "N/A");

	return scnprintf(buf, size, "%*" PRIu64, width, id);
}

/* Entries with the same @id are told apart by @then. */
#define DEFINE_ID_KEY(field, column, id, then, header)					\
static int64_t id##_cmp(struct hist_entry *left, struct hist_entry *right)		\
{											\
	return id_cmp(left->values.id, right->values.id) ?:				\
	       id_cmp(left->values.then, right->values.then);				\
}											\
											\
static int id##_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width) \
{											\
	return id_snprintf(he, PERF_SAMPLE_##field, he->values.id, buf, size, width);	\
}											\
											\
struct sort_entry sort_##id = {								\
	.se_header	= header,							\
	.se_cmp		= id##_cmp,							\
	.se_snprintf	= id##_snprintf,						\
	.se_width_idx	= HISTC_##column,						\
}

DEFINE_ID_KEY(TGID, NS_TGID, ns_tgid, ns_tgid, "NS Tgid");
DEFINE_ID_KEY(TGID, NS_TID, ns_tid, ns_tid, " NS Tid");
/* Two containers in turn have the same number, and are two rows if the samples tell. */
DEFINE_ID_KEY(TGID, PID_NS, pid_ns, pid_ns_id, "Pid Namespace");
DEFINE_ID_KEY(TASK_ID, PROCESS_ID, process_id, process_id, "Process Id");
DEFINE_ID_KEY(TASK_ID, THREAD_ID, thread_id, thread_id, " Thread Id");
DEFINE_ID_KEY(TASK_ID, PID_NS_ID, pid_ns_id, pid_ns_id, "Pid Namespace Id");

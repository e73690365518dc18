// SPDX-License-Identifier: GPL-2.0
/* Sort keys for PERF_SAMPLE_TGID: a task's own ids, and its pid namespace. */
#include "sort-pidns.h"

#include <inttypes.h>
#include <linux/kernel.h>

#include "evsel.h"
#include "hist.h"
#include "sort.h"
#include "symbol_conf.h"

int64_t sort_id__cmp(u64 left, u64 right)
{
	return (right > left) - (right < left);
}

int sort_id__snprintf(struct hist_entry *he, u64 field, u64 id, char *buf, size_t size,
		      unsigned int width)
{
	if (symbol_conf.field_sep)
		width = 0;

	if (!(hists_to_evsel(he->hists)->core.attr.sample_type & field))
		return scnprintf(buf, size, "%*s", width, "N/A");

	return scnprintf(buf, size, "%*" PRIu64, width, id);
}

static int64_t ns_tgid_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->ns_tgid, right->ns_tgid);
}

static int ns_tgid_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TGID, he->ns_tgid, buf, size, width);
}

struct sort_entry sort_ns_tgid = {
	.se_header	= "NS Tgid",
	.se_cmp		= ns_tgid_cmp,
	.se_snprintf	= ns_tgid_snprintf,
	.se_width_idx	= HISTC_NS_TGID,
};

static int64_t ns_tid_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->ns_tid, right->ns_tid);
}

static int ns_tid_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TGID, he->ns_tid, buf, size, width);
}

struct sort_entry sort_ns_tid = {
	.se_header	= " NS Tid",
	.se_cmp		= ns_tid_cmp,
	.se_snprintf	= ns_tid_snprintf,
	.se_width_idx	= HISTC_NS_TID,
};

/* Two containers in turn have the same number, and are two rows if the samples tell. */
static int64_t pid_ns_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->pid_ns, right->pid_ns) ?:
	       sort_id__cmp(left->pid_ns_id, right->pid_ns_id);
}

static int pid_ns_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TGID, he->pid_ns, buf, size, width);
}

struct sort_entry sort_pid_ns = {
	.se_header	= "Pid Namespace",
	.se_cmp		= pid_ns_cmp,
	.se_snprintf	= pid_ns_snprintf,
	.se_width_idx	= HISTC_PID_NS,
};

// SPDX-License-Identifier: GPL-2.0
/* Sort keys for PERF_SAMPLE_TASK_ID. */
#include "sort-task-id.h"

#include "hist.h"
#include "sort-pidns.h"
#include "sort.h"

static int64_t process_id_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->process_id, right->process_id);
}

static int process_id_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TASK_ID, he->process_id, buf, size, width);
}

struct sort_entry sort_process_id = {
	.se_header	= "Process Id",
	.se_cmp		= process_id_cmp,
	.se_snprintf	= process_id_snprintf,
	.se_width_idx	= HISTC_PROCESS_ID,
};

static int64_t thread_id_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->thread_id, right->thread_id);
}

static int thread_id_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TASK_ID, he->thread_id, buf, size, width);
}

struct sort_entry sort_thread_id = {
	.se_header	= " Thread Id",
	.se_cmp		= thread_id_cmp,
	.se_snprintf	= thread_id_snprintf,
	.se_width_idx	= HISTC_THREAD_ID,
};

static int64_t pid_ns_id_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return sort_id__cmp(left->pid_ns_id, right->pid_ns_id);
}

static int pid_ns_id_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return sort_id__snprintf(he, PERF_SAMPLE_TASK_ID, he->pid_ns_id, buf, size, width);
}

struct sort_entry sort_pid_ns_id = {
	.se_header	= "Pid Namespace Id",
	.se_cmp		= pid_ns_id_cmp,
	.se_snprintf	= pid_ns_id_snprintf,
	.se_width_idx	= HISTC_PID_NS_ID,
};

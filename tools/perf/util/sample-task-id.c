// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TASK_ID: ids that are never reused. */
#include <inttypes.h>
#include <stdio.h>
#include <linux/kernel.h>

#include "sample-fields.h"
#include "sample.h"

static int task_id__scnprintf(const struct perf_sample *sample, char *buf, size_t size)
{
	return scnprintf(buf, size, "%" PRIu64 "/%" PRIu64 "@%" PRIu64, sample->process_id,
			 sample->thread_id, sample->pid_ns_id);
}

static void task_id__dump(const struct perf_sample *sample)
{
	printf(" .. process_id: %" PRIu64 ", thread_id: %" PRIu64 ", pid_ns_id: %" PRIu64 "\n",
	       sample->process_id, sample->thread_id, sample->pid_ns_id);
}

/* Unlike PERF_SAMPLE_TID, it still knows a task at the end of its exit. */
static void task_id__parsed(struct perf_sample *sample)
{
	/* This also replaces what PERF_SAMPLE_TGID has suggested. */
	if (sample->pid == (u32)-1 || sample->tid == (u32)-1 ||
	    (sample->task_tid && sample->task_tid != (u32)-1)) {
		sample->pid = sample->task_pid;
		sample->tid = sample->task_tid;
	}
}

const struct sample_field_ops sample_ops_task_id = {
	.scnprintf	= task_id__scnprintf,
	.width		= 22,
	.names_task	= true,
	.dump		= task_id__dump,
	.parsed		= task_id__parsed,
};

// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TGID: a task's ids as it sees them, and its pid namespace. */
#include <inttypes.h>
#include <stdio.h>
#include <linux/kernel.h>

#include "sample-fields.h"
#include "sample.h"

static int tgid__scnprintf(const struct perf_sample *sample, char *buf, size_t size)
{
	return scnprintf(buf, size, "%u/%u@%" PRIu64, sample->ns_tgid, sample->ns_tid,
			 sample->pid_ns);
}

static void tgid__dump(const struct perf_sample *sample)
{
	printf(" .. tgid: %u, tid: %u, pid_ns: %" PRIu64 "\n", sample->ns_tgid, sample->ns_tid,
	       sample->pid_ns);
}

const struct sample_field_ops sample_ops_tgid = {
	.scnprintf	= tgid__scnprintf,
	.width		= 22,
	.names_task	= true,
	.dump		= tgid__dump,
};

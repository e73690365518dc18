// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_TGID: a task's ids as it sees them, and its pid namespace. */
#include <inttypes.h>
#include <stdio.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "sample-fields.h"
#include "sample.h"

#define INITIAL_PID_NS	0xeffffffcU
#define NR_RECENT	1024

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

/*
 * At the end of its exit, a task is -1 in PERF_SAMPLE_TID. In a container, only an earlier
 * sample tells which it was; and only a recent one, since all three ids are reused.
 */
static void tgid__parsed(struct perf_sample *sample)
{
	static __thread struct recent {
		u64 pid_ns, time;
		u32 ns_tgid, ns_tid, pid, tid;
	} recent[NR_RECENT];
	struct recent *own = &recent[(sample->pid_ns * 31 + sample->ns_tid) % NR_RECENT];

	if (sample->pid != (u32)-1 && sample->tid != (u32)-1) {
		*own = (struct recent){ sample->pid_ns, sample->time, sample->ns_tgid,
					sample->ns_tid, sample->pid, sample->tid };
	} else if (sample->pid_ns == INITIAL_PID_NS) {
		sample->pid = sample->ns_tgid;
		sample->tid = sample->ns_tid;
	} else if (sample->pid_ns && own->pid_ns == sample->pid_ns &&
		   own->ns_tgid == sample->ns_tgid && own->ns_tid == sample->ns_tid &&
		   sample->time - own->time < NSEC_PER_SEC) {
		sample->pid = own->pid;
		sample->tid = own->tid;
	}
}

const struct sample_field_ops sample_ops_tgid = {
	.scnprintf	= tgid__scnprintf,
	.width		= 22,
	.names_task	= true,
	.dump		= tgid__dump,
	.parsed		= tgid__parsed,
};

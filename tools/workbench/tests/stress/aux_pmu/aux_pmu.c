// SPDX-License-Identifier: GPL-2.0
/*
 * Only Intel PT can put AUX data into a sample, and QEMU has none. This PMU
 * stands in for it: word n of a snapshot is n.
 */
#include <linux/module.h>
#include <linux/perf_event.h>

#include "internal.h"

static int aux_event_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}

static int aux_add(struct perf_event *event, int flags)
{
	return 0;
}

static void aux_nothing(struct perf_event *event, int flags)
{
}

static void aux_read(struct perf_event *event)
{
}

static void *aux_setup(struct perf_event *event, void **pages, int nr_pages, bool overwrite)
{
	return pages;
}

static void aux_free(void *pages)
{
}

static long aux_snapshot(struct perf_event *event, struct perf_output_handle *handle,
			 unsigned long size)
{
	for (u64 n = 0; n < size / sizeof(n); n++)
		__output_copy(handle, &n, sizeof(n));
	return size;
}

static struct pmu aux_pmu = {
	.module		= THIS_MODULE,
	.task_ctx_nr	= perf_hw_context,
	.event_init	= aux_event_init,
	.add		= aux_add,
	.del		= aux_nothing,
	.start		= aux_nothing,
	.stop		= aux_nothing,
	.read		= aux_read,
	.setup_aux	= aux_setup,
	.free_aux	= aux_free,
	.snapshot_aux	= aux_snapshot,
};

static int __init aux_init(void)
{
	return perf_pmu_register(&aux_pmu, "aux_pmu", -1);
}
module_init(aux_init);

MODULE_DESCRIPTION("A PMU whose AUX snapshots are a count");
MODULE_LICENSE("GPL");

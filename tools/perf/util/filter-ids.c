// SPDX-License-Identifier: GPL-2.0
/* --pid-ns, --ns-tgid and --ns-tid */
#include <errno.h>
#include <stdlib.h>
#include <linux/ctype.h>

#include "evsel.h"
#include "intlist.h"
#include "sample-filter.h"
#include "sample.h"

static int add_id(struct sample_filter *filter, const char *word)
{
	unsigned long id;
	char *end;

	errno = 0;
	id = strtoul(word, &end, 10);
	if (!isdigit(*word) || *end || errno)
		return -EINVAL;

	filter->ids = filter->ids ?: intlist__new(NULL);
	return filter->ids && intlist__findnew(filter->ids, id) ? 0 : -ENOMEM;
}

/* Without the option, this selects all. */
static bool has_namespace(const struct perf_sample *sample)
{
	struct intlist *ids = filter_pid_ns.ids;

	return !ids || (sample->pid_ns && intlist__has_entry(ids, sample->pid_ns)) ||
	       (sample->pid_ns_id && intlist__has_entry(ids, sample->pid_ns_id));
}

static u64 spared_by_task_id(struct evsel *evsel)
{
	return evsel->core.attr.sample_type & PERF_SAMPLE_TASK_ID ? PERF_SAMPLE_TGID : 0;
}

static bool has_tgid(const struct perf_sample *sample)
{
	return intlist__has_entry(filter_ns_tgid.ids, sample->ns_tgid);
}

static bool has_tid(const struct perf_sample *sample)
{
	return intlist__has_entry(filter_ns_tid.ids, sample->ns_tid);
}

#define BY_ID(test, ...) \
	{ .add = add_id, .expected = "a number", .selects = (test), .fields = PERF_SAMPLE_TGID, \
	  __VA_ARGS__ }

struct sample_filter filter_pid_ns = BY_ID(has_namespace, .spared = spared_by_task_id);
struct sample_filter filter_ns_tgid = BY_ID(has_tgid);
struct sample_filter filter_ns_tid = BY_ID(has_tid);

// SPDX-License-Identifier: GPL-2.0
/* The events of --wall, and the label "state". */
#include "wall.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <subcmd/parse-options.h>

#include "util/debug.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/labels.h"
#include "util/parse-events.h"
#include "util/pmu.h"
#include "util/pmus.h"
#include "util/sample-filter.h"
#include "util/sample.h"

#define WAIT_ALL	(PERF_WAIT_RUNNABLE | PERF_WAIT_IO | PERF_WAIT_SLEEP)

/* By what an event counts of waits. */
static const char * const states[WAIT_ALL + 1] = {
	[0]			= "running",
	[PERF_WAIT_RUNNABLE]	= "runnable",
	[PERF_WAIT_IO]		= "io",
	[PERF_WAIT_SLEEP]	= "sleep",
};

/* The type that the wait PMU has in a recording. A pipe tells it before its first sample. */
static u32 recorded_type(const struct perf_env *env)
{
	static const char *known;
	static u32 type;
	char *at = env->pmu_mappings;

	if (at == known)
		return type;

	known = at;
	type = 0;
	/* Each is "TYPE:NAME". */
	for (int i = 0; i < env->nr_pmu_mappings; i++, at += strlen(at) + 1) {
		u32 own = strtoul(at, &at, 0);

		type = strcmp(at, ":wait") ? type : own;
	}
	return type;
}

/* The PERF_WAIT_* bits that @evsel counts; 0 for the events of other PMUs. */
u64 evsel__wait_kinds(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	struct perf_env *env;
	bool is_wait;

	if (attr->type < PERF_TYPE_MAX)
		return 0;

	env = evsel__env((struct evsel *)evsel);
	if (env && env->pmu_mappings)
		is_wait = attr->type == recorded_type(env);
	else
		is_wait = evsel->pmu && !strcmp(evsel->pmu->name, "wait");
	return is_wait ? attr->config & WAIT_ALL : 0;
}

static bool is_running_time(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_TASK_CLOCK &&
	       attr->config1 == PERF_SW_CLOCK_KERNEL_AS_USER;
}

/* The task-clock of --wall, or NULL. */
struct evsel *evlist__wall_running(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (is_running_time(evsel))
			return evsel;
	}
	return NULL;
}

/* Whether it is one of the four events of --wall, which follow each other. */
bool evsel__is_part_of_wall(const struct evsel *evsel)
{
	struct evsel *running = evlist__wall_running(evsel->evlist);

	return running && (unsigned int)(evsel->core.idx - running->core.idx) < 4 &&
	       (evsel == running || evsel__wait_kinds(evsel));
}

/* The events are added at once, so that -G and --filter can follow. */
int wall__parse_option(const struct option *opt, const char *arg __maybe_unused, int unset)
{
	struct evlist *evlist = *(struct evlist **)opt->value;
	struct evsel *running;

	if (unset || evlist__wall_running(evlist))
		return 0;

	if (!perf_pmus__find("wait")) {
		pr_err("--wall: this kernel has no PMU named wait.\n");
		return -1;
	}
	if (parse_event(evlist, "task-clock"))
		return -1;

	running = evlist__last(evlist);
	running->core.attr.config1 = PERF_SW_CLOCK_KERNEL_AS_USER;
	running->core.attr.exclude_idle = 1;
	return parse_event(evlist, "wait/runnable/,wait/io/,wait/sleep/") ? -1 : 0;
}

/* After evlist__config(). This also serves the wait events that -e names. */
void wall__configure(struct evlist *evlist)
{
	bool has_wall = evlist__wall_running(evlist), has_wait = false;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel)
		has_wait |= !!evsel__wait_kinds(evsel);
	if (!has_wait)
		return;

	/* All get the same, so that the id stays where it was. */
	evlist__for_each_entry(evlist, evsel) {
		evsel__set_sample_bit(evsel, PERIOD);
		if (has_wall)
			evsel__set_sample_bit(evsel, TIME);
		/* Without its callers, the kernel's address is the same for all waits. */
		if (evsel__wait_kinds(evsel) && evsel__is_part_of_wall(evsel) &&
		    !evsel__has_callchain(evsel) && !evsel->core.attr.exclude_user)
			evsel->core.attr.exclude_kernel = 1;
	}
	evlist__set_id_pos(evlist);
}

static const char *get_state(const struct perf_sample *sample, const char *key __maybe_unused,
			     char *buf __maybe_unused)
{
	return sample->evsel ? states[evsel__wait_kinds(sample->evsel)] ?: "waiting" : NULL;
}

static bool is_plain_profile(const struct perf_sample *sample)
{
	return !sample->evsel ||
	       (!is_running_time(sample->evsel) && !evsel__wait_kinds(sample->evsel));
}

const struct label label_state = {
	.name		= "state",
	.get		= get_state,
	.is_implied	= is_plain_profile,
	.width		= 8,
};

static int add_state(struct sample_filter *filter __maybe_unused, const char *word)
{
	for (size_t i = 0; i < ARRAY_SIZE(states); i++) {
		if (states[i] && !strcmp(word, states[i]))
			return label_filter__add(label_state.name, word);
	}
	return -EINVAL;
}

static bool has_state(const struct perf_sample *sample)
{
	return label_filter__selects(&label_state, sample);
}

struct sample_filter filter_state = {
	.add		= add_state,
	.expected	= "running, runnable, io or sleep",
	.selects	= has_state,
};

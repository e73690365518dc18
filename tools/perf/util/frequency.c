// SPDX-License-Identifier: GPL-2.0
/* The effective frequency, for perf stat and as the key ghz of perf report. */
#include "frequency.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "env.h"
#include "evlist.h"
#include "evsel.h"
#include "hist.h"
#include "parse-events.h"
#include "pmu.h"
#include "sort.h"
#include "stat-ref-time.h"
#include "stat.h"
#include "symbol_conf.h"

/* Two events that sample on their own need so many samples for a figure within about 10%. */
#define ENOUGH_SAMPLES	100

/* The event's own name, without a PMU or modifiers. */
static bool is_named(struct evsel *evsel, const char *name)
{
	const char *own = evsel__name(evsel), *slash = strchr(own, '/');
	size_t len = strlen(name);

	return (!strncmp(own, name, len) && strchr(":/", own[len])) ||
	       (slash && !strncmp(slash + 1, name, len) && strchr(",/", slash[1 + len]));
}

static bool is_generic(const struct evsel *evsel, u64 config)
{
	return evsel->core.attr.type == PERF_TYPE_HARDWARE &&
	       (evsel->core.attr.config & PERF_HW_EVENT_MASK) == config;
}

static bool is_cycles(struct evsel *evsel)
{
	return is_generic(evsel, PERF_COUNT_HW_CPU_CYCLES) || is_named(evsel, "cycles") ||
	       is_named(evsel, "cpu-cycles");
}

static bool is_reference(struct evsel *evsel)
{
	return is_generic(evsel, PERF_COUNT_HW_REF_CPU_CYCLES) || is_named(evsel, "ref-cycles") ||
	       is_named(evsel, "ref-time");
}

static bool see_the_same(const struct evsel *a, const struct evsel *b)
{
	return a->cgrp == b->cgrp && a->core.attr.exclude_user == b->core.attr.exclude_user &&
	       a->core.attr.exclude_kernel == b->core.attr.exclude_kernel;
}

static bool are_alike(struct evsel *a, struct evsel *b)
{
	return see_the_same(a, b) && evsel__find_pmu(a) == evsel__find_pmu(b);
}

/*
 * Add ref-time to the default events. It joins cycles, so that the two count at the same
 * times when they have to share the counters with others.
 */
void frequency__add_default(struct evlist *evlist)
{
	struct evsel *cycles, *reference;

	if (!ref_time__hz() || parse_event(evlist, "ref-time"))
		return;

	evlist__for_each_entry(evlist, reference) {
		evlist__for_each_entry(evlist, cycles) {
			if (!evsel__is_ref_time(reference) || !evsel__is_group_leader(reference) ||
			    !is_cycles(cycles) || !are_alike(cycles, reference) ||
			    !evsel__is_group_leader(cycles) || cycles->core.nr_members > 1)
				continue;

			evsel__set_leader(reference, cycles);
			cycles->core.nr_members = 2;
			cycles->weak_group = true;
			reference->weak_group = true;
		}
	}
}

static const struct perf_counts_values *counts_of(const struct evsel *evsel, int aggr_idx)
{
	static const struct perf_counts_values none;

	return evsel->supported && evsel->stats && aggr_idx < evsel->stats->nr_aggr ?
	       &evsel->stats->aggr[aggr_idx].counts : &none;
}

/* Returns Hz, or NAN unless @evsel is cycles, and such were counted along with ref-time. */
double frequency__of_counts(struct evsel *evsel, int aggr_idx)
{
	struct evsel *reference;

	if (!is_cycles(evsel))
		return NAN;

	evlist__for_each_entry(evsel->evlist, reference) {
		struct evsel *leader = evsel__leader(reference);
		struct evsel *cycles = is_cycles(leader) ? leader : evsel;
		const struct perf_counts_values *over = counts_of(cycles, aggr_idx);
		const struct perf_counts_values *under = counts_of(reference, aggr_idx);

		if (evsel__is_ref_time(reference) && are_alike(evsel, reference) &&
		    are_alike(evsel, cycles) && over->run && under->val &&
		    (evsel__leader(cycles) == leader ||
		     (over->run == over->ena && under->run == under->ena)))
			return over->val / (under->val * reference->scale / 1000);
	}
	return NAN;
}

/* For cycles that are in no metric. Returns the number of metrics printed. */
int frequency__print(struct perf_stat_config *config, struct evsel *evsel, int aggr_idx,
		     struct perf_stat_output_ctx *out)
{
	double hz = evsel->metric_leader ? NAN : frequency__of_counts(evsel, aggr_idx);

	/* With --metric-only, a column needs a metric. */
	if (isnan(hz) || config->metric_only)
		return 0;

	out->print_metric(config, out->ctx, METRIC_THRESHOLD_UNKNOWN, "%8.2f", "GHz", hz / 1e9);
	return 1;
}

static double cap_hz(char **caps, int nr)
{
	static const char name[] = "ref_cycles_hz=";

	for (int i = 0; i < nr; i++) {
		if (strstarts(caps[i], name))
			return strtod(caps[i] + strlen(name), NULL);
	}
	return 0;
}

/* All cores of a machine have the same. */
static double recorded_hz(struct evsel *evsel)
{
	struct perf_env *env = evsel__env(evsel);
	double hz = env ? cap_hz(env->cpu_pmu_caps, env->nr_cpu_pmu_caps) : 0;

	for (int i = 0; env && !hz && i < env->nr_pmus_with_caps; i++)
		hz = cap_hz(env->pmu_caps[i].caps, env->pmu_caps[i].nr_caps);
	return hz;
}

/* Find the two events in the group of @leader. */
static bool find_pair(struct evsel *leader, struct evsel **cycles, struct evsel **reference)
{
	struct evsel *evsel;

	*cycles = NULL;
	*reference = NULL;
	for_each_group_evsel(evsel, leader) {
		*cycles = *cycles ?: is_cycles(evsel) ? evsel : NULL;
		*reference = *reference ?: is_reference(evsel) ? evsel : NULL;
	}
	return *cycles && *reference && see_the_same(*cycles, *reference) && recorded_hz(leader);
}

/* Returns @sort_keys, which may be NULL, with ghz if the recording tells that. */
const char *frequency__add_key(struct evlist *evlist, const char *sort_keys)
{
	struct evsel *evsel, *cycles, *reference;
	char *with_key;

	if (!symbol_conf.event_group || (sort_keys && strstr(sort_keys, "ghz")))
		return sort_keys;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel__is_group_leader(evsel) && find_pair(evsel, &cycles, &reference) &&
		    asprintf(&with_key, "%s,ghz", sort_keys ?: "comm,dso,sym") > 0)
			return with_key;
	}
	return sort_keys;
}

/* The sum of the periods of @evsel in the row of @he, or NAN if that is mostly chance. */
static double period_of(struct hist_entry *he, struct evsel *evsel)
{
	struct hist_entry *own = hists_to_evsel(he->hists) == evsel ? he : NULL, *pair;

	list_for_each_entry(pair, &he->pairs.head, pairs.node)
		own = hists_to_evsel(pair->hists) == evsel ? pair : own;

	return own && own->stat.period && (own->stat.nr_events >= ENOUGH_SAMPLES ||
		       (evsel->core.attr.sample_type & PERF_SAMPLE_READ)) ? own->stat.period : NAN;
}

static int ghz_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	struct evsel *leader = hists_to_evsel(he->hists), *cycles, *reference;
	double hz = NAN;

	if (find_pair(leader, &cycles, &reference))
		hz = period_of(he, cycles) / period_of(he, reference) * recorded_hz(leader);

	width = symbol_conf.field_sep ? 0 : width;
	return isnan(hz) ? scnprintf(buf, size, "%*s", width, "-") :
			   scnprintf(buf, size, "%*.2f", width, hz / 1e9);
}

static int64_t ghz_cmp(struct hist_entry *a __maybe_unused, struct hist_entry *b __maybe_unused)
{
	return 0;
}

struct sort_entry sort_ghz = {
	.se_header	= "  GHz",
	.se_cmp		= ghz_cmp,
	.se_snprintf	= ghz_snprintf,
	.se_width_idx	= HISTC_GHZ,
};

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SAMPLE_FILTER_H
#define __PERF_SAMPLE_FILTER_H

#include "sample-fields.h"

struct evlist;
struct intlist;
struct option;

/**
 * struct sample_filter - an option that selects samples by a list of words
 * @add: Take one word. Returns 0 or -errno.
 * @expected: What a word has to be, for a message.
 * @selects: Whether @sample has one of the words.
 * @fields: The PERF_SAMPLE_* bits that this needs. @add may set more.
 * @spared: Optional. Those of @fields that @evsel can do without.
 * @ids: For the use of @add and @selects.
 * @next: In the list of those that were given.
 */
struct sample_filter {
	int (*add)(struct sample_filter *filter, const char *word);
	const char *expected;
	bool (*selects)(const struct perf_sample *sample);
	u64 fields;
	u64 (*spared)(struct evsel *evsel);
	struct intlist *ids;
	struct sample_filter *next;
};

/* For a SAMPLE_FILTER() row. */
#define OPT_SAMPLE_FILTER(filter, name, arg, help) \
	OPT_CALLBACK(0, name, &(filter), arg "[," arg "...]", help, sample_filter__parse_option)

int sample_filter__parse_option(const struct option *opt, const char *arg, int unset);
bool sample_filter__is_given(void);
u64 sample_filter__fields(void);
int sample_filter__check(struct evlist *evlist);
bool sample_filter__skips(const struct perf_sample *sample);

#endif /* __PERF_SAMPLE_FILTER_H */

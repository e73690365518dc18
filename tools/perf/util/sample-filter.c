// SPDX-License-Identifier: GPL-2.0
/*
 * The filters of sample-table.h. As with --time, a sample that they leave out is
 * in no total: it could share its row with one that they select.
 */
#include "sample-filter.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <subcmd/parse-options.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"

static struct sample_filter *given;

int sample_filter__parse_option(const struct option *opt, const char *arg, int unset)
{
	struct sample_filter *filter = opt->value, **link = &given;
	char *copy = strdup(unset ? "" : arg), *rest = copy, *word;
	int err = copy ? 0 : -ENOMEM;

	while (*link && *link != filter)
		link = &(*link)->next;
	*link = filter;

	while (!err && (word = strsep(&rest, ","))) {
		err = filter->add(filter, word);
		if (err)
			pr_err("--%s: '%s' is not %s\n", opt->long_name, word, filter->expected);
	}
	free(copy);
	return err ? -1 : 0;
}

bool sample_filter__is_given(void)
{
	return given;
}

/* What has to be recorded. */
u64 sample_filter__fields(void)
{
	u64 fields = 0;

	for (struct sample_filter *filter = given; filter; filter = filter->next)
		fields |= filter->fields;
	return fields;
}

/* Refuse a filter that could select nothing. The events of a pipe are not known yet. */
int sample_filter__check(struct evlist *evlist)
{
	for (struct sample_filter *filter = given; filter; filter = filter->next) {
		u64 missing = evlist__nr_entries(evlist) ? filter->fields : 0;
		const char *option = NULL;
		struct evsel *evsel;

		evlist__for_each_entry(evlist, evsel) {
			missing &= ~evsel->core.attr.sample_type;
			missing &= ~(filter->spared ? filter->spared(evsel) : 0);
		}
		/* The option of a later field turns on the earlier ones that it refines. */
		for (const struct sample_field *field = sample_fields; field->bit; field++)
			option = missing & field->bit ? field->option : option;

		if (option) {
			pr_err("This filter needs a recording with 'perf record %s'.\n", option);
			return -EINVAL;
		}
	}
	return 0;
}

bool sample_filter__skips(const struct perf_sample *sample)
{
	struct sample_filter *filter = given;

	while (filter && filter->selects(sample))
		filter = filter->next;
	return filter;
}

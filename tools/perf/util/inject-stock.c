// SPDX-License-Identifier: GPL-2.0
/* perf inject --stock: leaving out the bits and records that count down from the top. */
#include "inject-stock.h"

#include <stddef.h>
#include <string.h>
#include <perf/sample.h>

#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "header.h"
#include "sample-fields.h"
#include "sample.h"

static void strip_attr(struct perf_event_attr *attr)
{
	attr->sample_type &= ~PERF_SAMPLE_TOP;
	attr->clock_records = 0;
	if (attr->size >= PERF_ATTR_SIZE_VER2)
		attr->branch_sample_type &= ~(u64)PERF_SAMPLE_BRANCH_CYCLES_SUM;
	/* The token of the files that were kept from containers. */
	if (attr->size >= PERF_ATTR_SIZE_VER7 && !attr->sigtrap)
		attr->sig_data = 0;
}

/* For the header of a file, once no more samples are to be parsed. */
void inject_stock__evlist(struct evlist *evlist)
{
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel)
		strip_attr(&evsel->core.attr);
}

static int strip_sample(struct evlist *evlist, union perf_event *event)
{
	struct evsel *evsel = evlist__event2evsel(evlist, event);
	u64 type = evsel ? evsel->core.attr.sample_type : 0;
	size_t cut = perf_sample_fields__size(type), aux = 0;
	struct perf_sample sample;
	char *end;
	int err;

	if (!cut)
		return 0;

	/* perf inject --itrace has cut the AUX data out already. */
	perf_sample__init(&sample, /*all=*/false);
	err = evsel__parse_sample(evsel, event, &sample);
	if (!err && (type & PERF_SAMPLE_AUX))
		aux = sizeof(u64) + sample.aux_sample.size;
	perf_sample__exit(&sample);
	if (err && !(type & PERF_SAMPLE_AUX))
		return err;

	end = (char *)event + event->header.size;
	memmove(end - aux - cut, end - aux, aux);
	event->header.size -= cut;
	return 0;
}

/* Set *@eventp to what is to be written in its place, which may be nothing. */
int inject_stock__event(struct evlist *evlist, union perf_event **eventp)
{
	static u64 buffer[PERF_SAMPLE_MAX_SIZE / sizeof(u64)];
	union perf_event *event = *eventp;

	switch (event->header.type) {
	case PERF_RECORD_HEADER_FEATURE:
		/* It repeats the attributes. A pipe has their names in other records too. */
		if (event->feat.feat_id == HEADER_EVENT_DESC)
			*eventp = NULL;
		return 0;
	case PERF_RECORD_CLOCK:
		*eventp = NULL;
		return 0;
	case PERF_RECORD_HEADER_ATTR:
		*eventp = memcpy(buffer, event, event->header.size);
		strip_attr(&(*eventp)->attr.attr);
		return 0;
	case PERF_RECORD_SAMPLE:
		*eventp = memcpy(buffer, event, event->header.size);
		return strip_sample(evlist, *eventp);
	default:
		return 0;
	}
}

// SPDX-License-Identifier: GPL-2.0
/* The date of a record on any clock: from PERF_RECORD_CLOCK, or else from the file's header. */
#include "sample-date.h"

#include <stdlib.h>
#include <time.h>
#include <linux/time64.h>

#include "data.h"
#include "date-parse.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "records.h"
#include "session.h"
#include "wall-clock.h"

static struct perf_session *current;
/* Those of --time are, and the samples are on another clock. */
static bool ranges_are_dates;

/* Take dates from @session, whose record is being delivered; NULL once it is deleted. */
void sample_date__use(struct perf_session *session)
{
	if (session == current)
		return;

	current = session;
	wall_clock__reads_pipe(session && session->data && perf_data__is_pipe(session->data));
}

static const struct evsel *first_event(struct perf_session *session)
{
	return session && evlist__nr_entries(session->evlist) ?
	       evlist__first(session->evlist) : NULL;
}

/* The CLOCK_REALTIME of the record that is being delivered; 0 if that is not known. */
u64 sample_date__of(u64 time)
{
	const struct evsel *evsel = first_event(current);
	struct perf_env *env;
	u64 date;

	if (!evsel || evsel__has_wall_clock(evsel) || !time)
		return time;

	if (clock_records__date(current, time, &date))
		return date;

	env = perf_session__env(current);
	return env->clock.enabled && evsel__has_dates(evsel) ?
	       time - env->clock.clockid_ns + env->clock.tod_ns : 0;
}

/* That date as RFC 3339 has it, to the nanosecond; NULL if it is not known. */
const char *sample_date__utc(u64 time, char buf[SAMPLE_DATE_LEN])
{
	u64 date = sample_date__of(time);
	time_t seconds = date / NSEC_PER_SEC;
	struct tm parts;
	size_t len;

	if (!date || time == -1ULL || !gmtime_r(&seconds, &parts))
		return NULL;

	len = strftime(buf, SAMPLE_DATE_LEN, "%FT%T", &parts);
	snprintf(buf + len, SAMPLE_DATE_LEN - len, ".%09uZ", (unsigned int)(date % NSEC_PER_SEC));
	return buf;
}

/* What a column shows for the record that is being delivered. */
u64 sample_date__shown(u64 time)
{
	return wall_clock__wants_dates() ? sample_date__of(time) ?: time : time;
}

/**
 * sample_date__parse_ranges - Prepare the argument of --time that has dates.
 * @ranges: The argument.
 * @session: Its recording.
 * @reltime: Times are relative to the first sample.
 *
 * Return: The same in seconds, allocated, or NULL after saying why.
 */
char *sample_date__parse_ranges(const char *ranges, struct perf_session *session, bool reltime)
{
	const struct evsel *evsel = first_event(session);
	char *seconds;
	bool mixed;

	seconds = dates__to_seconds(ranges, &mixed);
	ranges_are_dates = !evsel || !evsel__has_wall_clock(evsel);
	if (!seconds || (!reltime && !ranges_are_dates))
		return seconds;

	if (reltime)
		pr_err("A date selects absolute times, and does not go with --reltime.\n");
	else if (evsel && !evsel__has_dates(evsel))
		pr_err(NO_DATES);
	else if (evsel && mixed)
		pr_err("Seconds beside a date are ambiguous, since this recording is on another clock.\n");
	else
		return seconds;

	free(seconds);
	return NULL;
}

bool sample_date__ranges_are_dates(void)
{
	return ranges_are_dates;
}

/* What the ranges of --time are compared with. */
u64 sample_date__for_ranges(u64 time)
{
	u64 date = ranges_are_dates ? sample_date__of(time) : time;

	if (time && !date)
		pr_warning_once(NO_DATES);
	return date ?: time;
}

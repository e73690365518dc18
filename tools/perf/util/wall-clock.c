// SPDX-License-Identifier: GPL-2.0
/*
 * Timestamps as ISO 8601 dates in the local time zone. A date is one word, so
 * that it takes the place of seconds in columns.
 */
#include "wall-clock.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <linux/bits.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <subcmd/parse-options.h>

#include "config.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"

#define DATE_FORMAT	"%Y-%m-%dT%H:%M:%S"
/* Those of --sample-tgid and --sample-simd, which no file from before dates has. */
#define FIELDS_WITH_DATES	GENMASK_ULL(30, 29)

static enum { BY_FILE, DATES, SECONDS } style;
/* By the option. perfconfig is for all files, also those that can have no dates. */
static bool dates_asked;

static void set_style(const char *name, bool on)
{
	if (!strcmp(name, "dates"))
		style = on ? DATES : SECONDS;
	else if (!strcmp(name, "raw-time"))
		style = on ? SECONDS : BY_FILE;
}

int wall_clock__parse_option(const struct option *opt, const char *arg __maybe_unused, int unset)
{
	set_style(opt->long_name, !unset);
	dates_asked = style == DATES;
	return 0;
}

/* For perf_config(): the options' namesakes in the section of @command. */
int wall_clock__config(const char *var, const char *value, void *command)
{
	const char *name = strchr(var, '.');

	if (strstarts(var, command) && name == var + strlen(command) &&
	    (!strcmp(name, ".dates") || !strcmp(name, ".raw-time")))
		set_style(name + 1, perf_config_bool(var, value));
	return 0;
}

bool wall_clock__wants_dates(void)
{
	return style == DATES;
}

bool evsel__has_wall_clock(const struct evsel *evsel)
{
	return evsel->core.attr.use_clockid && evsel->core.attr.clockid == CLOCK_REALTIME;
}

/* Software events have long had this clock, and programs read their times as seconds. */
static bool predates_dates(const struct evsel *evsel)
{
	const struct perf_event_attr *attr = &evsel->core.attr;

	return (attr->type == PERF_TYPE_SOFTWARE || !evsel__has_wall_clock(evsel)) &&
	       !(attr->sample_type & FIELDS_WITH_DATES);
}

bool evsel__shows_dates(const struct evsel *evsel)
{
	struct evsel *pos;

	if (!evsel->core.attr.use_clockid) {
		if (dates_asked)
			pr_warning("--dates needs --clock-records or -k in perf record.\n");
		dates_asked = false;
		return false;
	}

	if (style != BY_FILE || !evsel->evlist || !evsel__has_wall_clock(evsel) ||
	    evsel->core.attr.clock_records)
		return style == DATES;

	evlist__for_each_entry(evsel->evlist, pos) {
		if (!predates_dates(pos))
			return true;
	}
	return false;
}

int wall_clock__scnprintf(u64 time, bool nsecs, char *buf, size_t size)
{
	u64 secs = time / NSEC_PER_SEC;
	unsigned int frac = time % NSEC_PER_SEC;
	char date[WALL_CLOCK_LEN];
	time_t t = secs;
	struct tm tm;

	/* A 32-bit time_t does not hold every timestamp. */
	if ((u64)t != secs || !localtime_r(&t, &tm) ||
	    !strftime(date, sizeof(date), DATE_FORMAT, &tm))
		scnprintf(date, sizeof(date), "%" PRIu64, secs);

	if (nsecs)
		return scnprintf(buf, size, "%s.%09u", date, frac);

	return scnprintf(buf, size, "%s.%06u", date, (unsigned int)(frac / NSEC_PER_USEC));
}

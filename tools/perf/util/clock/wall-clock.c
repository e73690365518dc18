// SPDX-License-Identifier: GPL-2.0
/*
 * Timestamps as ISO 8601 dates in the local time zone. A date is one word, so
 * that it takes the place of seconds in columns.
 */
#include "wall-clock.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <subcmd/parse-options.h>

#include "config.h"
#include "debug.h"
#include "env.h"
#include "evlist.h"
#include "evsel.h"

#define DATE_FORMAT	"%Y-%m-%dT%H:%M:%S"

static bool wants_dates;
/* By the option. perfconfig is for all files, also those that can have no dates. */
static bool dates_asked;
static bool is_pipe;

int wall_clock__parse_option(const struct option *opt, const char *arg __maybe_unused, int unset)
{
	wants_dates = !unset && !strcmp(opt->long_name, "dates");
	dates_asked = wants_dates;
	return 0;
}

/* For perf_config(): the key "dates" in the section of @command. */
int wall_clock__config(const char *var, const char *value, void *command)
{
	if (strstarts(var, command) && !strcmp(var + strlen(command), ".dates"))
		wants_dates = perf_config_bool(var, value);
	return 0;
}

bool wall_clock__wants_dates(void)
{
	return wants_dates;
}

bool clock__can_step_back(const struct perf_event_attr *attr)
{
	return attr->use_clockid && (attr->clockid == CLOCK_REALTIME || attr->clockid == CLOCK_TAI);
}

bool evsel__has_wall_clock(const struct evsel *evsel)
{
	return evsel->core.attr.use_clockid && evsel->core.attr.clockid == CLOCK_REALTIME;
}

void wall_clock__reads_pipe(bool pipe)
{
	is_pipe = pipe;
}

bool evsel__has_dates(const struct evsel *evsel)
{
	/* The events that are made from a trace have the clock of the recorded ones. */
	struct evsel *first = evsel->evlist ? evlist__first(evsel->evlist) : NULL;
	struct perf_env *env = first ? evsel__env(first) : NULL;

	if (!env)
		return false;

	/* A pipe has its pair of readings at the start, whatever has happened since. */
	return evsel__has_wall_clock(first) || first->core.attr.clock_records ||
	       (env->clock.enabled && !is_pipe);
}

bool evsel__shows_dates(const struct evsel *evsel)
{
	bool shows = wants_dates && evsel__has_dates(evsel);

	if (!shows && dates_asked) {
		pr_warning(NO_DATES);
		dates_asked = false;
	}
	return shows;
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

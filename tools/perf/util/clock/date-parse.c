// SPDX-License-Identifier: GPL-2.0
/*
 * Dates as logs write them, in the ranges of --time. A space also parts two
 * ranges, and a comma the ends of one, so dates are taken out first.
 */
#include "date-parse.h"

#include <errno.h>
#include <inttypes.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "debug.h"
#include "strbuf.h"

#define DAY	"[0-9]{4}-[0-9]{2}-[0-9]{2}"

static bool matches(const char *str, const char *pattern)
{
	regex_t regex;
	bool found;

	if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB))
		return false;
	found = !regexec(&regex, str, 0, NULL, 0);
	regfree(&regex);
	return found;
}

/* After a comma, the end of the range is another date, or seconds since 1970. */
static bool has_fraction(const char *str)
{
	return matches(str, "^(\\.[0-9]|,[0-9]{1,9}($|[^0-9.]))") && !matches(str, "^," DAY);
}

/* Returns the local time @tm, or -1 after saying why it is not exactly one. */
static time_t local_seconds(const struct tm *tm, int len, const char *date)
{
	time_t found[2];
	int nr = 0;

	for (int dst = 0; dst <= 1; dst++) {
		struct tm tried = *tm;
		time_t secs;

		tried.tm_isdst = dst;
		tried.tm_sec = 0;
		secs = mktime(&tried);
		if (tried.tm_isdst == dst && tried.tm_hour == tm->tm_hour &&
		    tried.tm_min == tm->tm_min)
			found[nr++] = secs + tm->tm_sec;
	}
	if (nr == 1)
		return found[0];

	pr_err("%.*s %s. Add Z or an offset.\n", len, date,
	       nr ? "is ambiguous: local time passes it twice, as daylight saving ends" :
		    "does not exist in local time, as daylight saving begins");
	return -1;
}

/* Parse a date at the start of @date. Returns its end, or NULL after saying why. */
static const char *parse_prefix(const char *date, u64 *time)
{
	unsigned int nsecs = 0, unit = NSEC_PER_SEC;
	struct tm tm = {}, zone = {}, utc;
	const char *str = NULL;
	time_t secs;

	if (matches(date, "^" DAY "[T ][0-9]{2}:[0-9]{2}") && strptime(date, "%Y-%m-%d", &tm))
		str = strptime(date + strlen("YYYY-MM-DDT"), "%H:%M", &tm);
	if (str && *str == ':')
		str = strptime(str, ":%S", &tm);
	if (!str) {
		pr_err("'%s' is ambiguous or no date: write year, month, day and time, as in 2026-03-01 12:00:00.5\n",
		       date);
		return NULL;
	}

	if (has_fraction(str)) {
		for (str++; isdigit(*str) && unit > 1; str++) {
			unit /= 10;
			nsecs += (*str - '0') * unit;
		}
	}

	/* timegm() would turn February 30 into a day in March. */
	utc = tm;
	utc.tm_sec = 0;
	secs = timegm(&utc) + tm.tm_sec;
	if (utc.tm_mon != tm.tm_mon) {
		pr_err("There is no day %.10s.\n", date);
		return NULL;
	}

	if (matches(str, "^ ?UTC")) {
		str = skip_spaces(str) + strlen("UTC");
	} else if (matches(str, "^ ?(Z|[-+][0-9]{2})")) {
		str = strptime(str, "%z", &zone);
		secs -= zone.tm_gmtoff;
	} else {
		secs = local_seconds(&tm, str - date, date);
		if (secs == -1)
			return NULL;
	}

	if (!str || (*str && !strchr(", ", *str)) || matches(str, "^ [A-Za-z]")) {
		pr_err("'%s' has more than nine decimals, or a zone that is not Z, UTC or an offset.\n",
		       date);
		return NULL;
	}
	if (secs < 0 || (u64)secs >= UINT64_MAX / NSEC_PER_SEC) {
		pr_err("%.10s is not between 1970 and 2554.\n", date);
		return NULL;
	}

	*time = (u64)secs * NSEC_PER_SEC + nsecs;
	return str;
}

/* Parse YYYY-MM-DD[T ]HH:MM[:SS[[.,]FRACTION]][ ][Z|UTC|OFFSET]. */
int date__parse(const char *str, u64 *time)
{
	u64 parsed;

	str = parse_prefix(str, &parsed);
	if (!str || *str)
		return -EINVAL;

	*time = parsed;
	return 0;
}

/* Whether it is meant to have any. */
bool dates__in_ranges(const char *ranges)
{
	return !strchr(ranges, '%') && matches(ranges, "[0-9][-:/][0-9]");
}

/**
 * dates__to_seconds - Put seconds since 1970 in the place of each date.
 * @ranges: The argument of --time.
 * @mixed: Set if it has plain seconds too.
 *
 * Return: Allocated text, or NULL after saying why.
 */
char *dates__to_seconds(const char *ranges, bool *mixed)
{
	struct strbuf seconds = STRBUF_INIT;
	int err = 0;
	u64 time;

	*mixed = false;
	while (!err && ranges && *ranges) {
		if (strchr(", ", *ranges) || matches(ranges, "^[0-9.]+($|[, ])")) {
			size_t len = strcspn(ranges, ", ");

			*mixed |= !!len;
			err = strbuf_add(&seconds, ranges, len ?: 1);
			ranges += len ?: 1;
			continue;
		}
		ranges = parse_prefix(ranges, &time);
		if (ranges)
			err = strbuf_addf(&seconds, "%" PRIu64 ".%09" PRIu64,
					  (u64)(time / NSEC_PER_SEC), (u64)(time % NSEC_PER_SEC));
	}

	if (!err && ranges)
		return strbuf_detach(&seconds, NULL);
	strbuf_release(&seconds);
	return NULL;
}

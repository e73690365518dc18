// SPDX-License-Identifier: GPL-2.0
/* Name the options for which an event did not open. libperf finds the causes. */
#include "open-hints.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <api/fs/fs.h>
#include <internal/open-search.h>
#include <internal/xyarray.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "cgroup.h"
#include "clockid.h"
#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "pmu.h"
#include "sample-fields.h"
#include "target.h"

struct hint {
	struct perf_open_search search;
	struct evsel *evsel;
	struct perf_pmu *pmu;
	/* That of the whole event. */
	int err;
	char *msg;
	size_t size, len;
	/* It has said that privilege is lacking. */
	bool limited;
	/* Some form of the event opens. */
	bool can_open;
	/* Further causes would add nothing. */
	bool is_done;
	/* Say nothing about an event that the PMU simply lacks. */
	bool settings_only;
};

static __printf(2, 3) void say(struct hint *hint, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	hint->len += vscnprintf(hint->msg + hint->len, hint->size - hint->len, fmt, args);
	va_end(args);
}

static const char *pmu_name(const struct hint *hint)
{
	return hint->search.pmu ?: "its PMU";
}

static const char *option_of(const struct perf_open_setting *setting)
{
	for (const struct sample_field *field = sample_fields; field->bit; field++) {
		if (field->bit == setting->mask.sample_type)
			return field->option;
	}
	return setting->option ?: setting->word ? "one of its settings" : setting->field;
}

static bool above_max_rate(u64 freq)
{
	int max;

	return !sysctl__read_int("kernel/perf_event_max_sample_rate", &max) && freq > (u64)max;
}

static void blame_clock(struct hint *hint)
{
	int clockid = hint->search.attr.clockid;

	if (clockid != CLOCK_REALTIME && clockid != CLOCK_BOOTTIME && clockid != CLOCK_TAI)
		say(hint, "-k: events cannot be timed with clock %d.\n", clockid);
	else if (evsel__is_aux_event(hint->evsel))
		say(hint, "-k %s: the trace of %s cannot be timed with that clock.\n",
		    clockid_name(clockid), pmu_name(hint));
	else
		say(hint, "-k %s: this kernel has that clock for software events only.\n"
		    "Hint: use '-k monotonic', and 'perf script -F +tod' for dates.\n",
		    clockid_name(clockid));
}

static void blame_privilege(struct hint *hint, const char *what)
{
	if (!hint->limited)
		say(hint,
		    "Access to performance monitoring and observability operations is limited.\n");
	hint->limited = true;
	say(hint, "%s takes CAP_PERFMON, or a lower kernel.perf_event_paranoid than %d.\n",
	    what, perf_event_paranoid());
}

static void blame_setting(struct hint *hint, const struct perf_open_cause *cause)
{
	const struct perf_event_attr *attr = &hint->search.attr, *mask = &cause->setting->mask;
	const char *event = evsel__name(hint->evsel), *option = option_of(cause->setting);

	/* The general advice on privilege is about this. */
	hint->is_done = mask->exclude_kernel && !attr->exclude_kernel;
	/* ':u' and ':k' both bring exclude_hv along. */
	if (hint->is_done || (mask->exclude_hv && hint->len))
		return;

	if (cause->reason == PERF_OPEN_PRIVILEGED)
		blame_privilege(hint, mask->sample_type & PERF_SAMPLE_CALLCHAIN ?
				"A call graph without --user-callchains" : option);
	else if (cause->reason == PERF_OPEN_KERNEL_LACKS)
		say(hint, "%s: this kernel does not support it.\n", option);
	else if (cause->reason == PERF_OPEN_CONFLICTS)
		say(hint, "%s: %s cannot be combined with %s.\n",
		    event, option, option_of(cause->other));
	else if (mask->use_clockid)
		blame_clock(hint);
	else if (mask->freq && attr->freq && !above_max_rate(attr->sample_freq))
		say(hint, "%s needs a fixed period: use -c in place of -F.\n", pmu_name(hint));
	else if (mask->freq && attr->freq)
		say(hint, "%s: that frequency is above kernel.perf_event_max_sample_rate.\n",
		    event);
	else if (mask->branch_sample_type & PERF_SAMPLE_BRANCH_CYCLES_SUM)
		say(hint, "-j cycles_sum: this CPU's branch records have no cycle counts.\n");
	else if (mask->sample_type & PERF_SAMPLE_BRANCH_STACK)
		say(hint,
		    "%s: PMU Hardware or event type doesn't support branch stack sampling.\n",
		    event);
	else
		say(hint, "%s: %s doesn't support %s.\n", event, pmu_name(hint), option);
}

static bool uses_mperf(const struct hint *hint)
{
	const struct perf_event_attr *attr = &hint->search.attr;

	if (!hint->pmu || !perf_pmu__has_format(hint->pmu, "mperf"))
		return false;

	if (attr->type == PERF_TYPE_HARDWARE)
		return (attr->config & PERF_HW_EVENT_MASK) == PERF_COUNT_HW_REF_CPU_CYCLES;
	return attr->config == perf_pmu__format_bits(hint->pmu, "mperf");
}

/* No form of the event opens. */
static void blame_event(struct hint *hint, const struct perf_open_cause *cause)
{
	bool is_denied = hint->err == EACCES || hint->err == EPERM;
	const char *event = evsel__name(hint->evsel);

	if (!is_denied && uses_mperf(hint)) {
		say(hint,
		    "%s is not supported: here it is MPERF, which cannot leave out the kernel.\n",
		    event);
		blame_privilege(hint, "Counting without ':u'");
		hint->is_done = true;
	} else if (cause->reason == PERF_OPEN_PRIVILEGED_TERM) {
		blame_privilege(hint, cause->part);
	} else if (cause->reason == PERF_OPEN_BAD_TERM) {
		say(hint, "%s: %s doesn't support that value of '%s'.\n",
		    event, pmu_name(hint), cause->part);
	} else if (cause->reason == PERF_OPEN_BAD_BREAKPOINT) {
		say(hint, "%s: this CPU has no breakpoint with that %s.\n", event, cause->part);
	} else if (cause->reason == PERF_OPEN_CPU_WIDE_ONLY && hint->evsel->cgrp) {
		say(hint, "%s: %s doesn't support cgroups (-G).\n", event, pmu_name(hint));
	} else if (cause->reason == PERF_OPEN_CPU_WIDE_ONLY) {
		say(hint, "Invalid event (%s) in per-thread mode, enable system wide with '-a'.\n",
		    event);
	} else if (hint->len || is_denied || hint->err == ENOENT || hint->settings_only) {
		return;
	} else if (cause->err == EACCES) {
		say(hint, "%s: %s refuses it even with no setting but ':u'.\n",
		    event, pmu_name(hint));
		blame_privilege(hint, "Trying without ':u', or with -a,");
	} else {
		say(hint, "%s is not supported: %s refuses it with any settings.\n",
		    event, pmu_name(hint));
	}
}

static void found(struct perf_open_search *search, const struct perf_open_cause *cause)
{
	struct hint *hint = container_of(search, struct hint, search);

	if (hint->is_done)
		return;

	hint->can_open = cause->reason <= PERF_OPEN_CANNOT_COUNT;
	if (cause->setting)
		blame_setting(hint, cause);
	else if (!hint->can_open)
		blame_event(hint, cause);
	else
		say(hint, cause->reason == PERF_OPEN_CANNOT_COUNT ?
		    "%s: PMU Hardware doesn't support counting. Try 'perf record'\n" :
		    "%s: PMU Hardware doesn't support sampling/overflow-interrupts. Try 'perf stat'\n",
		    evsel__name(hint->evsel));
}

/* The event opens on its own. */
static void blame_group(struct hint *hint, struct evsel *leader)
{
	const char *event = evsel__name(hint->evsel);

	if (hint->search.attr.pinned || hint->search.attr.exclusive)
		say(hint, "%s: only the leader of a group can have ':D' or ':e'.\n", event);
	else if (!leader->core.fd || *(int *)xyarray__entry(leader->core.fd, 0, 0) < 0)
		say(hint, "%s: the leader of its group, %s, did not open.\n",
		    event, evsel__name(leader));
	else
		say(hint, "%s opens on its own, but not in the group of %s.\n"
		    "Hint: a group has to fit on the counters of one PMU at once.\n",
		    event, evsel__name(leader));
}

static bool is_about_settings(int err)
{
	return err == EINVAL || err == EOPNOTSUPP || err == ENOENT || err == EOVERFLOW ||
	       err == ENXIO || err == EACCES || err == EPERM;
}

static int open_hint(struct evsel *evsel, int err, bool settings_only, char *msg, size_t size)
{
	struct evsel *leader = evsel__leader(evsel);
	struct hint hint = {
		.search = {
			.attr = evsel->core.attr,
			.pid = -1,
			.cpu = perf_cpu_map__cpu(evsel->core.cpus, 0).cpu,
			/* perf has tried with and without those that it chose itself. */
			.moot.precise_ip = evsel->precise_max ? 3 : 0,
			.moot.exclude_guest = !evsel->exclude_GH,
			.found = found,
		},
		.evsel = evsel,
		.pmu = evsel__find_pmu(evsel),
		.msg = msg,
		.size = size,
		.settings_only = settings_only,
	};
	const struct perf_event_attr *attr = &evsel->core.attr;
	int old_errno = errno;

	/* These open only in their group, and have messages of their own. */
	if (!is_about_settings(err) || attr->aux_output || attr->aux_sample_size ||
	    attr->aux_action)
		return 0;

	hint.len = arch_evsel__open_strerror(evsel, err, msg, size);
	if (hint.len)
		return hint.len;

	hint.search.pmu = hint.pmu ? hint.pmu->name : NULL;
	if (evsel->cgrp) {
		hint.search.pid = evsel->cgrp->fd;
		hint.search.flags = PERF_FLAG_PID_CGROUP;
	} else if (!evsel->core.system_wide && evsel->core.threads) {
		hint.search.pid = perf_thread_map__pid(evsel->core.threads, 0);
	}

	hint.err = perf_open_search__try(&hint.search, *attr, /*group_fd=*/-1);
	if (!hint.err && leader != evsel)
		blame_group(&hint, leader);
	else if (is_about_settings(hint.err))
		perf_open_search__run(&hint.search, hint.err);

	if (hint.len && hint.can_open && uses_mperf(&hint))
		say(&hint, "On this CPU it is MPERF, which can neither sample nor filter.\n");

	/* Any EINVAL makes evsel__open() suspect the clock, and then fail all later events. */
	if (hint.len)
		perf_missing_features.clockid_wrong = false;

	errno = old_errno;
	return hint.len;
}

/* Returns the length of the text in @msg, or 0 if there is nothing to say. */
int evsel__open_hint(struct evsel *evsel, struct target *target __maybe_unused, int err,
		     char *msg, size_t size)
{
	return open_hint(evsel, err, /*settings_only=*/false, msg, size);
}

/* For a tool that goes on without the events that did not open. */
void evlist__warn_about_settings(struct evlist *evlist)
{
	struct evsel *evsel;
	char msg[BUFSIZ];

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->supported && !evsel->skippable &&
		    open_hint(evsel, EINVAL, /*settings_only=*/true, msg, sizeof(msg)))
			pr_warning("%s", msg);
	}
}

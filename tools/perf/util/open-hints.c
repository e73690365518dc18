// SPDX-License-Identifier: GPL-2.0
/*
 * Name the feature for whose lack an event did not open.
 *
 * These features cannot be found by probing in order of age and stopping at
 * the first success, as evsel__detect_missing_features() does: a kernel may
 * have any of them without the ones before. Nor is there a fallback, since
 * the user asked for them by name.
 */
#include "open-hints.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <perf/cpumap.h>

#include "../perf-sys.h"
#include "clockid.h"
#include "evsel.h"
#include "target.h"

#define BRANCH_SUM_CONFLICTS	(PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_NO_CYCLES)

/* Returns 0 or the errno. */
static int try_open(struct perf_event_attr *attr, pid_t pid, int cpu)
{
	int fd = sys_perf_event_open(attr, pid, cpu, /*group_fd=*/-1, /*flags=*/0);

	if (fd < 0)
		return errno;

	close(fd);
	return 0;
}

/* Unknown bits are refused before the PMU or any permission is looked at. */
static bool kernel_lacks(u64 sample_type, u64 branch_sample_type)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = sample_type,
		.branch_sample_type = branch_sample_type,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	return try_open(&attr, /*pid=*/0, /*cpu=*/-1) == EINVAL;
}

/* Open a variant of @evsel on its own, where @evsel would count. */
static int try_variant(struct evsel *evsel, struct target *target, struct perf_event_attr *attr)
{
	int cpu = perf_cpu_map__cpu(evsel->core.cpus, 0).cpu;

	attr->disabled = 1;
	attr->enable_on_exec = 0;

	return try_open(attr, cpu >= 0 && target__has_cpu(target) ? -1 : 0, cpu);
}

static bool pmu_lacks_clock(struct evsel *evsel, struct target *target)
{
	struct perf_event_attr attr = evsel->core.attr;

	if (!attr.use_clockid || attr.clockid == CLOCK_MONOTONIC)
		return false;

	attr.sample_type &= ~(u64)(PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS);
	attr.branch_sample_type &= ~(u64)PERF_SAMPLE_BRANCH_CYCLES_SUM;
	if (try_variant(evsel, target, &attr) != EINVAL)
		return false;

	attr.clockid = CLOCK_MONOTONIC;
	return try_variant(evsel, target, &attr) != EINVAL;
}

static bool pmu_lacks_branch_cycles(struct evsel *evsel, struct target *target)
{
	struct perf_event_attr attr = evsel->core.attr;

	if (!(attr.branch_sample_type & PERF_SAMPLE_BRANCH_CYCLES_SUM))
		return false;

	attr.branch_sample_type &= ~(u64)PERF_SAMPLE_BRANCH_CYCLES_SUM;
	return try_variant(evsel, target, &attr) != EOPNOTSUPP;
}

static int clock_hint(int clockid, char *msg, size_t size)
{
	if (clockid != CLOCK_REALTIME && clockid != CLOCK_BOOTTIME && clockid != CLOCK_TAI)
		return scnprintf(msg, size, "-k: events cannot be timed with clock %d.\n", clockid);

	return scnprintf(msg, size,
			 "-k %s: this kernel has that clock for software events only.\n"
			 "Hint: use '-k monotonic', and 'perf script -F +tod' for dates.\n",
			 clockid_name(clockid));
}

static int invalid_hint(struct evsel *evsel, struct target *target, char *msg, size_t size)
{
	const struct perf_event_attr *attr = &evsel->core.attr;
	int len = 0;

	if ((attr->sample_type & PERF_SAMPLE_TGID) && kernel_lacks(PERF_SAMPLE_TGID, 0))
		len += scnprintf(msg + len, size - len,
				 "--sample-tgid: this kernel does not support PERF_SAMPLE_TGID.\n");

	if ((attr->sample_type & PERF_SAMPLE_SIMD_FLAGS) && kernel_lacks(PERF_SAMPLE_SIMD_FLAGS, 0))
		len += scnprintf(msg + len, size - len,
				 "--sample-simd: this kernel does not support PERF_SAMPLE_SIMD_FLAGS.\n");

	if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CYCLES_SUM) {
		if (kernel_lacks(PERF_SAMPLE_BRANCH_STACK,
				 PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_CYCLES_SUM))
			len += scnprintf(msg + len, size - len,
					 "-j cycles_sum: this kernel does not support PERF_SAMPLE_BRANCH_CYCLES_SUM.\n");
		else if (attr->branch_sample_type & BRANCH_SUM_CONFLICTS)
			len += scnprintf(msg + len, size - len,
					 "-j cycles_sum cannot be combined with 'stack' or 'no_cycles'.\n");
	}

	if (pmu_lacks_clock(evsel, target))
		len += clock_hint(attr->clockid, msg + len, size - len);

	return len;
}

/* Returns the length of the text in @msg, or 0 if there is nothing to say. */
int evsel__open_hint(struct evsel *evsel, struct target *target, int err, char *msg, size_t size)
{
	int old_errno = errno;
	int len = 0;

	if (err == EINVAL)
		len = invalid_hint(evsel, target, msg, size);
	else if (err == EOPNOTSUPP && pmu_lacks_branch_cycles(evsel, target))
		len = scnprintf(msg, size,
				"-j cycles_sum: this CPU's branch records have no cycle counts.\n");

	errno = old_errno;
	return len;
}

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __LIBPERF_INTERNAL_OPEN_SEARCH_H
#define __LIBPERF_INTERNAL_OPEN_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <linux/perf_event.h>

/**
 * struct perf_open_setting - a part of an attribute that can be refused
 * @field: Its name for a programmer.
 * @option: Its name for a user of the perf tool, or NULL.
 * @mask: Has the bits of the attribute that make it up.
 * @rule: What the kernel asks of it on any PMU, or NULL.
 * @word: If not 0, the offset of a word. This stands for those of its bits that no other
 *	setting has, one by one.
 * @bit: Which of them.
 */
struct perf_open_setting {
	const char *field, *option;
	struct perf_event_attr mask;
	const char *rule;
	size_t word;
	int bit;
};

enum perf_open_reason {
	/* Of a setting: */
	PERF_OPEN_PRIVILEGED,
	PERF_OPEN_KERNEL_LACKS,
	PERF_OPEN_CONFLICTS,
	PERF_OPEN_REFUSED,
	/* Of the event. It opens in the other of these two ways. */
	PERF_OPEN_CANNOT_SAMPLE,
	PERF_OPEN_CANNOT_COUNT,
	/* It opens with no settings at all: */
	PERF_OPEN_PRIVILEGED_TERM,
	PERF_OPEN_BAD_TERM,
	PERF_OPEN_BAD_BREAKPOINT,
	PERF_OPEN_CPU_WIDE_ONLY,
	PERF_OPEN_BAD_EVENT,
};

/**
 * struct perf_open_cause - one thing that keeps an event from opening
 * @reason: Its kind.
 * @err: The errno that it gives.
 * @setting: For the reasons that are of a setting.
 * @other: The setting that it conflicts with.
 * @part: The term of the PMU's format, or the part of the breakpoint.
 */
struct perf_open_cause {
	enum perf_open_reason reason;
	int err;
	const struct perf_open_setting *setting, *other;
	const char *part;
};

/**
 * struct perf_open_search - a call of perf_event_open() that fails, apart from its group
 * @attr: As in the call.
 * @pid: Likewise.
 * @cpu: Likewise.
 * @flags: Likewise.
 * @pmu: The name in sysfs of the event's PMU, or NULL.
 * @moot: The settings that the caller has tried both ways.
 * @found: Called for each cause.
 */
struct perf_open_search {
	struct perf_event_attr attr;
	pid_t pid;
	int cpu;
	unsigned long flags;
	const char *pmu;
	struct perf_event_attr moot;
	void (*found)(struct perf_open_search *search, const struct perf_open_cause *cause);
};

struct perf_open_setting *perf_open_settings__new(const struct perf_event_attr *attr);
int perf_open_search__try(const struct perf_open_search *search, struct perf_event_attr attr,
			  int group_fd);
void perf_open_search__run(struct perf_open_search *search, int err);

#endif /* __LIBPERF_INTERNAL_OPEN_SEARCH_H */

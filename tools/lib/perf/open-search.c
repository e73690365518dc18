// SPDX-License-Identifier: GPL-2.0
/*
 * Find the settings for which an event does not open.
 *
 * An errno does not say which one it is about, and what a PMU refuses depends
 * on the driver, the CPU and the user. So ask the kernel: open the event bare,
 * and then put its settings back one by one.
 */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <internal/open-search.h>
#include <linux/hw_breakpoint.h>
#include <linux/kernel.h>
#include <sys/syscall.h>

/* Within the limits of every PMU that samples. */
#define PLAIN_PERIOD	1000000

/* Some PMUs, and users without privilege, open nothing without one of these. */
static const struct perf_event_attr needs[] = {
	{},
	{ .exclude_kernel = 1 },
	{ .exclude_guest = 1 },
	{ .exclude_kernel = 1, .exclude_guest = 1 },
	{ .precise_ip = 3 },
	{ .exclude_kernel = 1, .precise_ip = 3 },
};

static const struct perf_event_attr none;

struct probe {
	struct perf_open_search *search;
	const struct perf_open_setting *settings;
};

static void tell(const struct probe *probe, struct perf_open_cause cause)
{
	probe->search->found(probe->search, &cause);
}

#define found(probe, ...)	tell(probe, (struct perf_open_cause){ __VA_ARGS__ })

static void copy_bits(struct perf_event_attr *to, const struct perf_event_attr *from,
		      const struct perf_event_attr *mask)
{
	for (size_t i = 0; i < sizeof(*to); i++) {
		__u8 bits = ((const __u8 *)mask)[i];

		((__u8 *)to)[i] = (((__u8 *)to)[i] & ~bits) | (((const __u8 *)from)[i] & bits);
	}
}

/* Open @attr where the event would count, and close it. Returns 0 or the errno. */
int perf_open_search__try(const struct perf_open_search *search, struct perf_event_attr attr,
			  int group_fd)
{
	int fd;

	attr.size = sizeof(attr);
	/* On Arm, a disabled member takes no counter unless an exec will enable it. */
	attr.enable_on_exec |= group_fd != -1 && !attr.disabled && !attr.remove_on_exec;
	attr.disabled = 1;
	fd = syscall(__NR_perf_event_open, &attr, search->pid, search->cpu, group_fd,
		     search->flags);
	return fd < 0 ? errno : close(fd);
}

static int try_open(const struct perf_open_search *search, struct perf_event_attr attr)
{
	/* A branch stack has to select some branches. */
	if ((attr.sample_type & PERF_SAMPLE_BRANCH_STACK) &&
	    !(attr.branch_sample_type & ~PERF_SAMPLE_BRANCH_PLM_ALL))
		attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;

	return perf_open_search__try(search, attr, /*group_fd=*/-1);
}

/* Find a form of @attr without settings that opens. Returns 0, or the errno of the barest. */
static int find_bare(const struct probe *probe, const struct perf_event_attr *attr,
		     struct perf_event_attr *bare)
{
	int first_err = 0;

	for (size_t i = 0; i < 2 * ARRAY_SIZE(needs); i++) {
		/* First as it was asked for, to count or to sample. */
		bool samples = i < ARRAY_SIZE(needs) ? attr->sample_period : !attr->sample_period;
		const struct perf_event_attr *need = &needs[i % ARRAY_SIZE(needs)];
		int err;

		*bare = *attr;
		for (const struct perf_open_setting *at = probe->settings; at->field; at++)
			copy_bits(bare, &none, &at->mask);
		copy_bits(bare, attr, need);
		/* Even if the kernel was asked for, since a user may lack the right to it. */
		bare->exclude_kernel = need->exclude_kernel;
		bare->sample_period = samples ? PLAIN_PERIOD : 0;
		bare->sample_type |= PERF_SAMPLE_PERIOD;

		err = try_open(probe->search, *bare);
		if (!err)
			return 0;
		first_err = first_err ?: err;
	}
	return first_err;
}

/* Unknown bits are refused before the PMU or any permission is looked at. */
static bool kernel_lacks(const struct perf_open_setting *setting)
{
	const struct perf_event_attr *mask = &setting->mask;
	struct perf_open_search self = { .cpu = -1 };
	struct perf_event_attr attr = *mask;

	if (mask->branch_sample_type) {
		attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
		attr.branch_sample_type |= PERF_SAMPLE_BRANCH_ANY;
	} else if (!setting->word && !mask->clock_records &&
		   mask->sample_type < PERF_SAMPLE_DATA_PAGE_SIZE) {
		return false;
	}
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = PERF_COUNT_SW_DUMMY;
	attr.exclude_kernel = 1;
	attr.use_clockid = 1;
	attr.clockid = CLOCK_MONOTONIC;

	return try_open(&self, attr) == EINVAL;
}

/* With @setting, an attribute that opened became @bad, which fails with @err. */
static void blame(const struct probe *probe, const struct perf_open_setting *setting, int err,
		  const struct perf_event_attr *bare, const struct perf_event_attr *bad)
{
	const struct perf_event_attr *mask = &setting->mask;

	if (err == EACCES || err == EPERM) {
		found(probe, PERF_OPEN_PRIVILEGED, err, setting, NULL, NULL);
		return;
	}

	if (kernel_lacks(setting)) {
		found(probe, PERF_OPEN_KERNEL_LACKS, err, setting, NULL, NULL);
		return;
	}

	for (const struct perf_open_setting *other = probe->settings; other < setting; other++) {
		struct perf_event_attr without = *bad;

		/* Without these, the kernel does not look at those that refine them. */
		if ((mask->branch_sample_type || mask->sample_max_stack) && other->mask.sample_type)
			continue;

		copy_bits(&without, bare, &other->mask);
		if (memcmp(&without, bad, sizeof(without)) && !try_open(probe->search, without)) {
			found(probe, PERF_OPEN_CONFLICTS, err, setting, other, NULL);
			return;
		}
	}
	found(probe, PERF_OPEN_REFUSED, err, setting, NULL, NULL);
}

static bool is_moot(const struct perf_open_search *search, const struct perf_event_attr *mask,
		    const struct perf_event_attr *good)
{
	struct perf_event_attr tried = {};

	/* A call graph that has been refused may have brought these along. */
	if (mask->sample_type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
		return search->attr.sample_type & ~good->sample_type & PERF_SAMPLE_CALLCHAIN;

	copy_bits(&tried, &search->moot, mask);
	return memcmp(&tried, &none, sizeof(none)) ||
	       (mask->branch_sample_type && !(good->sample_type & PERF_SAMPLE_BRANCH_STACK));
}

static void blame_settings(const struct probe *probe, const struct perf_event_attr *bare, int err)
{
	const struct perf_open_search *search = probe->search;
	struct perf_event_attr good = *bare;

	if (!bare->sample_period != !search->attr.sample_period) {
		found(probe, bare->sample_period ? PERF_OPEN_CANNOT_COUNT : PERF_OPEN_CANNOT_SAMPLE,
		      err, NULL, NULL, NULL);
		return;
	}

	for (const struct perf_open_setting *at = probe->settings; at->field; at++) {
		struct perf_event_attr next = good;

		copy_bits(&next, &search->attr, &at->mask);
		if (!memcmp(&next, &good, sizeof(next)) || is_moot(search, &at->mask, &good))
			continue;

		err = try_open(search, next);
		if (err)
			blame(probe, at, err, bare, &next);
		else
			good = next;
	}
}

/* The word config, config1 and so on; NULL if this library does not know it. */
static __u64 *config_word(struct perf_event_attr *attr, unsigned int nr)
{
	size_t offset = offsetof(struct perf_event_attr, config3) + (nr - 3) * sizeof(__u64);

	if (nr < 3)
		return nr == 2 ? &attr->config2 : nr ? &attr->config1 : &attr->config;
	return offset < sizeof(*attr) ? (void *)((char *)attr + offset) : NULL;
}

/* A file of a PMU's format has something like "config1:0-7,32". */
static struct perf_event_attr term_mask(const char *path)
{
	struct perf_event_attr mask = {};
	char *text, *at;
	size_t size;
	__u64 *word;

	if (filename__read_str(path, &text, &size))
		return mask;

	word = config_word(&mask, strtoul(text + strcspn(text, ":0123456789"), &at, 10));
	while (word && (*at == ':' || *at == ',')) {
		unsigned long bit = strtoul(at + 1, &at, 10);

		for (unsigned long last = *at == '-' ? strtoul(at + 1, &at, 10) : bit;
		     bit <= last && bit < 64; bit++)
			*word |= 1ULL << bit;
	}
	free(text);
	return mask;
}

/* Put back one term at a time, or if the event does not open without them, take one out. */
static void blame_terms(const struct probe *probe)
{
	const struct perf_open_search *search = probe->search;
	struct perf_event_attr attr = search->attr, bare;
	char pattern[PATH_MAX];
	glob_t terms = {};
	bool is_adding;

	for (unsigned int i = 0; config_word(&attr, i); i++)
		*config_word(&attr, i) = 0;
	is_adding = !find_bare(probe, &attr, &bare);
	if (!is_adding)
		attr = search->attr;

	snprintf(pattern, sizeof(pattern), "%s/bus/event_source/devices/%s/format/*",
		 sysfs__mountpoint(), search->pmu);
	glob(pattern, 0, NULL, &terms);
	for (size_t i = 0; i < terms.gl_pathc; i++) {
		struct perf_event_attr mask = term_mask(terms.gl_pathv[i]), next = attr;
		const char *name = strrchr(terms.gl_pathv[i], '/') + 1;
		int err;

		copy_bits(&next, is_adding ? &search->attr : &none, &mask);
		if (!memcmp(&next, &attr, sizeof(next)))
			continue;

		err = find_bare(probe, &next, &bare);
		if (is_adding && !err)
			attr = next;
		else if (is_adding && try_open(search, bare) == EACCES)
			found(probe, PERF_OPEN_PRIVILEGED_TERM, EACCES, NULL, NULL, name);
		else if (is_adding || !err)
			found(probe, PERF_OPEN_BAD_TERM, err, NULL, NULL, name);
	}
	globfree(&terms);
}

static void blame_breakpoint(const struct probe *probe, int err)
{
	struct perf_event_attr attr = probe->search->attr, bare;
	const char *part = "access type";

	attr.bp_type = HW_BREAKPOINT_RW;
	if (find_bare(probe, &attr, &bare)) {
		attr.bp_len = HW_BREAKPOINT_LEN_1;
		part = find_bare(probe, &attr, &bare) ? "address" : "length at that address";
	}
	found(probe, PERF_OPEN_BAD_BREAKPOINT, err, NULL, NULL, part);
}

static bool opens_cpu_wide(const struct probe *probe)
{
	struct perf_open_search on_cpu = { .pid = -1 };
	struct perf_event_attr bare;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "bus/event_source/devices/%s/cpumask",
		 probe->search->pmu ?: "");
	sysfs__read_int(path, &on_cpu.cpu);
	return !find_bare(&(struct probe){ &on_cpu, probe->settings }, &probe->search->attr, &bare);
}

/* The event fails with @err, also outside its group. */
void perf_open_search__run(struct perf_open_search *search, int err)
{
	struct perf_open_setting *settings = perf_open_settings__new(&search->attr);
	struct probe probe = { search, settings };
	bool is_denied = err == EACCES || err == EPERM;
	struct perf_event_attr bare;
	int bare_err;

	if (!settings)
		return;

	bare_err = find_bare(&probe, &search->attr, &bare);
	if (!bare_err) {
		blame_settings(&probe, &bare, err);
	} else if (!is_denied && search->pid != -1 && opens_cpu_wide(&probe)) {
		found(&probe, PERF_OPEN_CPU_WIDE_ONLY, bare_err, NULL, NULL, NULL);
	} else {
		if (!is_denied && search->attr.type == PERF_TYPE_BREAKPOINT)
			blame_breakpoint(&probe, bare_err);
		else if (search->pmu && (search->attr.type >= PERF_TYPE_MAX ||
					 (!is_denied && search->attr.type == PERF_TYPE_RAW)))
			blame_terms(&probe);
		/* This comes last, and is the answer if no other has come. */
		found(&probe, PERF_OPEN_BAD_EVENT, bare_err, NULL, NULL, NULL);
	}
	free(settings);
}

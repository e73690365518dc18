/* SPDX-License-Identifier: GPL-2.0 */
/* What sysfs says about the PMU of a CPU's core. */
#ifndef PERF_TEST_PMU_H
#define PERF_TEST_PMU_H

#include <dirent.h>
#include <limits.h>

#include "perf_test.h"

#define PMU_LINE	256

struct core_pmu {
	char name[NAME_MAX + 1];
	int cpu;
};

/* Read the file dir/name of a PMU, without its newline. Returns whether it exists. */
static inline bool pmu_read(const char *pmu, const char *dir, const char *name,
			    char line[PMU_LINE])
{
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), PMU_SYSFS "/%s/%s/%s", pmu, dir, name);
	file = fopen(path, "r");
	if (!file)
		return false;
	if (!fgets(line, PMU_LINE, file))
		line[0] = 0;
	line[strcspn(line, "\n")] = 0;
	fclose(file);
	return true;
}

static inline bool pmu_has(const char *pmu, const char *dir, const char *name)
{
	char line[PMU_LINE];

	return pmu_read(pmu, dir, name, line);
}

/* Take the next range off a list such as "0-7,12". */
static inline bool next_range(char **list, int *first, int *last)
{
	char *range = strsep(list, ",");

	if (!range || !*range)
		return false;
	*first = strtol(range, &range, 10);
	*last = *range == '-' ? atoi(range + 1) : *first;
	return true;
}

static inline bool pmu_covers(const char *pmu, int cpu)
{
	char line[PMU_LINE], *list = line;
	int first, last;

	/* Only core PMUs have this file, and x86 has it only on hybrid parts. */
	if (!pmu_read(pmu, ".", "cpus", line))
		return !strcmp(pmu, "cpu");
	while (next_range(&list, &first, &last))
		if (cpu >= first && cpu <= last)
			return true;
	return false;
}

/* Pin the thread to the CPU it is on. Returns whether that CPU has a core PMU. */
static inline bool pin_to_core_pmu(struct core_pmu *pmu)
{
	struct dirent *entry;
	bool found = false;
	DIR *dir;

	pmu->cpu = sched_getcpu();
	dir = pin_to_cpu(pmu->cpu) ? NULL : opendir(PMU_SYSFS);
	if (!dir)
		return false;
	while (!found && (entry = readdir(dir))) {
		snprintf(pmu->name, sizeof(pmu->name), "%s", entry->d_name);
		found = pmu_covers(pmu->name, pmu->cpu);
	}
	closedir(dir);
	return found;
}

/* A generic hardware event. It names its PMU only where there may be several. */
static inline struct perf_event_attr core_pmu_event(const struct core_pmu *pmu, __u64 id)
{
	__u64 type = strcmp(pmu->name, "cpu") ? pmu_type(pmu->name) : 0;

	return (struct perf_event_attr){
		.type = PERF_TYPE_HARDWARE,
		.config = type << PERF_PMU_TYPE_SHIFT | id,
	};
}

/*
 * Where cores differ, a hardware event counts on one kind. Make that the kind that the
 * thread is on, and keep the thread there.
 */
static inline void stay_with_event(struct perf_event_attr *attr)
{
	struct core_pmu pmu;
	cpu_set_t set;

	if (attr->type != PERF_TYPE_HARDWARE || sched_getaffinity(0, sizeof(set), &set))
		return;

	if (pin_to_core_pmu(&pmu)) {
		attr->config = core_pmu_event(&pmu, attr->config).config;
		for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
			if (CPU_ISSET(cpu, &set) && !pmu_covers(pmu.name, cpu))
				CPU_CLR(cpu, &set);
	}
	sched_setaffinity(0, sizeof(set), &set);
}

/* Encode an event of the PMU's events directory whose terms all lie in attr.config. */
static inline bool core_pmu_named_event(const struct core_pmu *pmu, const char *name,
					struct perf_event_attr *attr)
{
	char line[PMU_LINE], format[PMU_LINE], *terms = line, *term;
	int bit, last;

	*attr = (struct perf_event_attr){ .type = pmu_type(pmu->name) };
	if (!pmu_read(pmu->name, "events", name, line))
		return false;

	while ((term = strsep(&terms, ","))) {
		char *key = strsep(&term, "="), *bits = format;
		__u64 value = term ? strtoull(term, NULL, 0) : 1;

		if (!pmu_read(pmu->name, "format", key, format) ||
		    strcmp(strsep(&bits, ":"), "config"))
			return false;
		while (next_range(&bits, &bit, &last))
			for (; bit <= last; bit++, value >>= 1)
				attr->config |= (value & 1) << bit;
	}
	return true;
}

/* Whether any branch of a short loop comes with cycles, whatever sysfs says. */
static inline bool core_pmu_times_branches(const struct core_pmu *pmu)
{
	struct perf_event_attr attr = core_pmu_event(pmu, PERF_COUNT_HW_CPU_CYCLES);
	static struct ring ring;
	bool timed = false;
	struct sample s;
	int fd;

	attr.sample_period = 200003;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	attr.exclude_kernel = 1;
	fd = event_open(&attr, 0, -1, -1);
	if (fd < 0)
		return false;

	if (!ring_map(&ring, fd, 8)) {
		for (int round = 0; round < 100 && !timed; round++) {
			spin_ns(1000000);
			while (ring_next_sample(&ring, &attr, &s))
				for (__u64 i = 0; i < s.nr_branches; i++)
					timed |= s.branches[i].cycles;
		}
		ring_unmap(&ring);
	}
	close(fd);
	return timed;
}

#endif /* PERF_TEST_PMU_H */

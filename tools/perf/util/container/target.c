// SPDX-License-Identifier: GPL-2.0
/*
 * Which processes a CPU-wide recording can sample, given -G, -C and -u. The watch hears
 * of all, since one can join these at any time and without a record.
 */
#include "record.h"

#include <dirent.h>
#include <sched.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "util/cgroup.h"
#include "util/cpumap.h"
#include "util/evlist.h"
#include "util/evsel.h"

/* The directories of the cgroups. */
static int *dirs, nr_dirs;
/* The processes in them, as of that round. */
static struct intlist *members;
static unsigned int members_round;
static struct perf_cpu_map *cpus;
static uid_t uid = -1;

int target__init(struct evlist *evlist)
{
	struct perf_cpu_map *asked = evlist__core(evlist)->user_requested_cpus;
	struct perf_cpu_map *online = perf_cpu_map__new_online_cpus();
	struct evsel *evsel;

	if (perf_thread_map__pid(evlist__core(evlist)->threads, 0) < 0) {
		uid = watch.options.uid;
		cpus = perf_cpu_map__equal(asked, online) ? NULL : perf_cpu_map__get(asked);
	}
	perf_cpu_map__put(online);

	evlist__for_each_entry(evlist, evsel) {
		if (!evsel->cgrp && !evsel__is_dummy_event(evsel))
			return 0;
	}

	dirs = calloc(evlist__nr_entries(evlist), sizeof(*dirs));
	members = intlist__new(NULL);
	if (!dirs || !members)
		return -ENOMEM;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel->cgrp)
			dirs[nr_dirs++] = fcntl(evsel->cgrp->fd, F_DUPFD_CLOEXEC, 0);
	}
	return 0;
}

bool target__is_narrowed(void)
{
	return nr_dirs || cpus || uid != (uid_t)-1;
}

static void add_members(int parent, const char *name)
{
	DIR *dir = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
	struct dirent *entry;
	FILE *procs;
	pid_t pid;

	if (!dir)
		return;

	procs = fdopen(openat(dirfd(dir), "cgroup.procs", O_RDONLY | O_CLOEXEC), "r");
	while (procs && fscanf(procs, "%d", &pid) == 1)
		intlist__add(members, pid);
	if (procs)
		fclose(procs);

	while ((entry = readdir(dir))) {
		if (entry->d_type == DT_DIR && strcmp(entry->d_name, ".") &&
		    strcmp(entry->d_name, ".."))
			add_members(dirfd(dir), entry->d_name);
	}
	closedir(dir);
}

static bool is_member(pid_t pid)
{
	struct int_node *node, *next;

	if (members_round != watch.round) {
		members_round = watch.round;
		intlist__for_each_entry_safe(node, next, members)
			intlist__remove(members, node);
		for (int i = 0; i < nr_dirs; i++)
			add_members(dirs[i], ".");
	}
	return intlist__has_entry(members, pid);
}

static bool may_run_on_cpus(const struct task *task)
{
	cpu_set_t set[MAX_NR_CPUS / CPU_SETSIZE + 1];
	const struct fact *thread;
	struct perf_cpu cpu;
	int idx;

	list_for_each_entry(thread, &task->threads, own) {
		if (sched_getaffinity(thread->event.comm.tid, sizeof(set), set))
			continue;
		for (idx = 0; idx < (int)perf_cpu_map__nr(cpus); idx++) {
			cpu = perf_cpu_map__cpu(cpus, idx);
			if (CPU_ISSET_S(cpu.cpu, sizeof(set), set))
				return true;
		}
	}
	return false;
}

/* False for one that has gone, if the target is narrowed. */
bool target__has_process(const struct task *task)
{
	struct stat st;
	char path[32];

	scnprintf(path, sizeof(path), "/proc/%d", task->pid);
	return (!nr_dirs || is_member(task->pid)) && (!cpus || may_run_on_cpus(task)) &&
	       (uid == (uid_t)-1 || (!stat(path, &st) && st.st_uid == uid));
}

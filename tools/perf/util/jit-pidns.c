// SPDX-License-Identifier: GPL-2.0
/*
 * A JIT in a container names its /tmp/perf-PID.map after the pid that it sees.
 * /proc knows that pid only while the task lives; PERF_SAMPLE_TGID keeps it.
 */
#include "jit-pidns.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/kernel.h>

#include "dso.h"
#include "dsos.h"
#include "machine.h"
#include "namespaces.h"
#include "sample.h"
#include "symbol.h"

#define MAP_NAME	"/tmp/perf-%d.map"

/* Call before resolving any address of @sample, which may load the map. */
void jit_pidns__note_sample(struct machine *machine, const struct perf_sample *sample)
{
	char name[sizeof(MAP_NAME) + 16];
	struct dso *dso;

	if (!sample->pid_ns || sample->ns_tgid == sample->pid)
		return;

	scnprintf(name, sizeof(name), MAP_NAME, (int)sample->pid);
	dso = dsos__find(&machine->dsos, name, /*cmp_short=*/false);
	if (!dso)
		return;

	mutex_lock(dso__lock(dso));
	if (!dso__loaded(dso) && dso__nsinfo(dso))
		nsinfo__set_pid_ns(dso__nsinfo(dso), sample->ns_tgid, sample->pid_ns);
	mutex_unlock(dso__lock(dso));
	dso__put(dso);
}

static bool is_map(const char *path)
{
	struct stat st;

	/* Opening a FIFO that a container left there would block. */
	return !stat(path, &st) && S_ISREG(st.st_mode) && !access(path, R_OK);
}

/* A live process of the pid namespace whose own mounts have the file, or NULL. */
static struct nsinfo *find_neighbour(u64 pid_ns, const char *path)
{
	struct nsinfo *nsi = NULL;
	struct dirent *entry;
	DIR *proc = opendir("/proc");

	if (!proc)
		return NULL;

	while (!nsi && (entry = readdir(proc))) {
		pid_t pid = atoi(entry->d_name);
		struct nscookie cookie;
		struct stat st;
		char link[64];
		bool found;

		scnprintf(link, sizeof(link), "/proc/%d/ns/pid", pid);
		if (pid <= 0 || stat(link, &st) || st.st_ino != pid_ns)
			continue;

		nsi = nsinfo__new(pid);
		if (!nsi)
			break;

		nsinfo__mountns_enter(nsi, &cookie);
		found = is_map(path);
		nsinfo__mountns_exit(&cookie);
		if (!found)
			nsinfo__zput(nsi);
	}

	closedir(proc);
	return nsi;
}

/**
 * jit_pidns__find_map - Look for a map that is named after the inner pid.
 * @path: Receives the file's name. Its contents are undefined on failure.
 * @size: The size of @path.
 * @nsip: The JIT's namespaces. On success, those in which to open @path.
 */
bool jit_pidns__find_map(char *path, size_t size, struct nsinfo **nsip)
{
	u64 pid_ns = nsinfo__pid_ns(*nsip);
	pid_t inner = nsinfo__nstgid(*nsip);
	struct nsinfo *nsi = NULL;

	if (!pid_ns)
		return false;

	/* A map that was copied out under the outer pid is the unambiguous one. */
	scnprintf(path, size, MAP_NAME, nsinfo__tgid(*nsip));
	if (is_map(path))
		return false;

	scnprintf(path, size, "%s" MAP_NAME, symbol_conf.symfs, inner);
	if (!symbol_conf.symfs[0] || !is_map(path)) {
		scnprintf(path, size, MAP_NAME, inner);
		nsi = find_neighbour(pid_ns, path);
		if (!nsi && !is_map(path))
			return false;
	}

	if (!nsi) {
		nsi = nsinfo__copy(*nsip);
		if (!nsi)
			return false;
		nsinfo__clear_need_setns(nsi);
	}

	nsinfo__put(*nsip);
	*nsip = nsi;
	return true;
}

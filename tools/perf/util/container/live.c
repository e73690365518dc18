// SPDX-License-Identifier: GPL-2.0
/*
 * Finding a container that is still there. Its pids and its namespace's inode number may
 * by now be another's, so it is not used unless it is shown to be the same.
 */
#include "read.h"

#include <dirent.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "util/clock/now.h"
#include "util/evlist.h"
#include "util/evsel.h"

/* On x86, the tools have an <asm/unistd.h> of their own that lacks this. */
#ifndef __NR_pidfd_open
#define __NR_pidfd_open	434
#endif

#ifndef NS_GET_ID
#define NS_GET_ID	_IOR(0xb7, 13, __u64)
#endif

#define LIVE_NS_VIEWS	(CONTAINER_DOORS - 2)

/* A pid namespace that exists now. */
struct live_ns {
	u64 inode;
	/* Its oldest process, and when that started, on CLOCK_BOOTTIME. */
	pid_t first;
	u64 start;
	/* A process for each of its mount namespaces. */
	int nr_views;
	struct {
		pid_t pid;
		u64 mnt_ns;
	} views[LIVE_NS_VIEWS];
};

/* Both lead to a struct live_ns. */
struct live_containers {
	struct intlist *by_inode, *by_id;
};

/* The pid_ns_id of PERF_SAMPLE_TASK_ID for a process, whose namespace began with @first. */
static u64 proc__pid_ns_id(pid_t pid, pid_t first)
{
	int fd = proc__open(pid, "ns/pid", O_RDONLY);
	struct stat st;
	u64 id = 0;

	if (fd >= 0 && ioctl(fd, NS_GET_ID, &id)) {
		close(fd);
		fd = syscall(__NR_pidfd_open, first, 0);
		id = fstat(fd, &st) ? 0 : st.st_ino;
	}
	close_if_open(fd);
	return id;
}

/* On CLOCK_BOOTTIME, rounded down to a tick; UINT64_MAX if it has gone. */
static u64 proc__start_time(pid_t pid)
{
	int fd = proc__open(pid, "stat", O_RDONLY);
	char line[1024] = {}, *field = NULL;

	if (fd < 0)
		return UINT64_MAX;

	/* The name is the second field, and can hold anything. This is the 22nd. */
	if (read(fd, line, sizeof(line) - 1) > 0)
		field = strrchr(line, ')');
	close(fd);
	for (int nr = 2; field && nr < 22; nr++)
		field = strchr(field + 1, ' ');

	return field ? strtoull(field, NULL, 10) * (NSEC_PER_SEC / sysconf(_SC_CLK_TCK)) :
		       UINT64_MAX;
}

static void live_ns__add(struct live_ns *ns, pid_t pid)
{
	u64 start = proc__start_time(pid), mnt_ns = proc__ns_inode(pid, "mnt");

	if (!ns->first || start < ns->start) {
		ns->first = pid;
		ns->start = start;
	}

	for (int i = 0; i < ns->nr_views; i++) {
		if (ns->views[i].mnt_ns == mnt_ns)
			return;
	}
	if (mnt_ns && ns->nr_views < LIVE_NS_VIEWS) {
		ns->views[ns->nr_views].pid = pid;
		ns->views[ns->nr_views++].mnt_ns = mnt_ns;
	}
}

static struct live_containers *live_containers__scan(void)
{
	struct live_containers *live = zalloc(sizeof(*live));
	u64 own = proc__ns_inode(getpid(), "pid");
	struct int_node *node, *by_id;
	struct dirent *entry;
	DIR *proc;

	if (!live)
		return NULL;

	live->by_inode = intlist__new(NULL);
	live->by_id = intlist__new(NULL);
	proc = live->by_inode && live->by_id ? opendir("/proc") : NULL;
	if (!proc) {
		live_containers__delete(live);
		return NULL;
	}

	while ((entry = readdir(proc))) {
		pid_t pid = atoi(entry->d_name);
		u64 inode = pid ? proc__ns_inode(pid, "pid") : 0;

		node = inode && inode != own ? intlist__findnew(live->by_inode, inode) : NULL;
		if (node && !node->priv)
			node->priv = zalloc(sizeof(struct live_ns));
		if (node && node->priv)
			live_ns__add(node->priv, pid);
	}
	closedir(proc);

	intlist__for_each_entry(node, live->by_inode) {
		struct live_ns *ns = node->priv;

		if (!ns)
			continue;
		ns->inode = node->i;
		by_id = intlist__findnew(live->by_id, proc__pid_ns_id(ns->first, ns->first));
		if (by_id)
			by_id->priv = ns;
	}
	return live;
}

void live_containers__delete(struct live_containers *live)
{
	if (!live)
		return;

	intlist__free(live->by_inode);
	intlist__delete(live->by_id);
	free(live);
}

/* Whether a process ran in another pid namespace than perf. */
bool containers__is_inside(pid_t pid, const struct container_ids *ids)
{
	static u64 own;

	own = own ?: proc__pid_ns_id(getpid(), /*first=*/1);
	return ids->inner_pid ? ids->inner_pid != pid : ids->pid_ns_id != own;
}

/* The CLOCK_BOOTTIME of a sample, if nothing has jumped since; < 0 if it is not of this boot. */
static s64 boottime_of(struct perf_session *session, u64 time)
{
	const struct perf_event_attr *attr = &evlist__first(session->evlist)->core.attr;
	clockid_t clock = attr->use_clockid ? attr->clockid : CLOCK_MONOTONIC;
	s64 up = clock__now(CLOCK_BOOTTIME);
	struct stat st;

	if (!fstat(perf_data__fd(session->data), &st) && S_ISREG(st.st_mode) &&
	    (st.st_mtime + 1) * (s64)NSEC_PER_SEC < (s64)clock__now(CLOCK_REALTIME) - up)
		return -1;

	/* As /proc shows it to perf. */
	return time + up - clock__now(clock) + clock__namespace_offset(CLOCK_BOOTTIME);
}

/* The default clock drifts against the others. */
static s64 with_drift(s64 time, int sign)
{
	return time + sign * (time / 1000 + (s64)NSEC_PER_SEC);
}

/* Whether @pid was in the recording at the time @when, and is in @ns now. */
static bool has_stayed(struct containers *containers, pid_t pid, const struct live_ns *ns, s64 when)
{
	struct process *process = intlist__priv(containers->by_pid, pid);

	return process && !process->exited && proc__ns_inode(pid, "pid") == ns->inode &&
	       proc__start_time(pid) <= (u64)with_drift(when, 1);
}

/* Returns the number of live processes through which the files of @process may be reached. */
int containers__doors(struct containers *containers, const struct process *process,
		      const struct container_ids *ids, pid_t doors[CONTAINER_DOORS])
{
	s64 asleep = clock__offset(CLOCK_BOOTTIME, CLOCK_MONOTONIC), when;
	const struct live_ns *ns;
	int nr = 0;

	if (!containers->session) {
		doors[0] = process->pid;
		return 1;
	}

	when = boottime_of(containers->session, ids->time);
	containers->live = containers->live ?: live_containers__scan();
	ns = !containers->live ? NULL :
	     ids->pid_ns_id ? intlist__priv(containers->live->by_id, ids->pid_ns_id) :
			      intlist__priv(containers->live->by_inode, ids->pid_ns);
	if (!ns || when < 0 || ns->start > (u64)with_drift(when, 1))
		return 0;

	if (has_stayed(containers, process->pid, ns, when))
		doors[nr++] = process->pid;
	if (has_stayed(containers, process->parent, ns, when))
		doors[nr++] = process->parent;

	/* Two namespaces never have one inode number at the same time. */
	if (!nr && !ids->pid_ns_id && !has_stayed(containers, ns->first, ns, when) &&
	    (s64)ns->start > with_drift(when, -1) - asleep)
		return 0;

	for (int i = 0; i < ns->nr_views; i++)
		doors[nr++] = ns->views[i].pid;
	return nr;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Getting hold of the files of processes in containers while they run.
 *
 * A program is kept when it is mapped. A perf map or a jitdump is complete only
 * when its process has exited, and may be deleted right then: so it is opened
 * early, and kept at the end.
 */
#include "container-tracker.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "container-copier.h"
#include "container-fs.h"
#include "container-store.h"
#include "intlist.h"
#include "namespaces.h"
#include "time-utils.h"

/* A JIT may write its map much later than its first code, or never. */
#define FIRST_WAIT_MS	5
#define LAST_WAIT_MS	1000

/* What a process sees of files. */
struct view {
	int root;
	/* Without it, the mounts below the root go when the container does. */
	int mounts;
	struct stat root_st;
	u64 mnt_ns;
	int users;
};

struct process {
	pid_t pid, parent, inner_pid;
	u64 birth;
	/* NULL while it is in no container. */
	struct view *view;
	/* The round in which it was last looked at, and whether it was still there. */
	unsigned int round;
	bool was_there;

	/* For a JIT: */
	int pidfd, map, dump;
	struct container_use dump_use;
	/* In container_tracker::waiting, until its map is there or its last thread has gone. */
	struct list_head node;
	bool exiting;
	/* Another process has the same map. */
	bool map_is_shared;
	unsigned int wait_ms;
	u64 next_try;
};

struct container_tracker {
	struct container_copier *copier;
	/* From a pid to its struct process. */
	struct intlist *processes;
	struct list_head waiting;
	/* Begins anew with each batch of events. */
	unsigned int round;
	struct stat root_st;
	u64 mnt_ns, pid_ns;
};

static void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

static void process__set_view(struct process *process, struct view *view)
{
	if (view)
		view->users++;
	if (process->view && !--process->view->users) {
		close_if_open(process->view->root);
		close_if_open(process->view->mounts);
		free(process->view);
	}
	process->view = view;
}

static struct process *find(struct container_tracker *tracker, pid_t pid)
{
	struct int_node *node = intlist__find(tracker->processes, pid);

	return node ? node->priv : NULL;
}

static struct process *findnew(struct container_tracker *tracker, pid_t pid)
{
	struct int_node *node = intlist__findnew(tracker->processes, pid);
	struct process *process = node ? node->priv : NULL;

	if (process || !node)
		return process;

	process = malloc(sizeof(*process));
	if (process) {
		*process = (struct process){ .pid = pid, .pidfd = -1, .map = -1, .dump = -1 };
		INIT_LIST_HEAD(&process->node);
	}
	node->priv = process;
	return process;
}

/* Bring a process's view up to date. Returns whether it is still there to be asked. */
static bool look_at(struct container_tracker *tracker, struct process *process)
{
	struct view now = {}, *view = process->view;
	u64 pid_ns;

	if (process->round == tracker->round)
		return process->was_there;

	now.mounts = proc__open(process->pid, "ns/mnt", O_RDONLY);
	now.root = proc__open(process->pid, "root", O_PATH);
	pid_ns = proc__ns_inode(process->pid, "pid");
	now.mnt_ns = proc__ns_inode(process->pid, "mnt");
	process->round = tracker->round;
	process->was_there = now.mnt_ns && pid_ns && !fstat(now.root, &now.root_st);

	if (!process->was_there) {
		/* It keeps the view that it has. */
	} else if (view && view->mnt_ns == now.mnt_ns && same_file(&view->root_st, &now.root_st)) {
		/* A look during unshare() can get the root of the namespace that was left. */
		close_if_open(view->root);
		close_if_open(view->mounts);
		view->root = now.root;
		view->mounts = now.mounts;
		return true;
	} else if (now.mnt_ns == tracker->mnt_ns && pid_ns == tracker->pid_ns &&
		   same_file(&now.root_st, &tracker->root_st)) {
		process__set_view(process, NULL);
	} else {
		view = malloc(sizeof(*view));
		if (view) {
			*view = now;
			process__set_view(process, view);
			return true;
		}
	}

	close_if_open(now.root);
	close_if_open(now.mounts);
	return process->was_there;
}

/* Containers that share a /tmp overwrite each other's maps. */
static void check_map_is_own(struct container_tracker *tracker, struct process *process,
			     const struct stat *st)
{
	struct int_node *node;
	struct stat other_st;

	intlist__for_each_entry(node, tracker->processes) {
		struct process *other = node->priv;

		if (other && other != process && other->inner_pid == process->inner_pid &&
		    !fstat(other->map, &other_st) && same_file(st, &other_st)) {
			other->map_is_shared = true;
			process->map_is_shared = true;
		}
	}
}

/* Open the map, unless the one that is open still has a name. */
static void open_map(struct container_tracker *tracker, struct process *process)
{
	struct stat st;
	char name[32];
	int fd;

	if (!process->view || (!fstat(process->map, &st) && st.st_nlink))
		return;

	scnprintf(name, sizeof(name), PERF_MAP_NAME, process->inner_pid);
	fd = container__open(process->view->root, name, &st);
	if (fd == -EFBIG)
		container_copier__failed(tracker->copier, fd);
	if (fd < 0)
		return;

	close_if_open(process->map);
	process->map = fd;
	check_map_is_own(tracker, process, &st);
}

static void keep_dump(struct container_tracker *tracker, struct process *process)
{
	if (process->dump >= 0)
		container_copier__jit_file(tracker->copier, &process->dump_use, process->dump);
	close_if_open(process->dump);
	free((void *)process->dump_use.name);
}

/* Keep what the process has written, and forget it. */
static void retire(struct container_tracker *tracker, struct process *process)
{
	struct container_use map = { .pid = process->pid, .time = process->birth, .name = "" };

	if (process->inner_pid)
		open_map(tracker, process);
	if (process->map >= 0 && !process->map_is_shared)
		container_copier__jit_file(tracker->copier, &map, process->map);
	keep_dump(tracker, process);

	close_if_open(process->map);
	close_if_open(process->pidfd);
	process__set_view(process, NULL);
	list_del(&process->node);
	intlist__remove(tracker->processes, intlist__find(tracker->processes, process->pid));
	free(process);
}

static void wait_for(struct container_tracker *tracker, struct process *process)
{
	process->wait_ms = FIRST_WAIT_MS;
	process->next_try = 0;
	list_move_tail(&process->node, &tracker->waiting);
}

void container_tracker__fork(struct container_tracker *tracker, pid_t pid, pid_t parent, u64 time)
{
	struct process *process = find(tracker, pid), *from = find(tracker, parent);

	if (process && process != from)
		retire(tracker, process);

	process = findnew(tracker, pid);
	if (!process)
		return;

	process->parent = parent;
	process->birth = time;
	process__set_view(process, from ? from->view : NULL);
}

static void note_jit(struct container_tracker *tracker, struct process *process)
{
	struct nsinfo *nsi;

	if (process->pidfd < 0)
		process->pidfd = proc__pidfd(process->pid);

	if (!process->inner_pid && process->was_there) {
		nsi = nsinfo__new(process->pid);
		/* Of a process that has just gone, this has the outer pid. */
		if (nsi && proc__ns_inode(process->pid, "mnt"))
			process->inner_pid = nsinfo__nstgid(nsi);
		nsinfo__put(nsi);
	}
	if (process->inner_pid && process->map < 0)
		wait_for(tracker, process);
}

/* A process has mapped the file with @inode, or anonymous memory, for execution. */
void container_tracker__mmap(struct container_tracker *tracker, const struct container_use *use,
			     u64 inode, u32 flags)
{
	struct process *process = findnew(tracker, use->pid), *parent;
	struct stat st, ours;
	int fd;

	if (!process)
		return;

	/* The inode number tells whether its parent's view has the same file. */
	if (!look_at(tracker, process) && process->parent && !process->inner_pid) {
		parent = findnew(tracker, process->parent);
		if (parent && look_at(tracker, parent) && parent->view)
			process__set_view(process, parent->view);
	}
	if (!process->view)
		return;

	if (is_jit_memory(use->name, flags)) {
		note_jit(tracker, process);
		return;
	}

	fd = use->name[0] == '/' ? container__open(process->view->root, use->name, &st) : -ENOENT;
	if (fd == -EFBIG || fd == -EMFILE)
		container_copier__failed(tracker->copier, fd);
	if (fd < 0)
		return;

	if (st.st_ino == inode && is_jitdump(use->name)) {
		note_jit(tracker, process);
		keep_dump(tracker, process);
		process->dump_use = *use;
		process->dump_use.name = strdup(use->name);
		process->dump = process->dump_use.name ? fd : -1;
	} else if (st.st_ino == inode && (stat(use->name, &ours) || !same_file(&st, &ours))) {
		container_copier__program(tracker->copier, use, process->view->root, fd, &st);
	} else {
		close(fd);
	}
}

void container_tracker__exit(struct container_tracker *tracker, pid_t pid, pid_t tid)
{
	struct process *process = find(tracker, pid);

	if (!process)
		return;

	/* Its other threads may go on. */
	process->exiting |= pid == tid;
	if (process->exiting && process->pidfd < 0)
		retire(tracker, process);
	else if (process->exiting)
		wait_for(tracker, process);
}

/* Take on a process that began before the recording. */
void container_tracker__adopt(struct container_tracker *tracker, pid_t pid)
{
	struct process *process = findnew(tracker, pid);
	char *line = NULL, rights[5];
	size_t size;
	FILE *maps;

	if (!process || !look_at(tracker, process) || !process->view)
		return;

	maps = fdopen(proc__open(pid, "maps", O_RDONLY), "r");
	while (maps && getline(&line, &size, maps) > 0) {
		struct container_use use = { .pid = pid };
		int name = 0;
		u64 inode;

		line[strcspn(line, "\n")] = '\0';
		if (sscanf(line, "%" SCNx64 "-%*x %4s %*x %*x:%*x %" SCNu64 " %n", &use.start,
			   rights, &inode, &name) != 3 || rights[2] != 'x')
			continue;
		use.name = line[name] ? line + name : "//anon";
		container_tracker__mmap(tracker, &use, inode, /*flags=*/0);
	}
	free(line);
	if (maps)
		fclose(maps);
}

/* Call after each batch of events. Returns the milliseconds until the next call, or -1. */
int container_tracker__settle(struct container_tracker *tracker)
{
	u64 now = rdclock(), soonest = UINT64_MAX;
	struct process *process, *next;

	tracker->round++;
	list_for_each_entry_safe(process, next, &tracker->waiting, node) {
		struct pollfd gone = { .fd = process->pidfd, .events = POLLIN };

		if (now >= process->next_try) {
			if (process->inner_pid)
				open_map(tracker, process);
			if (process->exiting && poll(&gone, 1, 0) > 0) {
				retire(tracker, process);
				continue;
			}
			process->next_try = now + process->wait_ms * NSEC_PER_MSEC;
			process->wait_ms = min(process->wait_ms * 3 / 2,
					       (unsigned int)LAST_WAIT_MS);
		}

		if (process->map >= 0 && !process->exiting)
			list_del_init(&process->node);
		else
			soonest = min(soonest, process->next_try);
	}
	return soonest == UINT64_MAX ? -1 : (int)((soonest - now) / NSEC_PER_MSEC + 1);
}

struct container_tracker *container_tracker__new(struct container_copier *copier)
{
	struct container_tracker *tracker = zalloc(sizeof(*tracker));

	if (!tracker)
		return NULL;

	tracker->copier = copier;
	tracker->round = 1;
	tracker->mnt_ns = proc__ns_inode(getpid(), "mnt");
	tracker->pid_ns = proc__ns_inode(getpid(), "pid");
	INIT_LIST_HEAD(&tracker->waiting);
	tracker->processes = stat("/", &tracker->root_st) ? NULL : intlist__new(NULL);
	if (!tracker->processes)
		zfree(&tracker);
	return tracker;
}

/* Keep what the processes that are left have written so far. */
void container_tracker__finish(struct container_tracker *tracker)
{
	struct int_node *node, *next;

	intlist__for_each_entry_safe(node, next, tracker->processes) {
		if (node->priv)
			retire(tracker, node->priv);
	}
	intlist__delete(tracker->processes);
	free(tracker);
}

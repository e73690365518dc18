// SPDX-License-Identifier: GPL-2.0
/*
 * Explaining another task's call of perf_event_open(). libperf has to try it again, so a
 * child of perf takes the task's place: its descriptors, its user and its capabilities.
 */
#include "open-call.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/capability.h>
#include <linux/kernel.h>
#include <linux/perf_event.h>
#include <linux/zalloc.h>
#include <perf/explain.h>

#include "debug.h"

#ifndef __NR_pidfd_open
#define __NR_pidfd_open		434
#endif

#ifndef __NR_pidfd_getfd
#define __NR_pidfd_getfd	438
#endif

#define ROOM	4096

struct open_call {
	pid_t tid, pid;
	int cpu, group_fd;
	unsigned long flags;
	bool has_attr;
	struct perf_event_attr attr;
	/* What a probe's config1 points to. */
	char name[ROOM];
};

static bool is_probe(u32 type)
{
	int kprobe = -1, uprobe = -1;

	sysfs__read_int("bus/event_source/devices/kprobe/type", &kprobe);
	sysfs__read_int("bus/event_source/devices/uprobe/type", &uprobe);
	return type == (u32)kprobe || type == (u32)uprobe;
}

/* At the start of the call, since the kernel may change the attribute. The caller frees it. */
struct open_call *open_call__new(pid_t tid, const __u64 *args)
{
	struct open_call *call = malloc(sizeof(*call));
	char path[32];
	int mem;

	if (!call)
		return NULL;

	*call = (struct open_call){
		.tid = tid, .pid = args[1], .cpu = args[2], .group_fd = args[3], .flags = args[4],
	};
	scnprintf(path, sizeof(path), "/proc/%d/mem", tid);
	mem = open(path, O_RDONLY);
	call->has_attr = pread64(mem, &call->attr, sizeof(call->attr), args[0]) >=
			 PERF_ATTR_SIZE_VER0;
	if (call->attr.config1 && is_probe(call->attr.type) &&
	    pread64(mem, call->name, ROOM - 1, call->attr.config1) > 0)
		call->attr.config1 = (unsigned long)call->name;
	close(mem);
	return call;
}

/* The number in that column of a line of /proc/TID/status. */
static u64 status_value(const char *status, const char *key, int column, int base)
{
	char *at = strstr(status, key);
	u64 value = 0;

	at = at ? at + strlen(key) : NULL;
	for (int i = 0; at && i <= column; i++)
		value = strtoull(at, &at, base);
	return value;
}

static bool shares_namespace(pid_t tid, const char *kind)
{
	struct stat own, other;
	char path[48];

	scnprintf(path, sizeof(path), "/proc/self/ns/%s", kind);
	if (stat(path, &own))
		return true;

	scnprintf(path, sizeof(path), "/proc/%d/ns/%s", tid, kind);
	return !stat(path, &other) && own.st_ino == other.st_ino;
}

/* Returns false if the call cannot be made as the task made it. */
static bool take_place(struct open_call *call, const char *status)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2] = {};
	int pidfd = syscall(__NR_pidfd_open, (pid_t)status_value(status, "\nTgid:", 0, 10), 0);
	/* Those of another user namespace count for nothing here. */
	u64 held = shares_namespace(call->tid, "user") ? status_value(status, "\nCapEff:", 0, 16) :
							 0;
	int *fds[] = { &call->group_fd, call->flags & PERF_FLAG_PID_CGROUP ? &call->pid : NULL };

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		int fd = fds[i] && *fds[i] >= 0 ? syscall(__NR_pidfd_getfd, pidfd, *fds[i], 0) : -1;

		if (fd >= 0)
			*fds[i] = fd;
		else if (fds[i] && *fds[i] >= 0 && errno != EBADF)
			return false;
		else if (fds[i])
			close(*fds[i]);
	}

	/* A pid of a container means another task here. */
	if (!fds[1] && call->pid > 0 && !shares_namespace(call->tid, "pid"))
		return false;
	if (!fds[1] && !call->pid && call->group_fd != -1)
		call->pid = call->tid;

	for (int i = 0; i < 2; i++) {
		caps[i].effective = held >> 32 * i;
		caps[i].permitted = caps[i].effective;
	}
	return !prctl(PR_SET_KEEPCAPS, 1) &&
	       !setregid(status_value(status, "\nGid:", 0, 10),
			 status_value(status, "\nGid:", 1, 10)) &&
	       !setreuid(status_value(status, "\nUid:", 0, 10),
			 status_value(status, "\nUid:", 1, 10)) &&
	       !capset(&header, caps);
}

static void print_causes(struct open_call *call, int err)
{
	char text[ROOM] = "The cause is not known: perf cannot make the call in its place.\n";
	char path[32];
	struct rlimit files;
	char *status;
	size_t size;

	scnprintf(path, sizeof(path), "/proc/%d/status", call->tid);
	pr_err("perf explain: task %d: perf_event_open(type %u, config %#" PRIx64
	       ", pid %d, cpu %d, group_fd %d): %s\n", call->tid, call->attr.type,
	       (u64)call->attr.config, call->pid, call->cpu, call->group_fd, strerror(err));

	if (err == EMFILE && !prlimit(call->tid, RLIMIT_NOFILE, NULL, &files))
		scnprintf(text, sizeof(text),
			  "Each event is an open file, and RLIMIT_NOFILE is %" PRIu64 ".\n",
			  (u64)files.rlim_cur);
	else if ((call->has_attr || err == EFAULT) && !filename__read_str(path, &status, &size) &&
		 take_place(call, status))
		perf_event_open__explain(&call->attr, call->pid, call->cpu, call->group_fd,
					 call->flags, err, text, sizeof(text));

	for (char *rest = text, *line; (line = strsep(&rest, "\n")) && *line;)
		pr_err("  %s\n", line);
}

/* The task is stopped at the end of the call. */
void open_call__explain(struct open_call *call, int err)
{
	pid_t child = fork();

	if (!child) {
		print_causes(call, err);
		_exit(0);
	}
	if (child > 0)
		waitpid(child, NULL, 0);
}

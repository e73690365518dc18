// SPDX-License-Identifier: GPL-2.0
/* Reaching a container's files from outside. Whoever runs in it chooses what is there. */
#include "container-fs.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/openat2.h>

#include "map.h"

/* On x86, the tools have an <asm/unistd.h> of their own that lacks these. */
#ifndef __NR_pidfd_open
#define __NR_pidfd_open	434
#endif
#ifndef __NR_openat2
#define __NR_openat2	437
#endif

#ifndef NS_GET_ID
#define NS_GET_ID	_IOR(0xb7, 13, __u64)
#endif

int proc__open(pid_t pid, const char *name, int flags)
{
	char path[64];

	scnprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	return open(path, flags | O_CLOEXEC);
}

/* Returns 0 if the process has gone, or is not ours to see. */
u64 proc__ns_inode(pid_t pid, const char *kind)
{
	struct stat st;
	char path[64];

	scnprintf(path, sizeof(path), "/proc/%d/ns/%s", pid, kind);
	return stat(path, &st) ? 0 : st.st_ino;
}

int proc__pidfd(pid_t pid)
{
	return syscall(__NR_pidfd_open, pid, 0);
}

/* The pid_ns_id of PERF_SAMPLE_TASK_ID for a process, whose namespace began with @first. */
u64 proc__pid_ns_id(pid_t pid, pid_t first)
{
	int fd = proc__open(pid, "ns/pid", O_RDONLY);
	struct stat st;
	u64 id = 0;

	if (fd >= 0 && ioctl(fd, NS_GET_ID, &id)) {
		close(fd);
		fd = proc__pidfd(first);
		id = fstat(fd, &st) ? 0 : st.st_ino;
	}
	if (fd >= 0)
		close(fd);
	return id;
}

/**
 * container__open - Open a regular file of bounded size for reading.
 * @root: The container's root directory, which no link and no ".." can leave.
 * @path: The file, as the container names it.
 * @st: Receives its status.
 *
 * Return: A descriptor, or a negative errno.
 */
int container__open(int root, const char *path, struct stat *st)
{
	/* Opening a FIFO would block, and opening a device can do anything. */
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS,
	};
	int place = syscall(__NR_openat2, root, path, &how, sizeof(how)), fd;
	char link[32];

	if (place < 0)
		return -errno;

	if (fstat(place, st) || !S_ISREG(st->st_mode)) {
		fd = -EINVAL;
	} else if (st->st_size > CONTAINER_FILE_MAX) {
		fd = -EFBIG;
	} else {
		scnprintf(link, sizeof(link), "/proc/self/fd/%d", place);
		fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
		if (fd < 0)
			fd = -errno;
	}
	close(place);
	return fd;
}

/* The same, in the root of a live process. */
int container__open_as(pid_t pid, const char *path, struct stat *st)
{
	int root = proc__open(pid, "root", O_PATH), fd;

	if (root < 0)
		return -errno;

	fd = container__open(root, path, st);
	close(root);
	return fd;
}

/* Whether map__new() takes the symbols of such executable memory from a perf map. */
bool is_jit_memory(const char *name, u32 flags)
{
	return is_anon_memory(name) || is_no_dso_memory(name) || (flags & MAP_HUGETLB);
}

bool is_jitdump(const char *path)
{
	const char *name = strrchr(path, '/');

	return name && !fnmatch("/jit-[0-9]*.dump", name, 0);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Reaching a container's files from outside. Whoever runs in it chooses what is there,
 * so a file is opened with that process's rights. And it is opened in a private copy
 * of the container's mounts, since an open file would keep the real one busy.
 */
#include "record.h"

#include <sched.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <linux/capability.h>
#include <linux/nsfs.h>
#include <linux/openat2.h>

/* On x86, the tools have an <asm/unistd.h> of their own that lacks these. */
#ifndef __NR_openat2
#define __NR_openat2	437
#endif
#if defined(__x86_64__) && !defined(__NR_capset)
#define __NR_capget	125
#define __NR_capset	126
#define __NR_setgroups	116
#elif defined(__i386__) && !defined(__NR_capset)
#define __NR_capget	184
#define __NR_capset	185
#define __NR_setgroups32 206
#endif

/* The C library's setgroups() would change every thread. */
#ifdef __NR_setgroups32
#define SETGROUPS	__NR_setgroups32
#else
#define SETGROUPS	__NR_setgroups
#endif

/* Who opens the files of a process that had gone before we could see who it was. */
#define NOBODY		65534

static LIST_HEAD(copied_views);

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

/**
 * container__locate - Find a regular file of bounded size, without opening it.
 * @root: The container's root directory, which no link and no ".." can leave.
 * @path: The file, as the container names it.
 * @resolve: More RESOLVE_* flags.
 * @st: Receives its status.
 *
 * Opening a FIFO would block, and opening a device can do anything.
 *
 * Return: An O_PATH descriptor, or a negative errno.
 */
int container__locate(int root, const char *path, u64 resolve, struct stat *st)
{
	struct open_how how = {
		.flags = O_PATH | O_CLOEXEC,
		.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS | resolve,
	};
	int place, err, tries = 16;

	/* With a ".." in a link, any rename or mount on the machine makes it fail. */
	do {
		place = syscall(__NR_openat2, root, path, &how, sizeof(how));
	} while (place < 0 && errno == EAGAIN && --tries);
	if (place < 0)
		return -errno;

	err = fstat(place, st) || !S_ISREG(st->st_mode) ? -ENOEXEC :
	      st->st_size > CONTAINER_FILE_MAX ? -EFBIG : 0;
	if (err)
		close(place);
	return err ?: place;
}

/* Open for reading what container__locate() has returned, and close that. */
static int container__reopen(int place)
{
	char link[32];
	int fd;

	if (place < 0)
		return place;

	scnprintf(link, sizeof(link), "/proc/self/fd/%d", place);
	fd = open(link, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	fd = fd < 0 ? -errno : fd;
	close(place);
	return fd;
}

/* Open a file below @root_dir, with perf's own rights. */
int container__open(const char *root_dir, const char *path, struct stat *st)
{
	int root = open(root_dir, O_PATH | O_CLOEXEC), fd;

	if (root < 0)
		return -errno;

	fd = container__reopen(container__locate(root, path, /*resolve=*/0, st));
	close(root);
	return fd;
}

static void view__parse_status(struct view *view, FILE *status)
{
	unsigned int real, effective, saved, fs;
	bool is_plain = true;
	char *line = NULL;
	size_t size;

	while (getline(&line, &size, status) > 0) {
		if (sscanf(line, "Uid: %u %u %u %u", &real, &effective, &saved, &fs) == 4) {
			/* What a setuid program may read is not for its caller. */
			is_plain = real == fs;
			view->uid = real;
		} else if (sscanf(line, "Gid: %u", &real) == 1) {
			view->gid = real;
		} else if (strstarts(line, "Groups:")) {
			view->groups = calloc(strlen(line), sizeof(gid_t));
			for (char *at = line + strlen("Groups:"), *end; view->groups; at = end) {
				view->groups[view->nr_groups] = strtoul(at, &end, 10);
				if (end == at)
					break;
				view->nr_groups++;
			}
		} else if (strstarts(line, "NStgid:")) {
			view->inner_pid = atoi(strrchr(line, '\t') ?: "");
		} else if (strstarts(line, "CapEff:") && is_plain) {
			view->caps = strtoull(line + strlen("CapEff:"), NULL, 16);
		}
	}
	free(line);
}

/* Sets *@viewp, to NULL if the process sees what perf does. Fails if it has gone. */
int view__new(pid_t pid, struct view **viewp)
{
	static u64 own_mnt_ns, own_pid_ns, own_user_ns;
	struct view view = { .refs = 1, .pid = pid, .uid = NOBODY, .gid = NOBODY, .copy_root = -1 };
	u64 pid_ns, user_ns;
	char link[32];
	struct stat st;
	FILE *status;

	if (!own_mnt_ns) {
		/* The main thread enters the mounts of containers, to read build ids. */
		own_mnt_ns = proc__ns_inode(syscall(__NR_gettid), "mnt");
		own_pid_ns = proc__ns_inode(getpid(), "pid");
		own_user_ns = proc__ns_inode(getpid(), "user");
	}

	*viewp = NULL;
	view.mnt_ns = proc__open(pid, "ns/mnt", O_RDONLY);
	pid_ns = proc__ns_inode(pid, "pid");
	scnprintf(link, sizeof(link), "/proc/%d/root", pid);
	if (fstat(view.mnt_ns, &st) || readlink(link, view.root, sizeof(view.root) - 1) <= 0) {
		close_if_open(view.mnt_ns);
		return -ESRCH;
	}

	view.shares_mounts = st.st_ino == own_mnt_ns;
	if (view.shares_mounts && pid_ns == own_pid_ns && !strcmp(view.root, "/")) {
		close(view.mnt_ns);
		return 0;
	}

	status = fdopen(proc__open(pid, "status", O_RDONLY), "r");
	if (status) {
		view__parse_status(&view, status);
		fclose(status);
	}
	user_ns = proc__ns_inode(pid, "user");
	if (user_ns != own_user_ns)
		view.caps = 0;

	*viewp = memdup(&view, sizeof(view));
	if (*viewp)
		return 0;

	close(view.mnt_ns);
	free(view.groups);
	return -ENOMEM;
}

struct view *view__get(struct view *view)
{
	if (view)
		view->refs++;
	return view;
}

void view__put(struct view *view)
{
	if (!view || --view->refs)
		return;

	close(view->mnt_ns);
	free(view->groups);
	free(view);
}

/*
 * The process's root itself, for a quick look with RESOLVE_NO_XDEV. That is only for the
 * top mount of its own namespace, which it cannot unmount meanwhile.
 */
int view__peek_root(const struct view *view)
{
	return view->shares_mounts || strcmp(view->root, "/") ? -1 :
	       proc__open(view->pid, "root", O_PATH);
}

/* In a process of its own, since a thread cannot enter a user namespace. */
static int copy_mounts(void *arg)
{
	struct view *view = arg;
	int own = open("/proc/self/ns", O_PATH | O_CLOEXEC), owner = -1, err = 0;

	if (!view->shares_mounts && setns(view->mnt_ns, CLONE_NEWNS)) {
		/* This memory is perf's, which root in that namespace must not trace. */
		prctl(PR_SET_DUMPABLE, 0);
		owner = ioctl(view->mnt_ns, NS_GET_USERNS);
		err = setns(owner, CLONE_NEWUSER) || setns(view->mnt_ns, CLONE_NEWNS);
	}

	if (!err && !unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL)) {
		view->copy_ns = openat(own, "mnt", O_RDONLY | O_CLOEXEC);
		view->copy_root = open(view->root, O_PATH | O_DIRECTORY | O_CLOEXEC);
	}
	close_if_open(owner);
	close_if_open(own);
	return 0;
}

static int view__root(struct view *view)
{
	static char stack[SZ_64K] __aligned(16);
	int dumpable = prctl(PR_GET_DUMPABLE);
	pid_t helper;

	if (view->copy_root >= 0)
		return view->copy_root;

	view->copy_ns = -1;
	helper = clone(copy_mounts, stack + sizeof(stack) / 2, CLONE_VM | CLONE_FILES | CLONE_VFORK,
		       view);
	if (helper > 0)
		waitpid(helper, NULL, __WCLONE);
	prctl(PR_SET_DUMPABLE, dumpable);

	/* Where perf may not mount, neither may the tasks that it may look at. */
	if (view->copy_root < 0)
		view->copy_root = proc__open(view->pid, "root", O_PATH);
	if (view->copy_root < 0) {
		close_if_open(view->copy_ns);
		return -ESRCH;
	}

	list_add(&view__get(view)->copied, &copied_views);
	return view->copy_root;
}

/* Files that are still open then keep only their own mount of the copy. */
void view__drop_copies(void)
{
	struct view *view, *next;

	list_for_each_entry_safe(view, next, &copied_views, copied) {
		close(view->copy_root);
		close_if_open(view->copy_ns);
		view->copy_root = -1;
		list_del(&view->copied);
		view__put(view);
	}
}

/* container__open() with the rights of @view, in this thread alone. */
static int open_with_rights(const struct view *view, int root, const char *path, u64 resolve,
			    struct stat *st)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct own[2], theirs[2];
	bool is_root = !geteuid();
	int fd = -EACCES;

	if (syscall(__NR_capget, &header, own))
		return -errno;

	memcpy(theirs, own, sizeof(own));
	theirs[0].effective &= view->caps;
	theirs[1].effective &= view->caps >> 32;

	/* Whoever is not root can only look at their own processes. */
	if (is_root) {
		syscall(SETGROUPS, view->nr_groups, view->groups);
		setfsgid(view->gid);
		setfsuid(view->uid);
	}
	if ((!is_root || (uid_t)setfsuid(-1) == view->uid) &&
	    !syscall(__NR_capset, &header, theirs))
		fd = container__reopen(container__locate(root, path, resolve, st));

	if (is_root) {
		setfsuid(geteuid());
		setfsgid(getegid());
	}
	syscall(__NR_capset, &header, own);
	if (is_root)
		syscall(SETGROUPS, 0, NULL);
	return fd;
}

/* Open a file of @view. Unless it @is_own, the view is that of a relative of the process. */
int view__open(struct view *view, bool is_own, const char *path, u64 resolve, struct stat *st)
{
	static const struct view nobody = { .uid = NOBODY, .gid = NOBODY };
	int root = view__root(view);

	return root < 0 ? root : open_with_rights(is_own ? view : &nobody, root, path, resolve, st);
}

/* Open a file in the root of a live process, with perf's own rights. */
int container__open_as(pid_t pid, const char *path, struct stat *st)
{
	char root[32];

	scnprintf(root, sizeof(root), "/proc/%d/root", pid);
	return container__open(root, path, st);
}

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_FS_H
#define __PERF_CONTAINER_FS_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <linux/sizes.h>
#include <linux/types.h>

/* A larger file of a container is not used. */
#define CONTAINER_FILE_MAX	SZ_1G

#define PERF_MAP_NAME		"/tmp/perf-%d.map"

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

int proc__open(pid_t pid, const char *name, int flags);
u64 proc__ns_inode(pid_t pid, const char *kind);
u64 proc__pid_ns_id(pid_t pid, pid_t first);
int proc__pidfd(pid_t pid);

int container__open(int root, const char *path, struct stat *st);
int container__open_as(pid_t pid, const char *path, struct stat *st);

bool is_jit_memory(const char *name, u32 flags);
bool is_jitdump(const char *path);

#endif /* __PERF_CONTAINER_FS_H */

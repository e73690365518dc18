/* SPDX-License-Identifier: GPL-2.0 */
/* What recording and reading share. Functions that return int give a negative errno. */
#ifndef __PERF_CONTAINER_FILES_H
#define __PERF_CONTAINER_FILES_H

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/list.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "container.h"
#include "util/build-id.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/intlist.h"

/* A larger file of a container is not used. */
#define CONTAINER_FILE_MAX	SZ_1G
#define PERF_MAP_NAME		"/tmp/perf-%d.map"

/* Why there is no copy of a file. Recordings have these numbers. */
enum no_copy {
	NO_COPY_OFF = 1, NO_COPY_GONE, NO_COPY_CHANGED, NO_COPY_DENIED, NO_COPY_NOT_ELF,
	NO_COPY_TOO_LARGE, NO_COPY_LIMIT, NO_COPY_DISK, NO_COPY_ERROR, NO_COPY_DROPPED,
	NO_COPY_MAX
};

/*
 * Which copy belongs to a mapping. This is a PERF_RECORD_HEADER_BUILD_ID without a
 * cpumode and a file name, which the handlers of that record pass over. It is in
 * the file before the PERF_RECORD_FINISHED_ROUND that delivers its MMAP2 record.
 */
struct container_note {
	struct perf_event_header header;
	s32 machine;
	u8 id[24];
	char no_name[4];
	/* The pid, time and mapping__key() of the MMAP2 record, and 0 or an enum no_copy. */
	u64 pid, time, key, no_copy;
};

static inline bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static inline bool same_build_id(const struct build_id *a, const struct build_id *b)
{
	return a->size == b->size && !memcmp(a->data, b->data, a->size);
}

static inline u64 timespec_ns(const struct timespec *time)
{
	return time->tv_sec * NSEC_PER_SEC + time->tv_nsec;
}

static inline void close_if_open(int fd)
{
	if (fd >= 0)
		close(fd);
}

static inline void *intlist__priv(struct intlist *list, u64 key)
{
	struct int_node *node = intlist__find(list, key);

	return node ? node->priv : NULL;
}

/* elf.c. A stamped file is @head, the rest of the original, and @tail. */
struct elf_stamp {
	u8 head[sizeof(Elf64_Ehdr)];
	void *tail;
	size_t tail_size;
};

int container_elf__build_id(int fd, struct build_id *bid);
int container_elf__from_perf_map(const char *path);
int container_elf__stamp(int fd, off_t size, const struct build_id *id, struct elf_stamp *stamp);

/* store.c. The first st_size bytes of each file are kept, if its mtime stays the same. */
struct store_item {
	const char *name;
	/* A file, and that with its symbols or -1. */
	int fd[2];
	struct stat st[2];
	/* A JIT's file is copied as it is, under the id that the caller has chosen. */
	bool is_jit, may_grow, ignores_limit;
};

u64 container_hash(u64 hash, const void *data, size_t size);
const char *store__dir(void);
int store__configure(void);
void store__new_id(struct build_id *id, u64 bucket);
bool store__parse_id(const char *hex, struct build_id *id);
int store__add(const struct store_item *item, struct build_id *id);
int store__pin(const struct build_id *id);
bool store__find(const struct build_id *id, char *path);
bool store__yield(int fd);
u64 store__progress(void);

/* view.c */
int proc__open(pid_t pid, const char *name, int flags);
u64 proc__ns_inode(pid_t pid, const char *kind);
int container__locate(int root, const char *path, u64 resolve, struct stat *st);
int container__open(const char *root_dir, const char *path, struct stat *st);
int container__open_as(pid_t pid, const char *path, struct stat *st);

/* notes.c */
bool is_jitdump(const char *path);
u64 mapping__key(const struct perf_record_mmap2 *map);
enum no_copy no_copy__of(int err);
void no_copy__warn(const char *what, const int count[NO_COPY_MAX]);

#endif /* __PERF_CONTAINER_FILES_H */

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_STORE_H
#define __PERF_CONTAINER_STORE_H

#include <stdbool.h>
#include <sys/types.h>
#include <linux/types.h>

struct container_store;

/**
 * struct container_use - a process's use of a file
 * @pid: The process, as the recording numbers it.
 * @time: When it mapped the file; for a perf map, when it was forked. 0 if that
 *	  was before the recording.
 * @start: Where it mapped the file; 0 for a perf map.
 * @name: The file, as the process names it; "" for a perf map.
 */
struct container_use {
	pid_t pid;
	u64 time, start;
	const char *name;
};

void container_store__keep_cache_dir(void);
u64 container_store__new_token(void);
struct container_store *container_store__new(u64 token);
void container_store__delete(struct container_store *store);

int container_store__copy(struct container_store *store, int nr, int fd);
int container_store__share(struct container_store *store, int nr, int fd, int debug_fd);
int container_store__note(struct container_store *store, int nr, const struct container_use *use);

bool container_store__path(const struct container_store *store, int nr, char *path);
bool container_store__find(struct container_store *store, const struct container_use *use,
			   char *path);

#endif /* __PERF_CONTAINER_STORE_H */

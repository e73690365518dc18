/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CONTAINER_COPIER_H
#define __PERF_CONTAINER_COPIER_H

#include <pthread.h>
#include <sys/stat.h>
#include <linux/types.h>

struct container_copier;
struct container_use;

int container_thread__start(pthread_t *thread, void *(*fn)(void *), void *arg);

struct container_copier *container_copier__new(u64 token);
void container_copier__finish(struct container_copier *copier);

void container_copier__program(struct container_copier *copier, const struct container_use *use,
			       int root, int fd, const struct stat *st);
void container_copier__jit_file(struct container_copier *copier, const struct container_use *use,
				int fd);
void container_copier__failed(struct container_copier *copier, int err);

#endif /* __PERF_CONTAINER_COPIER_H */

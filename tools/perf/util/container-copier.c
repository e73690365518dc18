// SPDX-License-Identifier: GPL-2.0
/*
 * Filling a recording's store. Programs are copied by a thread of their own, so
 * that a large one does not keep the caller from the next container.
 */
#include "container-copier.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "build-id.h"
#include "container-fs.h"
#include "container-store.h"
#include "debug.h"
#include "intlist.h"
#include "symbol.h"

/* What one recording may add in perf maps and jitdumps, which are never shared. */
#define JIT_FILES_MAX	(8ULL * SZ_1G)

struct job {
	int nr, fd, debug_fd;
};

/* A file that has been seen, in the state that it had. */
struct known {
	struct known *next;
	struct stat st;
	int nr;
};

struct container_copier {
	struct container_store *store;
	/* From an inode number to its list of struct known. */
	struct intlist *known;
	int files;
	u64 jit_bytes;
	/* A pipe of struct job. */
	int jobs[2];
	pthread_t thread;
	int failures, error;
};

struct launch {
	void *(*fn)(void *arg);
	void *arg;
	sem_t ready;
};

static void *launch(void *arg)
{
	struct launch *shared = arg, own = { shared->fn, shared->arg, {} };

	/* Otherwise the main thread could no longer enter a mount namespace. */
	unshare(CLONE_FS);
	sem_post(&shared->ready);
	return own.fn(own.arg);
}

/* Start a thread that takes no signals. Returns 0 or a negative errno. */
int container_thread__start(pthread_t *thread, void *(*fn)(void *), void *arg)
{
	struct launch shared = { .fn = fn, .arg = arg };
	sigset_t all, old;
	int err;

	sem_init(&shared.ready, 0, 0);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(thread, NULL, launch, &shared);
	if (!err)
		sem_wait(&shared.ready);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return -err;
}

/* From any thread. @err is a negative errno, or 0 if there was no failure after all. */
void container_copier__failed(struct container_copier *copier, int err)
{
	if (err && !__atomic_fetch_add(&copier->failures, 1, __ATOMIC_RELAXED))
		copier->error = -err;
}

static void *copy_programs(void *arg)
{
	struct container_copier *copier = arg;
	struct job job;

	while (read(copier->jobs[0], &job, sizeof(job)) == sizeof(job)) {
		container_copier__failed(copier, container_store__share(copier->store, job.nr,
									job.fd, job.debug_fd));
		close(job.fd);
		if (job.debug_fd >= 0)
			close(job.debug_fd);
	}
	return NULL;
}

struct container_copier *container_copier__new(u64 token)
{
	struct container_copier *copier = zalloc(sizeof(*copier));

	if (!copier)
		return NULL;

	copier->store = container_store__new(token);
	copier->known = intlist__new(NULL);
	if (copier->store && copier->known && !pipe(copier->jobs)) {
		if (!container_thread__start(&copier->thread, copy_programs, copier))
			return copier;
		close(copier->jobs[0]);
		close(copier->jobs[1]);
	}
	container_store__delete(copier->store);
	intlist__delete(copier->known);
	free(copier);
	return NULL;
}

/* Wait for the copies, and say what is missing. */
void container_copier__finish(struct container_copier *copier)
{
	struct int_node *node;

	close(copier->jobs[1]);
	pthread_join(copier->thread, NULL);
	close(copier->jobs[0]);
	if (copier->failures)
		pr_warning("%d files of containers could not be kept in %s/containers: %s\n",
			   copier->failures, buildid_dir, strerror(copier->error));

	intlist__for_each_entry(node, copier->known) {
		for (struct known *known = node->priv, *next; known; known = next) {
			next = known->next;
			free(known);
		}
	}
	intlist__delete(copier->known);
	container_store__delete(copier->store);
	free(copier);
}

/* Returns the file's number, or a negative errno. */
static int number_of(struct container_copier *copier, const struct stat *st, bool *is_new)
{
	struct int_node *node = intlist__findnew(copier->known, st->st_ino);
	struct known *known;

	*is_new = false;
	if (!node)
		return -ENOMEM;

	for (known = node->priv; known; known = known->next) {
		if (same_file(&known->st, st) && known->st.st_size == st->st_size &&
		    !memcmp(&known->st.st_ctim, &st->st_ctim, sizeof(st->st_ctim)))
			return known->nr;
	}

	known = malloc(sizeof(*known));
	if (!known)
		return -ENOMEM;
	*known = (struct known){ .next = node->priv, .st = *st, .nr = copier->files++ };
	node->priv = known;
	*is_new = true;
	return known->nr;
}

/* Where a distribution's packages put the symbols of a stripped file. */
static int open_debug_file(int root, int fd, const char *name)
{
	char path[PATH_MAX], id[SBUILD_ID_SIZE];
	struct build_id bid = { .size = 0 };
	int debug_fd = -ENOENT;
	struct stat st;

	scnprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	if (filename__read_build_id(path, &bid) > 0) {
		build_id__snprintf(&bid, id, sizeof(id));
		scnprintf(path, sizeof(path), "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
		debug_fd = container__open(root, path, &st);
	}

	scnprintf(path, sizeof(path), "/usr/lib/debug%s.debug", name);
	return debug_fd < 0 ? container__open(root, path, &st) : debug_fd;
}

/* Keep a program or library from the container at @root. This takes over @fd. */
void container_copier__program(struct container_copier *copier, const struct container_use *use,
			       int root, int fd, const struct stat *st)
{
	struct job job = { .fd = fd };
	bool is_new;
	int err;

	job.nr = number_of(copier, st, &is_new);
	err = job.nr < 0 ? job.nr : container_store__note(copier->store, job.nr, use);
	container_copier__failed(copier, err);
	if (err || !is_new) {
		close(fd);
		return;
	}

	job.debug_fd = open_debug_file(root, fd, use->name);
	if (write(copier->jobs[1], &job, sizeof(job)) < 0)
		container_copier__failed(copier, -errno);
}

/* Keep a perf map or a jitdump at once, before the next process with that pid rewrites it. */
void container_copier__jit_file(struct container_copier *copier, const struct container_use *use,
				int fd)
{
	struct stat st;
	bool is_new;
	int nr, err;

	/* If it has not changed since it was kept for an earlier process, it is that one's. */
	nr = fstat(fd, &st) ? -errno : number_of(copier, &st, &is_new);
	if (nr >= 0 && !is_new)
		return;

	err = min(nr, 0);
	if (!err && st.st_size <= CONTAINER_FILE_MAX) {
		copier->jit_bytes += st.st_size;
		err = copier->jit_bytes > JIT_FILES_MAX ? -EDQUOT : 0;
	}
	err = err ?: container_store__copy(copier->store, nr, fd);
	container_copier__failed(copier, err ?: container_store__note(copier->store, nr, use));
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The copies of containers' files that belong to one recording. Below the
 * build-id cache, and readable by its owner alone, like perf.data:
 *
 *   containers/TOKEN/index     which process used which file
 *   containers/TOKEN/NR/file   that file
 *   containers/files/SIZE-N/   a program or library, which NR then links to
 *
 * The recording has the token in attr.sig_data. Nothing is looked up by build id,
 * since a container can give its files any.
 */
#include "container-store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/sendfile.h>
#include <unistd.h>
#include <linux/kernel.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "build-id.h"
#include "container-fs.h"
#include "intlist.h"
#include "util.h"

#define DIR_MODE	0700
#define FILE_MODE	0600
/* The recording and the index have their times from two events. */
#define SAME_TIME	NSEC_PER_SEC

struct entry {
	struct entry *next;
	u64 time, start;
	int nr;
	char name[];
};

struct container_store {
	char dir[PATH_MAX / 2];
	FILE *index;
	/* From a pid to its list of struct entry. */
	struct intlist *entries;
};

static const char *kept_cache_dir;

/* Call before --symfs moves the build-id cache. */
void container_store__keep_cache_dir(void)
{
	kept_cache_dir = kept_cache_dir ?: strdup(buildid_dir);
}

static const char *cache_dir(void)
{
	return kept_cache_dir ?: buildid_dir;
}

u64 container_store__new_token(void)
{
	u64 token;

	return getrandom(&token, sizeof(token), 0) == sizeof(token) ? token : 0;
}

/* Nothing is created until there is something to keep. */
struct container_store *container_store__new(u64 token)
{
	struct container_store *store = zalloc(sizeof(*store));

	if (!store)
		return NULL;

	scnprintf(store->dir, sizeof(store->dir), "%s/containers/%" PRIu64, cache_dir(), token);
	store->entries = intlist__new(NULL);
	if (!store->entries)
		zfree(&store);
	return store;
}

void container_store__delete(struct container_store *store)
{
	struct int_node *node;

	if (!store)
		return;

	intlist__for_each_entry(node, store->entries) {
		for (struct entry *entry = node->priv, *next; entry; entry = next) {
			next = entry->next;
			free(entry);
		}
	}
	intlist__delete(store->entries);
	if (store->index)
		fclose(store->index);
	free(store);
}

static int create(const char *dir, const char *name)
{
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s", cache_dir());
	mkdir_p(path, 0755);
	scnprintf(path, sizeof(path), "%s", dir);
	mkdir_p(path, DIR_MODE);
	scnprintf(path, sizeof(path), "%s/%s", dir, name);
	return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
}

static int copy_to(const char *dir, int from)
{
	int to = create(dir, "file"), err = 0;
	struct stat st;
	off_t at = 0;

	if (to < 0)
		return -errno;

	/* It may grow, or shrink, meanwhile. */
	if (fstat(from, &st) || st.st_size > CONTAINER_FILE_MAX)
		err = -EFBIG;
	for (ssize_t done = 1; !err && done && at < st.st_size;) {
		done = sendfile(to, from, &at, st.st_size - at);
		err = done < 0 ? -errno : 0;
	}
	close(to);
	return err;
}

/* Keep a file that belongs to one process. */
int container_store__copy(struct container_store *store, int nr, int fd)
{
	char dir[PATH_MAX];

	scnprintf(dir, sizeof(dir), "%s/%d", store->dir, nr);
	return copy_to(dir, fd);
}

static bool same_contents(int a, int b, off_t size)
{
	char of_a[SZ_32K], of_b[SZ_32K];

	for (off_t at = 0; at < size; at += sizeof(of_a)) {
		ssize_t len = min_t(off_t, size - at, sizeof(of_a));

		if (pread(a, of_a, len, at) != len || pread(b, of_b, len, at) != len ||
		    memcmp(of_a, of_b, len))
			return false;
	}
	return true;
}

/* Sets @name to that of a shared file with the contents of @fd, which it makes if need be. */
static int find_shared(const char *pool, int fd, char *name, size_t size)
{
	char path[PATH_MAX], fresh[PATH_MAX];
	struct stat st;
	int err;

	if (fstat(fd, &st))
		return -errno;

	for (int n = 0;; n++) {
		int kept;
		bool same;

		scnprintf(name, size, "%" PRIu64 "-%d", (u64)st.st_size, n);
		scnprintf(path, sizeof(path), "%s/%s/file", pool, name);
		kept = open(path, O_RDONLY | O_CLOEXEC);
		if (kept < 0)
			break;
		same = same_contents(fd, kept, st.st_size);
		close(kept);
		if (same)
			return 0;
	}

	/* Another perf never sees half a file. If it was faster, look again. */
	scnprintf(fresh, sizeof(fresh), "%s/new-%d", pool, getpid());
	scnprintf(path, sizeof(path), "%s/%s", pool, name);
	rm_rf(fresh);
	err = copy_to(fresh, fd);
	if (!err && rename(fresh, path))
		err = errno == ENOTEMPTY ? -EAGAIN : -errno;
	rm_rf(fresh);
	return err;
}

/* Keep a program or library, once for all recordings. @debug_fd has its symbols, or is < 0. */
int container_store__share(struct container_store *store, int nr, int fd, int debug_fd)
{
	char pool[PATH_MAX], path[PATH_MAX], name[64], target[80];
	int err;

	scnprintf(pool, sizeof(pool), "%s/containers/files", cache_dir());
	err = find_shared(pool, fd, name, sizeof(name));
	if (err == -EAGAIN)
		err = find_shared(pool, fd, name, sizeof(name));
	if (err)
		return err;

	/* One of the places where dso__load() looks. */
	scnprintf(path, sizeof(path), "%s/%s/.debug", pool, name);
	if (debug_fd >= 0)
		copy_to(path, debug_fd);

	scnprintf(target, sizeof(target), "../files/%s", name);
	scnprintf(path, sizeof(path), "%s/%d", store->dir, nr);
	return symlink(target, path) ? -errno : 0;
}

/* Add to the index. This comes before the first container_store__share(). */
int container_store__note(struct container_store *store, int nr, const struct container_use *use)
{
	if (!store->index)
		store->index = fdopen(create(store->dir, "index"), "w");
	if (!store->index)
		return -errno;

	fprintf(store->index, "%d %d %" PRIu64 " %" PRIx64 " %s%c", nr, use->pid, use->time,
		use->start, use->name, '\0');
	return fflush(store->index) ? -errno : 0;
}

/* Read what is new in the index, which grows while a pipe is being recorded. */
static void read_index(struct container_store *store)
{
	char path[PATH_MAX], *line = NULL;
	size_t size;

	scnprintf(path, sizeof(path), "%s/index", store->dir);
	store->index = store->index ?: fopen(path, "re");
	if (!store->index)
		return;

	clearerr(store->index);
	while (getdelim(&line, &size, '\0', store->index) > 0) {
		struct entry *entry = zalloc(sizeof(*entry) + strlen(line));
		struct int_node *node = NULL;
		int pid, name = 0;

		if (entry && sscanf(line, "%d %d %" SCNu64 " %" SCNx64 "%n", &entry->nr, &pid,
				    &entry->time, &entry->start, &name) == 4 && line[name])
			node = intlist__findnew(store->entries, pid);
		if (!node) {
			free(entry);
			continue;
		}
		strcpy(entry->name, line + name + 1);
		entry->next = node->priv;
		node->priv = entry;
	}
	free(line);
}

/* Sets @path, of PATH_MAX bytes, to the same text for all numbers of one file. */
bool container_store__path(const struct container_store *store, int nr, char *path)
{
	char link[PATH_MAX];

	scnprintf(link, sizeof(link), "%s/%d/file", store->dir, nr);
	return realpath(link, path);
}

bool container_store__find(struct container_store *store, const struct container_use *use,
			   char *path)
{
	const struct entry *best = NULL;
	u64 least = SAME_TIME;
	struct int_node *node;

	read_index(store);
	node = intlist__find(store->entries, use->pid);
	for (const struct entry *entry = node ? node->priv : NULL; entry; entry = entry->next) {
		u64 apart = max(entry->time, use->time) - min(entry->time, use->time);

		if (apart < least && entry->start == use->start &&
		    !strcmp(entry->name, use->name)) {
			best = entry;
			least = apart;
		}
	}
	return best && container_store__path(store, best->nr, path);
}

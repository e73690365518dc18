// SPDX-License-Identifier: GPL-2.0
/*
 * Getting hold of a file that a container has mapped, and checking that it is the one
 * that the kernel saw. A thread of its own copies it, so that a large one does not
 * keep the watch from the next container.
 */
#include "record.h"

#include <sys/resource.h>
#include <sys/vfs.h>
#include <linux/magic.h>
#include <linux/openat2.h>

#include "util/clock/now.h"
#include "util/mutex.h"
#include "util/time-utils.h"

#define MAX_KNOWN	8192
/* How long the store is taken to have no room for a file. */
#define RETRY_AFTER	(10ULL * NSEC_PER_SEC)

/* The files that have been seen, by the hash of their key and by their last use. */
static struct intlist *by_key;
static LIST_HEAD(known);

static struct mutex jobs_lock;
static struct cond has_jobs;
static LIST_HEAD(jobs);
static int failures[NO_COPY_MAX];

/* With one use. Unless it is submitted, @err is its result. */
struct copy *copy__new(int err)
{
	struct copy *copy = zalloc(sizeof(*copy));

	if (copy) {
		*copy = (struct copy){ .pin = -1, .err = err, .done = true, .made = rdclock() };
		copy__use(copy);
	}
	return copy;
}

/* Ends with copy__release() and, then or later, copy__put(). */
struct copy *copy__use(struct copy *copy)
{
	if (copy) {
		copy->refs++;
		copy->users++;
	}
	return copy;
}

void copy__release(struct copy *copy)
{
	if (copy && !--copy->users && copy->pin >= 0) {
		futimens(copy->pin, NULL);
		close(copy->pin);
		copy->pin = -1;
	}
}

void copy__put(struct copy *copy)
{
	if (copy && !--copy->refs)
		free(copy);
}

/* Pairs with the release in copy_files(), so that the result is seen. */
bool copy__is_done(struct copy *copy)
{
	return __atomic_load_n(&copy->done, __ATOMIC_ACQUIRE);
}

/* Whether it is time to copy the file again. If not, it is pinned: see that it has a use. */
bool copy__is_stale(struct copy *copy)
{
	struct stat st;

	if (!copy__is_done(copy) || copy->is_jit)
		return false;
	if (copy->err)
		return no_copy__of(copy->err) >= NO_COPY_LIMIT &&
		       rdclock() - copy->made > RETRY_AFTER;

	if (copy->pin < 0)
		copy->pin = store__pin(&copy->id);
	return fstat(copy->pin, &st) || !st.st_nlink;
}

/* From any thread. What a container can bring about is left to the reader, who knows the need. */
void keep__failed(int err)
{
	if (no_copy__of(err) >= NO_COPY_TOO_LARGE)
		__atomic_add_fetch(&failures[no_copy__of(err)], 1, __ATOMIC_RELAXED);
}

void keep__warn(void)
{
	no_copy__warn("could not be kept", failures);
}

static void item__close(const struct store_item *item)
{
	close_if_open(item->fd[0]);
	close_if_open(item->fd[1]);
}

static void *copy_files(void *unused __maybe_unused)
{
	/* A file that waits keeps the memory or the disk of a container that has gone. */
	setpriority(PRIO_PROCESS, 0, -5);
	for (;;) {
		struct copy *copy;

		mutex_lock(&jobs_lock);
		while (list_empty(&jobs))
			cond_wait(&has_jobs, &jobs_lock);
		copy = list_first_entry(&jobs, struct copy, job);
		list_del(&copy->job);
		mutex_unlock(&jobs_lock);

		copy->pin = store__add(copy->item, &copy->id);
		copy->err = min(copy->pin, 0);
		if (copy->err)
			keep__failed(copy->err);
		item__close(copy->item);
		zfree(&copy->item);
		__atomic_store_n(&copy->done, true, __ATOMIC_RELEASE);
		watch__wake();
	}
	return NULL;
}

int keep__start(void)
{
	mutex_init(&jobs_lock);
	cond_init(&has_jobs);
	by_key = intlist__new(NULL);
	return by_key ? watch__start_thread(copy_files) : -ENOMEM;
}

/* This takes over the descriptors of @item. */
void keep__submit(struct copy *copy, const struct store_item *item)
{
	copy->item = malloc(sizeof(*item) + strlen(item->name) + 1);
	if (!copy->item) {
		copy->err = -ENOMEM;
		item__close(item);
		return;
	}

	*copy->item = *item;
	copy->item->name = strcpy((char *)(copy->item + 1), item->name);
	copy->done = false;
	watch__wait_for(copy);

	mutex_lock(&jobs_lock);
	list_add_tail(&copy->job, &jobs);
	cond_signal(&has_jobs);
	mutex_unlock(&jobs_lock);
}

/* With the user in it, nobody can make up another's. */
static struct copy_key key_of(const struct store_item *item, const struct view *view,
			      const struct build_id *bid)
{
	struct copy_key key = { .uid = view->uid };

	memcpy(key.bid, bid->data, bid->size);
	for (int i = 0; i < 2 && item->fd[i] >= 0; i++) {
		const struct stat *st = &item->st[i];

		key.file[i][0] = st->st_dev;
		key.file[i][1] = st->st_ino;
		key.file[i][2] = st->st_size;
		key.file[i][3] = timespec_ns(&st->st_mtim);
		key.file[i][4] = timespec_ns(&st->st_ctim);
	}
	return key;
}

static void forget(struct copy *copy)
{
	u64 hash = container_hash(0, &copy->key, sizeof(copy->key));

	intlist__remove(by_key, intlist__find(by_key, hash));
	list_del(&copy->known);
	copy__put(copy);
}

static struct copy *use_known(const struct copy_key *key)
{
	struct copy *copy = intlist__priv(by_key, container_hash(0, key, sizeof(*key)));

	if (!copy)
		return NULL;

	if (memcmp(&copy->key, key, sizeof(*key)) || copy__is_stale(copy)) {
		forget(copy);
		return NULL;
	}
	list_move_tail(&copy->known, &known);
	return copy__use(copy);
}

static void remember(struct copy *copy, const struct copy_key *key)
{
	struct int_node *node = intlist__findnew(by_key, container_hash(0, key, sizeof(*key)));

	if (!node)
		return;

	copy->key = *key;
	copy->refs++;
	node->priv = copy;
	list_add_tail(&copy->known, &known);
	if (intlist__nr_entries(by_key) > MAX_KNOWN)
		forget(list_first_entry(&known, struct copy, known));
}

/* The two places where a distribution's packages put the symbols of a stripped file. */
static void debug_path(char *path, int which, const char *name, const struct build_id *bid)
{
	char id[SBUILD_ID_SIZE] = {};

	build_id__snprintf(bid, id, sizeof(id));
	if (which)
		scnprintf(path, PATH_MAX, "/usr/lib/debug%s.debug", name);
	else
		scnprintf(path, PATH_MAX, "/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2);
}

static bool is_since(const struct timespec *time, u64 since)
{
	/* A time in the future is from before the clock was set back. */
	return timespec_ns(time) > since && timespec_ns(time) <= clock__now(CLOCK_REALTIME);
}

/* Whether the file @fd is, by all but its build id, still the one that was mapped. */
static bool is_as_mapped(const struct fact *fact, int fd, const struct stat *st)
{
	struct statfs fs;

	if (is_since(&st->st_mtim, fact->seen) ||
	    (!fact->bid.size && st->st_nlink && is_since(&st->st_ctim, fact->seen)))
		return false;

	/* An overlay may have two numbers for one file. */
	return (u32)st->st_ino == (u32)fact->ino ||
	       (fact->bid.size && !fstatfs(fd, &fs) && fs.f_type == OVERLAYFS_SUPER_MAGIC);
}

/* Most files have been seen before. That can be told without a copy of the mounts. */
static struct copy *peek(const struct view *view, const struct fact *fact)
{
	struct store_item item = { .name = fact->event.mmap2.filename, .fd = { -1, -ENOENT } };
	int root = fact->bid.size ? view__peek_root(view) : -1;
	struct copy *copy = NULL;
	char path[PATH_MAX];

	if (root < 0)
		return NULL;

	item.fd[0] = container__locate(root, item.name, RESOLVE_NO_XDEV, &item.st[0]);
	for (int i = 0; i < 2 && item.fd[0] >= 0 && item.fd[1] == -ENOENT; i++) {
		debug_path(path, i, item.name, &fact->bid);
		item.fd[1] = container__locate(root, path, RESOLVE_NO_XDEV, &item.st[1]);
	}
	close(root);

	if (item.fd[0] >= 0 && item.fd[1] != -EXDEV && is_as_mapped(fact, item.fd[0], item.st)) {
		struct copy_key key = key_of(&item, view, &fact->bid);

		copy = use_known(&key);
	}
	item__close(&item);
	return copy;
}

/* Open the program in @item, and its symbols if there are any. Sets @bid. */
static int open_program(struct task *task, const struct fact *fact, struct store_item *item,
			struct build_id *bid)
{
	struct build_id of_debug;
	char path[PATH_MAX];
	int err;

	item->fd[0] = view__open(task->view, !task->is_gone, item->name, /*resolve=*/0, item->st);
	if (item->fd[0] < 0)
		return item->fd[0];
	if (!is_as_mapped(fact, item->fd[0], item->st))
		return -ESTALE;

	err = container_elf__build_id(item->fd[0], bid);
	if (fact->bid.size && (err || !same_build_id(bid, &fact->bid)))
		return err ?: -ESTALE;

	for (int i = !bid->size; !err && i < 2 && item->fd[1] < 0; i++) {
		debug_path(path, i, item->name, bid);
		item->fd[1] = view__open(task->view, !task->is_gone, path, /*resolve=*/0,
					 &item->st[1]);
		if (item->fd[1] == -EFBIG)
			keep__failed(-EFBIG);
		if (item->fd[1] >= 0 && (container_elf__build_id(item->fd[1], &of_debug) ||
					 !same_build_id(bid, &of_debug))) {
			close(item->fd[1]);
			item->fd[1] = -1;
		}
	}
	return err;
}

static struct copy *keep_dump(struct task *task, const struct fact *fact)
{
	const char *name = fact->event.mmap2.filename;
	struct stat st;
	int fd = view__open(task->view, !task->is_gone, name, /*resolve=*/0, &st);

	if (fd >= 0 && (u32)st.st_ino == (u32)fact->ino)
		return jit__dump(task, name, fd);

	close_if_open(fd);
	return NULL;
}

/* Returns a use of the copy of a mapped file, which may have failed; NULL for the host's own. */
struct copy *keep__mapping(struct task *task, struct fact *fact)
{
	struct store_item item = { .name = fact->event.mmap2.filename, .fd = { -1, -1 } };
	struct build_id bid = { .size = 0 };
	struct copy *copy = NULL;
	struct copy_key key;
	struct stat ours;
	bool may_be_ours;
	int err;

	if (item.name[0] != '/' || (task__look(task) && !task->view))
		return NULL;
	if (is_jitdump(item.name))
		return task->view && watch.options.keep ? keep_dump(task, fact) : NULL;

	/* On btrfs, stat() has another device number than the mapping. */
	may_be_ours = !fstatat(AT_FDCWD, item.name, &ours, AT_NO_AUTOMOUNT) &&
		      ours.st_ino == fact->ino;
	if (may_be_ours && (ours.st_dev == fact->dev || !task->view))
		return NULL;
	if (!task->view || (!watch.options.keep && !may_be_ours))
		return copy__new(task->view ? -ECANCELED : -ESRCH);

	copy = task->is_gone ? NULL : peek(task->view, fact);
	if (copy)
		return copy;

	err = open_program(task, fact, &item, &bid);
	if (item.fd[0] >= 0 && may_be_ours && same_file(item.st, &ours)) {
		/* It is the host's after all. */
	} else if (err || !watch.options.keep) {
		copy = copy__new(err ?: -ECANCELED);
		keep__failed(err ?: -ECANCELED);
	} else {
		key = key_of(&item, task->view, &bid);
		copy = use_known(&key);
		if (!copy) {
			copy = copy__new(0);
			if (copy) {
				remember(copy, &key);
				keep__submit(copy, &item);
				return copy;
			}
		}
	}
	item__close(&item);
	return copy;
}

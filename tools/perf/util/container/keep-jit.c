// SPDX-License-Identifier: GPL-2.0
/*
 * Keeping perf maps and jitdumps. Such a file is complete only when its process has
 * exited, and may be deleted right then. So it gets its id and is opened early, and is
 * copied at that exit and at the end of each output file.
 */
#include "record.h"

#include "util/time-utils.h"

/* A JIT may write its map much later than its first code, or never. */
#define FIRST_WAIT	(5 * NSEC_PER_MSEC)
#define LAST_WAIT	NSEC_PER_SEC
#define MAX_LEFT_BEHIND	65536

struct jit_file {
	/* It only stands for the id. */
	struct copy *copy;
	char *name;
	int fd;
	/* A hash of its status when it was last copied. */
	u64 state;
};

struct jit {
	struct list_head node;
	/* NULL once it has exited. */
	struct task *task;
	struct view *view;
	struct jit_file map, dump;
	/* Another process has the same map. */
	bool map_is_shared;
	u64 wait, next_try;
};

static LIST_HEAD(jits);
/* The states in which processes that have exited left their maps. */
static struct intlist *left_behind;

static struct jit *jit_of(struct task *task)
{
	struct jit *jit = task->jit;

	if (jit || !watch.options.keep || !task->view)
		return jit;

	jit = malloc(sizeof(*jit));
	if (jit) {
		*jit = (struct jit){ .task = task, .map.fd = -1, .dump.fd = -1 };
		list_add_tail(&jit->node, &jits);
	}
	task->jit = jit;
	return jit;
}

static struct copy *jit_file__init(struct jit_file *file, const char *name, int fd)
{
	*file = (struct jit_file){ .name = strdup(name), .fd = fd };
	file->copy = file->name ? copy__new(0) : NULL;
	if (file->copy) {
		file->copy->is_jit = true;
		store__new_id(&file->copy->id, /*bucket=*/0);
	}
	return copy__use(file->copy);
}

static void jit_file__exit(struct jit_file *file)
{
	close_if_open(file->fd);
	free(file->name);
	copy__release(file->copy);
	copy__put(file->copy);
}

/* A map that is being written may end in half a name. */
static off_t whole_lines(int fd, off_t size)
{
	char end[SZ_4K], *newline;
	off_t at = max_t(off_t, size - SZ_4K, 0);
	ssize_t len = pread(fd, end, size - at, at);

	newline = len > 0 ? memrchr(end, '\n', len) : NULL;
	return newline ? at + (newline - end) + 1 : size;
}

static u64 state_of(const struct stat *st)
{
	u64 words[] = { st->st_dev, st->st_ino, st->st_size, timespec_ns(&st->st_mtim) };

	return container_hash(0, words, sizeof(words));
}

static void jit_file__keep(struct jit_file *file, bool is_map, bool is_final)
{
	struct store_item item = { .name = file->name, .is_jit = true, .may_grow = !is_final };
	struct stat *st = item.st;
	char path[PATH_MAX];
	struct copy *copy;
	u64 state;

	if (!file->copy || fstat(file->fd, st) || !st->st_size)
		return;
	if (st->st_size > CONTAINER_FILE_MAX)
		return keep__failed(-EFBIG);

	state = state_of(st);
	/* If it has not changed since another process had it, it is that one's. */
	if ((left_behind && intlist__has_entry(left_behind, state)) ||
	    (state == file->state && store__find(&file->copy->id, path)))
		return;

	copy = copy__new(0);
	if (!copy)
		return;

	file->state = state;
	if (is_map && !is_final)
		st->st_size = whole_lines(file->fd, st->st_size);
	item.fd[0] = fcntl(file->fd, F_DUPFD_CLOEXEC, 0);
	item.fd[1] = -1;
	copy->id = file->copy->id;
	if (item.fd[0] >= 0)
		keep__submit(copy, &item);
	copy__release(copy);
	copy__put(copy);
}

/* Open the map, unless the one that is open still has a name. */
static void open_map(struct jit *jit)
{
	struct stat st, other_st;
	struct jit *other;
	char path[64];
	int fd;

	if (!jit->map.copy || (!fstat(jit->map.fd, &st) && st.st_nlink))
		return;

	if (jit->task && task__look(jit->task) && jit->task->view) {
		view__put(jit->view);
		jit->view = view__get(jit->task->view);
		scnprintf(path, sizeof(path), "/proc/%d/root%s", jit->task->pid, jit->map.name);
		if (lstat(path, &st) && errno == ENOENT)
			return;
	}

	fd = view__open(jit->view, /*is_own=*/true, jit->map.name, /*resolve=*/0, &st);
	if (fd == -EFBIG && !jit->task)
		keep__failed(fd);
	/* In a /tmp that is shared, another user could have put it there. */
	if (fd < 0 || (st.st_uid && st.st_uid != jit->view->uid))
		return close_if_open(fd);

	close_if_open(jit->map.fd);
	jit->map.fd = fd;
	/* Containers that share a /tmp overwrite each other's maps. */
	list_for_each_entry(other, &jits, node) {
		if (other != jit && !fstat(other->map.fd, &other_st) && same_file(&st, &other_st)) {
			other->map_is_shared = true;
			jit->map_is_shared = true;
		}
	}
}

/* A process has mapped anonymous code. Returns a use of the copy of its map, or NULL. */
struct copy *jit__map(struct task *task, bool *is_new)
{
	struct jit *jit;
	char name[32];

	task__look(task);
	jit = jit_of(task);
	if (!jit)
		return NULL;

	jit->wait = FIRST_WAIT;
	jit->next_try = 0;
	*is_new = !jit->map.copy;
	/* A relative's view does not say what pid it has. */
	if (!*is_new || !task->view || task->view->pid != task->pid)
		return copy__use(jit->map.copy);

	jit->view = view__get(task->view);
	scnprintf(name, sizeof(name), PERF_MAP_NAME, jit->view->inner_pid);
	return jit_file__init(&jit->map, name, -1);
}

/* A process has mapped the jitdump @fd, which this takes over. */
struct copy *jit__dump(struct task *task, const char *name, int fd)
{
	struct jit *jit = jit_of(task);

	if (!jit) {
		close(fd);
		return NULL;
	}

	jit_file__keep(&jit->dump, /*is_map=*/false, /*is_final=*/false);
	jit_file__exit(&jit->dump);
	return jit_file__init(&jit->dump, name, fd);
}

void jit__exit(struct task *task)
{
	if (task->jit)
		task->jit->task = NULL;
}

static void jit__delete(struct jit *jit)
{
	if (left_behind && intlist__nr_entries(left_behind) > MAX_LEFT_BEHIND) {
		intlist__delete(left_behind);
		left_behind = NULL;
	}
	left_behind = left_behind ?: intlist__new(NULL);
	if (left_behind && jit->map.state)
		intlist__add(left_behind, jit->map.state);

	jit_file__exit(&jit->map);
	jit_file__exit(&jit->dump);
	view__put(jit->view);
	list_del(&jit->node);
	free(jit);
}

/* Call after each batch of records. Returns the milliseconds until the next call, or -1. */
int jit__settle(bool keep_all)
{
	u64 now = rdclock(), soonest = UINT64_MAX;
	struct jit *jit, *next;

	list_for_each_entry(jit, &jits, node) {
		if (keep_all || !jit->task || now >= jit->next_try) {
			open_map(jit);
			jit->next_try = jit->map.copy && jit->map.fd < 0 ? now + jit->wait :
									   UINT64_MAX;
			jit->wait = min_t(u64, jit->wait * 3 / 2, LAST_WAIT);
		}
	}

	list_for_each_entry_safe(jit, next, &jits, node) {
		if (keep_all || !jit->task) {
			if (!jit->map_is_shared)
				jit_file__keep(&jit->map, /*is_map=*/true, !jit->task);
			jit_file__keep(&jit->dump, /*is_map=*/false, !jit->task);
		}
		if (jit->task)
			soonest = min(soonest, jit->next_try);
		else
			jit__delete(jit);
	}
	return soonest == UINT64_MAX ? -1 : (int)((soonest - now) / NSEC_PER_MSEC + 1);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * What the watch knows of the recorded tasks: their names, mappings and cgroups, as the
 * records that say so. A file that begins while a task runs, or a buffer that has been
 * overwritten, lacks the kernel's own. So these are kept for as long as an output file
 * can have samples that need them, and are written again.
 */
#include "record.h"

#include <dirent.h>
#include <signal.h>
#include <sys/sysmacros.h>
#include <api/fs/fs.h>

#include "util/machine.h"
#include "util/synthetic-events.h"
#include "util/time-utils.h"
#include "util/tool.h"

/* Of one process, and of all that has ended. */
#define MAX_MAPS	4096
#define MAX_EXPIRED	131072

/* From a pid to its struct task; from a tid to the first of its two MMAP2 records. */
static struct intlist *tasks, *halves;
static LIST_HEAD(facts);
static LIST_HEAD(expired);
static LIST_HEAD(cgroups);
static int nr_expired;

/* @size bytes of @event end in @text. */
static struct fact *fact__new(struct list_head *list, const void *event, size_t size,
			      const char *text, u64 time)
{
	size_t len = strlen(text) + 1, whole = PERF_ALIGN(size + len, sizeof(u64));
	void *memory = zalloc(offsetof(struct fact, event) + whole);
	struct fact *fact = memory;

	if (!fact)
		return NULL;

	memcpy(memory + offsetof(struct fact, event), event, size);
	memcpy(memory + offsetof(struct fact, event) + size, text, len);
	((struct perf_event_header *)(memory + offsetof(struct fact, event)))->size = whole;
	fact->time = time;
	fact->made = rdclock();
	list_add_tail(&fact->all, &facts);
	list_add_tail(&fact->own, list);
	return fact;
}

static void fact__delete(struct fact *fact)
{
	list_del(&fact->all);
	list_del(&fact->own);
	copy__put(fact->copy);
	free(fact);
}

/* Let go of what expired before @since, a reading of rdclock(). */
void tasks__forget(u64 since)
{
	struct fact *fact, *next;

	list_for_each_entry_safe(fact, next, &expired, own) {
		if (fact->expired >= since && nr_expired <= MAX_EXPIRED)
			break;
		fact__delete(fact);
		nr_expired--;
	}
}

static void fact__expire(struct fact *fact)
{
	copy__release(fact->copy);
	if (!watch.has_history || !fact->is_wanted)
		return fact__delete(fact);

	fact->expired = rdclock();
	list_move_tail(&fact->own, &expired);
	if (++nr_expired > MAX_EXPIRED)
		tasks__forget(/*since=*/0);
}

static void task__clear(struct task *task)
{
	struct fact *fact, *next;

	list_splice_init(&task->threads, &task->maps);
	list_for_each_entry_safe(fact, next, &task->maps, own)
		fact__expire(fact);
	task->nr_maps = 0;
}

static void task__delete(struct task *task)
{
	task__clear(task);
	jit__exit(task);
	view__put(task->view);
	intlist__remove(tasks, intlist__find(tasks, task->pid));
	free(task);
}

static struct task *task__findnew(pid_t pid)
{
	struct int_node *node = pid > 0 ? intlist__findnew(tasks, pid) : NULL;
	struct task *task = node ? node->priv : NULL;

	if (task || !node)
		return task;

	task = zalloc(sizeof(*task));
	if (!task) {
		intlist__remove(tasks, node);
		return NULL;
	}

	task->pid = pid;
	INIT_LIST_HEAD(&task->threads);
	INIT_LIST_HEAD(&task->maps);
	node->priv = task;
	return task;
}

/* Bring its view up to date. Returns whether it is still there to be asked. */
bool task__look(struct task *task)
{
	struct task *parent;
	struct view *view;

	if (task->look_round == watch.round)
		return !task->is_gone;

	task->look_round = watch.round;
	task->is_gone = view__new(task->pid, &view);
	if (task->is_gone && task->view && task->view->pid == task->pid)
		return false;

	/* The check of the file tells whether its parent's view has the same. */
	parent = task->is_gone ? intlist__priv(tasks, task->parent) : NULL;
	if (parent) {
		task__look(parent);
		view = view__get(parent->view);
	}
	if (view || !task->is_gone) {
		view__put(task->view);
		task->view = view;
	}
	return !task->is_gone;
}

static struct fact *task__thread(struct task *task, u32 tid)
{
	struct fact *thread;

	list_for_each_entry(thread, &task->threads, own) {
		if (thread->event.comm.tid == tid)
			return thread;
	}
	return NULL;
}

static void task__name(struct task *task, u32 tid, const char *name, u64 time)
{
	struct perf_record_comm comm = {
		.header.type = PERF_RECORD_COMM, .pid = task->pid, .tid = tid
	};
	struct fact *old = task__thread(task, tid);
	struct fact *fact = fact__new(&task->threads, &comm, offsetof(typeof(comm), comm), name,
				      time);

	if (fact)
		fact->is_wanted = task->in_target;
	if (old)
		fact__expire(old);
}

static struct fact *task__map(struct task *task, const struct perf_record_mmap2 *map, u64 time)
{
	struct fact *fact = fact__new(&task->maps, map, offsetof(typeof(*map), filename),
				      map->filename, time);

	if (!fact)
		return NULL;

	fact->is_wanted = task->in_target;
	fact->dev = makedev(map->maj, map->min);
	fact->ino = map->ino;
	fact->seen = watch.round_began;
	task->nr_maps++;
	return fact;
}

/* Returns whether a reader has to be told. One note does for all of a JIT's code. */
static bool task__keep(struct task *task, struct fact *fact)
{
	const struct perf_record_mmap2 *map = &fact->event.mmap2;
	bool is_new = true;

	copy__release(fact->copy);
	copy__put(fact->copy);
	fact->copy = !(map->prot & PROT_EXEC) ? NULL :
		     is_jit_memory(map->filename, map->flags) ? jit__map(task, &is_new) :
		     keep__mapping(task, fact);
	return fact->copy && is_new;
}

static void fact__set_build_id(struct fact *fact, const struct build_id *bid)
{
	struct perf_record_mmap2 *map = &fact->event.mmap2;

	fact->bid = *bid;
	if (bid->size && watch.like.build_id) {
		map->header.misc |= PERF_RECORD_MISC_MMAP_BUILD_ID;
		memset(&map->maj, 0, offsetof(typeof(*map), prot) - offsetof(typeof(*map), maj));
		map->build_id_size = bid->size;
		memcpy(map->build_id, bid->data, bid->size);
	}
}

/* Without its build id, a file of the host that is replaced later would get the new names. */
static void fact__read_build_id(struct fact *fact)
{
	struct build_id bid;
	struct stat st;
	int fd;

	fd = container__open("/", fact->event.mmap2.filename, &st);
	if (fd >= 0 && st.st_ino == fact->ino && !container_elf__build_id(fd, &bid))
		fact__set_build_id(fact, &bid);
	close_if_open(fd);
}

/* It has come into the target, with mappings that the reader may or may not be past. */
static void task__enter_target(struct task *task)
{
	bool has_copies = false;
	struct fact *fact;

	list_for_each_entry(fact, &task->threads, own)
		fact->is_wanted = true;
	list_for_each_entry(fact, &task->maps, own) {
		fact->is_wanted = true;
		if (!fact->copy)
			task__keep(task, fact);
		if (!fact->copy && !fact->time && watch.has_history && watch.like.build_id)
			fact__read_build_id(fact);
		has_copies |= !!fact->copy;
	}
	if (!has_copies || watch.overwrites)
		return;

	list_for_each_entry(fact, &task->maps, own) {
		watch__put_note(fact, 0);
		if (fact->time)
			watch__put_note(fact, fact->time);
	}
	list_for_each_entry(fact, &task->maps, own)
		watch__put_fact(fact, 0);
}

static void task__check_target(struct task *task)
{
	bool was_in = task->in_target;

	if (task->target_round == watch.round)
		return;

	/* One that has gone is taken to have stayed where it was. */
	task->target_round = watch.round;
	task->in_target = target__has_process(task) || (was_in && !task__look(task));
	if (task->in_target && !was_in)
		task__enter_target(task);
}

void tasks__check_target(void)
{
	struct int_node *node;

	intlist__for_each_entry(node, tasks) {
		if (!((struct task *)node->priv)->in_target)
			task__check_target(node->priv);
	}
}

static void task__read_threads(struct task *task)
{
	DIR *dir = fdopendir(proc__open(task->pid, "task", O_RDONLY));
	struct dirent *entry;

	while (dir && (entry = readdir(dir))) {
		char path[32], name[16] = {};
		int tid = atoi(entry->d_name), fd;

		scnprintf(path, sizeof(path), "%d/comm", tid);
		fd = watch.has_history ? openat(dirfd(dir), path, O_RDONLY | O_CLOEXEC) : -1;
		if (fd >= 0 && read(fd, name, sizeof(name) - 1) > 0)
			name[strcspn(name, "\n")] = '\0';
		close_if_open(fd);
		if (tid)
			task__name(task, tid, name, /*time=*/0);
	}
	if (dir)
		closedir(dir);
}

static void task__read_maps(struct task *task)
{
	FILE *maps = fdopen(proc__open(task->pid, "maps", O_RDONLY), "r");
	struct perf_record_mmap2 map = {
		.header = { .type = PERF_RECORD_MMAP2 }, .pid = task->pid, .tid = task->pid
	};
	char *line = NULL, rights[5];
	size_t size;

	while (maps && task->nr_maps < MAX_MAPS && getline(&line, &size, maps) > 0) {
		int name = 0;

		line[strcspn(line, "\n")] = '\0';
		if (sscanf(line, "%" PRI_lx64 "-%" PRI_lx64 " %4s %" PRI_lx64 " %x:%x %" PRI_lu64
			   " %n", &map.start, &map.len, rights, &map.pgoff, &map.maj, &map.min,
			   &map.ino, &name) != 7 ||
		    (rights[2] != 'x' && !(watch.like.mmap_data && map.ino)))
			continue;

		map.header.misc = PERF_RECORD_MISC_USER |
				  (rights[2] == 'x' ? 0 : PERF_RECORD_MISC_MMAP_DATA);
		map.len -= map.start;
		map.prot = (rights[0] == 'r' ? PROT_READ : 0) |
			   (rights[1] == 'w' ? PROT_WRITE : 0) |
			   (rights[2] == 'x' ? PROT_EXEC : 0);
		map.flags = rights[3] == 's' ? MAP_SHARED : MAP_PRIVATE;
		scnprintf(map.filename, sizeof(map.filename), "%s", line[name] ? line + name :
										 "//anon");
		task__map(task, &map, /*time=*/0);
	}
	free(line);
	if (maps)
		fclose(maps);
}

/* The task @pid, with what it had mapped before we heard of it. */
static struct task *task__get(pid_t pid)
{
	struct task *task = task__findnew(pid);

	if (!task || task->is_complete)
		return task;

	task->is_complete = true;
	if (!task__look(task))
		return task;

	task__clear(task);
	task->in_target = false;
	task->target_round = 0;
	task__read_threads(task);
	task__read_maps(task);
	task__check_target(task);
	return task;
}

void tasks__adopt(pid_t pid)
{
	task__get(pid);
}

static void on_fork(const struct perf_record_fork *fork, u64 time)
{
	struct task *parent = task__get(fork->ppid), *task = intlist__priv(tasks, fork->pid);
	struct fact *from = parent ? task__thread(parent, fork->ptid) : NULL, *fact;
	const char *name = from ? from->event.comm.comm : "";

	if (fork->pid == fork->tid && task && task != parent)
		task__delete(task);
	task = fork->pid == fork->tid ? task__findnew(fork->pid) : task__get(fork->pid);
	if (!task)
		return;
	if (task == parent || !parent)
		return task__name(task, fork->tid, name, time);

	task->parent = parent->pid;
	task->is_complete = true;
	task->in_target = parent->in_target;
	task->view = view__get(parent->view);
	task__name(task, fork->tid, name, time);
	list_for_each_entry(from, &parent->maps, own) {
		fact = task__map(task, &from->event.mmap2, time);
		if (!fact)
			break;
		fact->event.mmap2.pid = task->pid;
		fact->event.mmap2.tid = task->pid;
		fact->dev = from->dev;
		fact->ino = from->ino;
		fact->bid = from->bid;
		fact->seen = from->seen;
		fact->copy = copy__use(from->copy);
	}
}

static void on_comm(const struct perf_record_comm *comm, u64 time)
{
	bool is_exec = comm->header.misc & PERF_RECORD_MISC_COMM_EXEC;
	struct task *task = is_exec ? task__findnew(comm->pid) : task__get(comm->pid);

	if (!task)
		return;

	if (is_exec) {
		task__clear(task);
		task->is_complete = true;
	}
	task__name(task, comm->tid, comm->comm, time);
}

static void on_exit_of(const struct perf_record_fork *exit)
{
	struct task *task = intlist__priv(tasks, exit->pid);
	struct fact *thread = task ? task__thread(task, exit->tid) : NULL;

	if (thread)
		fact__expire(thread);
	if (task && list_empty(&task->threads))
		task__delete(task);
}

static void on_mmap(const struct perf_record_mmap2 *plain, const struct perf_record_mmap2 *other,
		    u64 time)
{
	struct task *task = task__get(plain->pid);
	struct build_id bid = { .size = 0 };
	struct fact *fact, *next;

	if (!task)
		return;

	task__check_target(task);
	list_for_each_entry_safe(fact, next, &task->maps, own) {
		const struct perf_record_mmap2 *old = &fact->event.mmap2;

		if ((old->start >= plain->start &&
		     old->start + old->len <= plain->start + plain->len) ||
		    (task->nr_maps >= MAX_MAPS && (!fact->ino || task->nr_maps >= 2 * MAX_MAPS))) {
			fact__expire(fact);
			task->nr_maps--;
		}
	}

	fact = task__map(task, plain, time);
	if (!fact)
		return;

	if (other->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
		build_id__init(&bid, other->build_id, other->build_id_size);
	fact__set_build_id(fact, &bid);
	if (task->in_target && task__keep(task, fact) && !watch.overwrites)
		watch__put_note(fact, time);
}

/* Each mapping is told twice: with its inode, and with its build id if it has one. */
static void on_half_of_mmap(const struct perf_record_mmap2 *map, u64 time)
{
	struct int_node *node = intlist__findnew(halves, map->tid);
	struct perf_record_mmap2 *first = node ? node->priv : NULL;

	if (!node)
		return;

	if (!first || first->start != map->start || strcmp(first->filename, map->filename) ||
	    (first->header.misc & map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)) {
		node->priv = memdup(map, map->header.size);
	} else {
		intlist__remove(halves, node);
		if (map->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID)
			on_mmap(first, map, time);
		else
			on_mmap(map, first, time);
	}
	free(first);
}

static void on_cgroup(const struct perf_record_cgroup *cgroup, u64 time)
{
	struct fact *fact, *next;

	list_for_each_entry_safe(fact, next, &cgroups, own) {
		if (time && !strcmp(fact->event.cgroup.path, cgroup->path))
			fact__expire(fact);
	}
	fact = fact__new(&cgroups, cgroup, offsetof(typeof(*cgroup), path), cgroup->path, time);
	if (fact)
		fact->is_wanted = true;
}

void tasks__record(const union perf_event *event, u64 time)
{
	if (event->header.type == PERF_RECORD_MMAP2)
		on_half_of_mmap(&event->mmap2, time);
	else if (event->header.type == PERF_RECORD_FORK)
		on_fork(&event->fork, time);
	else if (event->header.type == PERF_RECORD_COMM)
		on_comm(&event->comm, time);
	else if (event->header.type == PERF_RECORD_EXIT)
		on_exit_of(&event->fork);
	else if (event->header.type == PERF_RECORD_CGROUP)
		on_cgroup(&event->cgroup, time);
}

static int on_old_cgroup(const struct perf_tool *tool __maybe_unused, union perf_event *event,
			 struct perf_sample *sample __maybe_unused,
			 struct machine *machine __maybe_unused)
{
	on_cgroup(&event->cgroup, /*time=*/0);
	return 0;
}

int tasks__init(void)
{
	static struct machine no_machine;
	struct perf_tool tool = { .cgroup_events = watch.like.cgroup && watch.has_history };

	tasks = intlist__new(NULL);
	halves = intlist__new(NULL);
	perf_event__synthesize_cgroups(&tool, on_old_cgroup, &no_machine);
	return tasks && halves ? 0 : -ENOMEM;
}

/* Records have been lost: read each task's mappings again. */
void tasks__lost(void)
{
	struct int_node *node;

	intlist__for_each_entry(node, tasks) {
		((struct task *)node->priv)->is_complete = false;
		task__get(node->i);
	}
}

void tasks__clock_went_back(void)
{
	struct fact *fact;

	list_for_each_entry(fact, &facts, all)
		fact->is_early = true;
}

/* Let go of what has ended without a record, and of namespaces that tasks have left. */
void tasks__collect(void)
{
	struct int_node *node, *next_node;
	char mount[PATH_MAX], path[PATH_MAX];
	struct fact *fact, *next;

	intlist__for_each_entry_safe(node, next_node, tasks) {
		struct task *task = node->priv;

		/* The second time, so that its last records have been read. */
		if (kill(task->pid, 0) && errno == ESRCH && task->was_missed++)
			task__delete(task);
		else if (task->view)
			task__look(task);
	}

	if (list_empty(&cgroups) || cgroupfs_find_mountpoint(mount, sizeof(mount), "perf_event"))
		return;

	list_for_each_entry_safe(fact, next, &cgroups, own) {
		scnprintf(path, sizeof(path), "%s%s", mount, fact->event.cgroup.path);
		if (access(path, F_OK))
			fact__expire(fact);
	}
}

/* Write what has been learnt @since, after copying again what the store has lost. */
void tasks__replay(u64 since)
{
	struct int_node *node;
	struct fact *fact;

	intlist__for_each_entry(node, tasks) {
		struct task *task = node->priv;

		list_for_each_entry(fact, &task->maps, own) {
			if (task->in_target && fact->copy && copy__is_stale(fact->copy))
				task__keep(task, fact);
		}
	}

	/* A time from before the clock was set back would sort after the samples. */
	list_for_each_entry(fact, &facts, all) {
		if (!fact->is_wanted || fact->made < since)
			continue;
		watch__put_note(fact, fact->time);
		if (fact->is_early)
			watch__put_note(fact, 0);
	}
	watch__put_clock();
	list_for_each_entry(fact, &facts, all) {
		if (fact->is_wanted && fact->made >= since)
			watch__put_fact(fact, fact->is_early ? 0 : fact->time);
	}
}

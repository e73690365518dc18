// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the perf map or the jitdump of a process that ran in a container.
 *
 * Both are named after the pid that the JIT sees, which many containers have, and
 * neither says whose it is. A file in a place that containers can share is used
 * only if the recording has no other JIT with that pid.
 */
#include "read.h"

#include <sys/sysmacros.h>

/* Call for each MMAP2 record. */
void process__note_jit(struct process *process, struct containers *containers,
		       const struct perf_record_mmap2 *map)
{
	if (is_jit_memory(map->filename, map->flags))
		containers__look_up(containers, map, &process->map);
	else if (is_jitdump(map->filename))
		containers__look_up(containers, map, &process->dump);
}

/* The copy of its perf map in a form that other readers find. Returns 1, or 0 if there is none. */
int process__map_as_elf(struct process *process, struct build_id *id)
{
	struct store_item item = { .name = "[JIT]", .fd = { -1, -1 }, .ignores_limit = true };
	char path[PATH_MAX];
	int pin = -1;

	if (!process->map_elf.size && process->map.size && store__find(&process->map, path))
		item.fd[0] = container_elf__from_perf_map(path);
	if (!fstat(item.fd[0], item.st))
		pin = store__add(&item, id);
	if (pin >= 0)
		process->map_elf = *id;
	close_if_open(item.fd[0]);
	close_if_open(pin);

	*id = process->map_elf;
	return !!id->size;
}

static struct container_census *get_census(struct containers *containers)
{
	if (!containers->has_census && containers->session)
		containers->census = container_census__take(containers->session);
	containers->has_census = true;
	return containers->census;
}

static bool is_only_jit(struct containers *containers, pid_t pid, pid_t inner_pid,
			bool among_selected)
{
	struct container_census *census = get_census(containers);

	return census ? container_census__is_only_jit(census, pid, inner_pid, among_selected) :
			!containers->session;
}

static int keep_if(int fd, bool wanted)
{
	if (wanted)
		return fd;
	close(fd);
	return -ENOTUNIQ;
}

static int open_perf_map(struct containers *containers, const struct process *process)
{
	pid_t pid = process->pid, inner_pid = process->ids.inner_pid, doors[CONTAINER_DOORS];
	struct stat st, ours;
	char name[32];
	int fd, nr;

	/* One that the user has copied out under the outer pid. */
	scnprintf(name, sizeof(name), PERF_MAP_NAME, pid);
	fd = container__open("/", name, &st);
	if (fd >= 0)
		fd = keep_if(fd, !get_census(containers) ||
			     is_only_jit(containers, pid, pid, /*among_selected=*/false));
	if (fd >= 0)
		return fd;

	scnprintf(name, sizeof(name), PERF_MAP_NAME, inner_pid);
	fd = symbol_conf.symfs[0] ? container__open(symbol_conf.symfs, name, &st) : -ENOENT;
	if (fd >= 0)
		fd = keep_if(fd, is_only_jit(containers, pid, inner_pid, /*among_selected=*/true));
	if (fd >= 0)
		return fd;

	nr = containers__doors(containers, process, &process->ids, doors);
	for (int i = 0; i < nr; i++) {
		int own = container__open_as(doors[i], name, &st);

		if (own >= 0)
			return keep_if(own, stat(name, &ours) || !same_file(&st, &ours) ||
					    is_only_jit(containers, pid, inner_pid,
							/*among_selected=*/false));
	}
	if (nr || fd == -ENOTUNIQ)
		return fd;

	/* The container has gone, and may have shared our /tmp. */
	fd = container__open("/", name, &st);
	if (fd >= 0)
		fd = keep_if(fd, is_only_jit(containers, pid, inner_pid, /*among_selected=*/false));
	return fd;
}

/**
 * containers__find_perf_map - Say where to read a perf map.
 * @dso: The map, which the caller has locked.
 * @path: Set to the file, which is valid until the next call; "" if there is none.
 *
 * Return: false if its process is not known to have run in a container.
 */
bool containers__find_perf_map(struct dso *dso, char *path)
{
	struct dsos *dsos = dso__dsos(dso);
	struct containers *containers =
		dsos ? container_of(dsos, struct machine, dsos)->containers : NULL;
	const struct process *process;
	pid_t pid;

	if (!containers || !perf_pid_map_tid(dso__long_name(dso), &pid))
		return false;

	process = intlist__priv(containers->by_serial, dso__id(dso)->ino);
	if (!process || process->pid != pid)
		process = intlist__priv(containers->by_pid, pid);
	if (!process)
		return false;

	if (process->map.size && store__find(&process->map, path)) {
		/* perf record has kept it. */
	} else if (!process->ids.inner_pid) {
		return false;
	} else if (process->ids.inner_pid == pid) {
		if (!dso__nsinfo(dso) || nsinfo__nstgid(dso__nsinfo(dso)) == pid)
			return false;
		/* Its pid has since gone to a process in a container. */
		scnprintf(path, PATH_MAX, PERF_MAP_NAME, pid);
	} else {
		close_if_open(containers->map_fd);
		containers->map_fd = open_perf_map(containers, process);
		if (containers->map_fd == -ENOTUNIQ)
			pr_warning_once("A perf map may be that of another container, and is not used. See jit-interface.txt.\n");
		path[0] = '\0';
		if (containers->map_fd >= 0)
			scnprintf(path, PATH_MAX, "/proc/self/fd/%d", containers->map_fd);
	}

	dso__set_nsinfo(dso, NULL);
	return true;
}

/* Copy it out: perf inject writes beside it, and the result has to outlive the container. */
static bool copy_live_jitdump(struct containers *containers, const struct process *process,
			      const struct container_ids *ids, char *path)
{
	const struct perf_record_mmap2 *mmap = &containers->event->mmap2;
	pid_t doors[CONTAINER_DOORS];
	int nr = containers__doors(containers, process, ids, doors);
	struct store_item item = { mmap->filename, { -1, -1 }, .is_jit = true, .may_grow = true };
	struct build_id id;
	int pin = -1;

	store__new_id(&id, /*bucket=*/0);
	for (int i = 0; i < nr && pin < 0; i++) {
		item.fd[0] = container__open_as(doors[i], mmap->filename, item.st);
		if (item.fd[0] >= 0 && item.st[0].st_ino == mmap->ino && !store__configure())
			pin = store__add(&item, &id);
		close_if_open(item.fd[0]);
	}
	close_if_open(pin);
	return pin >= 0 && store__find(&id, path);
}

static bool is_ours_to_use(struct containers *containers, const struct container_ids *ids)
{
	const struct perf_record_mmap2 *mmap = &containers->event->mmap2;
	struct stat st;

	if (stat(mmap->filename, &st) || !S_ISREG(st.st_mode))
		return false;

	return (!ids->inner_pid && st.st_ino == mmap->ino &&
		st.st_dev == makedev(mmap->maj, mmap->min)) ||
	       (ids->inner_pid &&
		is_only_jit(containers, mmap->pid, ids->inner_pid, /*among_selected=*/false));
}

/**
 * containers__find_jitdump - Say where to read the jitdump that is being mapped.
 * @machine: The machine whose MMAP2 record is being delivered.
 * @path: Set to the file.
 * @nsip: Replaced by the namespaces in which to open it.
 *
 * Return: 1 if it has been found, -ENOENT if not, and 0 unless this is the jitdump
 * of a process that is known to have run in a container.
 */
int containers__find_jitdump(struct machine *machine, char *path, struct nsinfo **nsip)
{
	struct containers *containers = machine->containers;
	const struct perf_record_mmap2 *mmap;
	const struct container_ids *ids;
	const struct process *process;
	struct build_id id;
	struct nsinfo *nsi;

	if (!containers || containers->event->header.type != PERF_RECORD_MMAP2 ||
	    !is_jitdump(containers->event->mmap2.filename))
		return 0;

	mmap = &containers->event->mmap2;
	if (containers__look_up(containers, mmap, &id) <= 0 || !store__find(&id, path)) {
		ids = !get_census(containers) ? NULL :
		      container_census__ids(containers->census, mmap->pid);
		process = intlist__priv(containers->by_pid, mmap->pid);
		if (!ids || !process || !containers__is_inside(mmap->pid, ids))
			return 0;

		if (!copy_live_jitdump(containers, process, ids, path)) {
			if (!is_ours_to_use(containers, ids)) {
				pr_warning("%s of process %d has gone with its container.\n",
					   mmap->filename, mmap->pid);
				return -ENOENT;
			}
			scnprintf(path, PATH_MAX, "%s", mmap->filename);
		}
	}

	nsi = nsinfo__new(mmap->pid);
	if (!nsi)
		return -ENOENT;
	nsinfo__clear_need_setns(nsi);
	nsinfo__set_in_pidns(nsi);
	nsinfo__put(*nsip);
	*nsip = nsi;
	return 1;
}

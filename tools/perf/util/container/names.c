// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the programs of a process that ran in a container, in recordings with
 * PERF_SAMPLE_TGID or PERF_SAMPLE_TASK_ID.
 *
 * A mapping with a note gets a foreign dso. That has the name which the file had in its
 * container, but is not among the machine's dsos, and never reads a file of the host.
 * Its symbols come from the copy or, without one, from the container if that still runs.
 */
#include "read.h"

#include "util/dsos.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/sample-fields.h"
#include "util/thread.h"

struct foreign {
	struct dso *dso;
	/* 0 if there is a copy. Otherwise, whether its symbols were asked for in vain. */
	enum no_copy no_copy;
	bool is_missed;
};

/* From a dso of any session to its struct foreign. */
static struct intlist *foreign_dsos;

static struct foreign *foreign_of(struct dso *dso)
{
	return foreign_dsos ? intlist__priv(foreign_dsos, (unsigned long)dso) : NULL;
}

static struct containers *containers__new(struct perf_session *session)
{
	struct containers *containers = malloc(sizeof(*containers));

	if (!containers)
		return NULL;

	*containers = (struct containers){
		.session = session, .map_fd = -1,
		.by_pid = intlist__new(NULL), .by_serial = intlist__new(NULL),
		.notes = intlist__new(NULL), .dsos = intlist__new(NULL),
		.on_host = intlist__new(NULL), .entered = intlist__new(NULL),
	};
	foreign_dsos = foreign_dsos ?: intlist__new(NULL);
	if (containers->by_pid && containers->by_serial && containers->notes && containers->dsos &&
	    containers->on_host && containers->entered && foreign_dsos)
		return containers;

	containers__delete(containers);
	return NULL;
}

void containers__delete(struct containers *containers)
{
	struct int_node *node;

	if (!containers)
		return;

	if (containers->dsos) {
		intlist__for_each_entry(node, containers->dsos) {
			struct dso *dso = ((struct foreign *)node->priv)->dso;

			intlist__remove(foreign_dsos, intlist__find(foreign_dsos,
								    (unsigned long)dso));
			dso__put(dso);
		}
	}
	intlist__free(containers->dsos);
	intlist__free(containers->by_serial);
	intlist__delete(containers->by_pid);
	intlist__delete(containers->on_host);
	intlist__delete(containers->entered);
	notes__delete(containers->notes);
	format2__delete(containers->format2);
	live_containers__delete(containers->live);
	container_census__delete(containers->census);
	close_if_open(containers->map_fd);
	free(containers);
}

static struct containers *containers_of(struct perf_session *session)
{
	struct machine *host = &session->machines.host;

	if (!host->containers &&
	    (__evlist__combined_sample_type(session->evlist) & PERF_SAMPLE_OWN_IDS))
		host->containers = containers__new(session);
	return host->containers;
}

/* Call in the order of the file, for each record of which containers__is_note() holds. */
int containers__read_note(struct perf_session *session, const union perf_event *event)
{
	struct containers *containers = containers_of(session);

	return containers ? notes__add(containers->notes, event, session->header.needs_swap) : 0;
}

static struct process *new_process(struct containers *containers, pid_t pid)
{
	u64 serial = intlist__nr_entries(containers->by_serial) + 1;
	struct int_node *by_serial = intlist__findnew(containers->by_serial, serial);
	struct int_node *by_pid = intlist__findnew(containers->by_pid, pid);
	struct process *process = by_serial && by_pid ? zalloc(sizeof(*process)) : NULL;

	if (process) {
		process->pid = pid;
		process->serial = serial;
		by_serial->priv = process;
		by_pid->priv = process;
	}
	return process;
}

static struct process *findnew_process(struct containers *containers, pid_t pid)
{
	return intlist__priv(containers->by_pid, pid) ?: new_process(containers, pid);
}

/* Call before a session's tool gets a record. */
void containers__note_event(struct perf_session *session, struct machine *machine,
			    const union perf_event *event, const struct perf_sample *sample)
{
	const struct perf_record_fork *task = &event->fork;
	struct containers *containers;
	struct process *process;

	if (event->header.type == PERF_RECORD_SAMPLE || !machine || !machine__is_host(machine))
		return;

	containers = containers_of(session);
	if (!containers)
		return;

	containers->event = event;
	containers->time = sample->time == -1ULL ? 0 : sample->time;

	if (event->header.type == PERF_RECORD_MMAP2) {
		findnew_process(containers, event->mmap2.pid);
	} else if (event->header.type == PERF_RECORD_FORK && task->pid == task->tid) {
		findnew_process(containers, task->ppid);
		process = new_process(containers, task->pid);
		if (process) {
			process->parent = task->ppid;
			process->birth = containers->time;
		}
	} else if (event->header.type == PERF_RECORD_EXIT && task->pid == task->tid) {
		process = intlist__priv(containers->by_pid, task->pid);
		if (process)
			process->exited = true;
	}
}

/* Whether the file at @path is the one that the recording knows as @dso. */
static bool is_file_of(struct dso *dso, const char *path)
{
	struct build_id bid = { .size = 0 };
	struct stat st;

	if (stat(path, &st) || !S_ISREG(st.st_mode))
		return false;

	if (dso__has_build_id(dso))
		return filename__read_build_id(path, &bid) > 0 && dso__build_id_equal(dso, &bid);

	return !dso__id(dso)->ino || dso__id(dso)->ino == st.st_ino;
}

static bool is_on_host(struct containers *containers, struct dso *dso)
{
	struct int_node *node = intlist__find(containers->on_host, (unsigned long)dso);

	if (!node) {
		node = intlist__findnew(containers->on_host, (unsigned long)dso);
		if (node && is_file_of(dso, dso__long_name(dso)))
			node->priv = dso;
	}
	return node && node->priv;
}

/* The namespaces of @pid, if perf can enter them and finds the file of @dso there. */
static struct nsinfo *enter_for(struct dso *dso, pid_t pid)
{
	struct stat st, entered;
	int fd = container__open_as(pid, dso__long_name(dso), &st);
	struct nsinfo *nsi = NULL;
	char link[32];

	if (fd < 0)
		return NULL;

	scnprintf(link, sizeof(link), "/proc/self/fd/%d", fd);
	if (is_file_of(dso, link))
		nsi = nsinfo__new(pid);
	if (nsi && (nsinfo__stat(dso__long_name(dso), &entered, nsi) || !same_file(&st, &entered)))
		nsinfo__zput(nsi);
	close(fd);
	return nsi;
}

static void dso__use_namespaces(struct dso *dso, struct nsinfo *nsi)
{
	mutex_lock(dso__lock(dso));
	dso__set_nsinfo(dso, nsi);
	mutex_unlock(dso__lock(dso));
}

struct placing {
	struct containers *containers;
	struct process *process;
};

static bool is_program(struct dso *dso)
{
	return dso__long_name(dso)[0] == '/' && !is_perf_pid_map_name(dso__long_name(dso)) &&
	       !dso__kernel(dso);
}

/* Settle in which mount namespace the file of a map is opened. */
static int place_map(struct map *map, void *arg)
{
	struct containers *containers = ((struct placing *)arg)->containers;
	struct process *process = ((struct placing *)arg)->process;
	bool is_inside = containers__is_inside(process->pid, &process->ids);
	struct dso *dso = map__dso(map);
	struct foreign *foreign = foreign_of(dso);
	struct nsinfo *nsi = dso__nsinfo(dso);
	pid_t doors[CONTAINER_DOORS] = { process->pid };
	int nr = 1;

	if (!is_program(dso) || dso__loaded(dso) ||
	    intlist__has_entry(containers->entered, (unsigned long)dso))
		return 0;
	/* There is a copy, or what is in the container is known not to be that file. */
	if (foreign && foreign->no_copy != NO_COPY_OFF && foreign->no_copy < NO_COPY_TOO_LARGE)
		return 0;

	if (!foreign && !is_inside) {
		/* Its pid has since gone to a process in a container. */
		if (nsi && nsinfo__pid(nsi) == process->pid && nsinfo__nstgid(nsi) != process->pid)
			dso__use_namespaces(dso, NULL);
		return 0;
	}
	if (!foreign && is_on_host(containers, dso))
		return 0;

	if (is_inside)
		nr = containers__doors(containers, process, &process->ids, doors);
	nsi = NULL;
	for (int i = 0; i < nr && !nsi; i++)
		nsi = enter_for(dso, doors[i]);
	dso__use_namespaces(dso, nsi);

	if (nsi)
		intlist__add(containers->entered, (unsigned long)dso);
	else if (!foreign && !dso__has_build_id(dso) && !symbol_conf.symfs[0])
		dso__set_loaded(dso);	/* Nothing would keep another file from being used. */
	return 0;
}

/* Call before resolving any address of @sample. */
void containers__note_sample(struct machine *machine, struct thread *thread,
			     const struct perf_sample *sample)
{
	struct placing placing;

	if ((!sample->pid_ns && !sample->pid_ns_id) || !machine__is_host(machine))
		return;

	machine->containers = machine->containers ?: containers__new(/*session=*/NULL);
	placing.containers = machine->containers;
	placing.process = placing.containers ? findnew_process(placing.containers, sample->pid) :
					       NULL;
	if (!placing.process || placing.process->has_ids)
		return;

	placing.process->has_ids = true;
	placing.process->ids = (struct container_ids){
		sample->ns_tgid, sample->pid_ns, sample->pid_ns_id, sample->time
	};
	maps__for_each_map(thread__maps(thread), place_map, &placing);
}

static struct dso *new_kept_dso(const char *name, const struct build_id *id, char *path)
{
	struct dso *dso = dso__new(name);

	if (!dso)
		return NULL;

	dso__set_build_id(dso, id);
	dso__set_binary_type(dso, DSO_BINARY_TYPE__BUILD_ID_CACHE);
	/* Source lines would otherwise be looked up under its name. */
	if (!dso__build_id_filename(dso, path, PATH_MAX, /*is_debug=*/true) || access(path, R_OK))
		dso__build_id_filename(dso, path, PATH_MAX, /*is_debug=*/false);
	mutex_lock(dso__lock(dso));
	dso__set_symsrc_filename(dso, strdup(path));
	mutex_unlock(dso__lock(dso));
	return dso;
}

/* For a mapping with a note: @found and @id are what containers__look_up() gave. */
static struct dso *foreign_dso(struct containers *containers, const struct perf_record_mmap2 *map,
			       const struct dso_id *recorded, int found, const struct build_id *id)
{
	u64 key = container_hash(mapping__key(map), found > 0 ? id->data : (void *)&map->pid,
				 found > 0 ? BUILD_ID_SIZE : sizeof(map->pid));
	struct foreign *foreign = intlist__priv(containers->dsos, key);
	struct int_node *by_key, *by_dso;
	char path[PATH_MAX];

	if (foreign)
		return foreign->dso;

	foreign = zalloc(sizeof(*foreign));
	if (!foreign)
		return NULL;

	foreign->no_copy = found < 0 ? -found : store__find(id, path) ? 0 : NO_COPY_DROPPED;
	foreign->dso = foreign->no_copy ? dso__new_id(map->filename, recorded) :
					  new_kept_dso(map->filename, id, path);
	by_dso = foreign->dso ? intlist__findnew(foreign_dsos, (unsigned long)foreign->dso) : NULL;
	by_key = by_dso ? intlist__findnew(containers->dsos, key) : NULL;
	if (!by_key) {
		dso__put(foreign->dso);
		free(foreign);
		return NULL;
	}
	dso__set_short_name(foreign->dso, strrchr(dso__long_name(foreign->dso), '/') + 1, false);
	by_key->priv = foreign;
	by_dso->priv = foreign;
	return foreign->dso;
}

/* map__new(), for an MMAP2 record. */
struct map *containers__new_map(struct machine *machine, struct thread *thread,
				union perf_event *event, struct dso_id *id)
{
	struct perf_record_mmap2 *mmap = &event->mmap2;
	struct containers *containers = machine->containers;
	struct placing placing = { containers, findnew_process(containers, mmap->pid) };
	bool is_jit = is_jit_memory(mmap->filename, mmap->flags);
	char nowhere[] = "[container]";
	struct dso *dso = NULL;
	struct int_node *entered;
	struct build_id copy;
	struct map *map;
	int found = 0;

	if (!placing.process)
		return NULL;

	placing.process->has_marked_maps = false;
	process__note_jit(placing.process, containers, mmap);
	if (is_jit && (mmap->prot & PROT_EXEC))
		*id = (struct dso_id){ .ino = placing.process->serial, .mmap2_valid = true };
	else if (!is_jit && !is_jitdump(mmap->filename) && !symbol_conf.symfs[0])
		found = containers__look_up(containers, mmap, &copy);

	if (found) {
		dso = foreign_dso(containers, mmap, id, found, &copy);
		if (!dso)
			return NULL;
		*id = (struct dso_id){};
	}

	map = map__new(machine, mmap->start, mmap->len, mmap->pgoff, id, mmap->prot, mmap->flags,
		       dso ? nowhere : mmap->filename, thread);
	if (!map)
		return NULL;

	if (dso) {
		dso__put(map__dso(map));
		map__set_dso(map, dso__get(dso));
	} else {
		/* map__new() has given the dso the namespaces of whoever has the pid now. */
		dso = map__dso(map);
		entered = intlist__find(containers->entered, (unsigned long)dso);
		if (entered)
			intlist__remove(containers->entered, entered);
		if (is_program(dso) && is_on_host(containers, dso))
			dso__use_namespaces(dso, NULL);
	}
	if (placing.process->has_ids)
		place_map(map, &placing);
	return map;
}

/**
 * containers__find_copy - Say where a reader that knows no notes finds a mapping's symbols.
 * @machine: The machine whose MMAP2 record is being delivered.
 * @event: That record.
 * @id: Set to the build id of an ELF file in the build-id cache, or of none.
 *
 * Return: 1 if @id is set, and 0 if the record can stay as it is.
 */
int containers__find_copy(struct machine *machine, const union perf_event *event,
			  struct build_id *id)
{
	const struct perf_record_mmap2 *mmap = &event->mmap2;
	struct containers *containers = machine->containers;
	struct process *process = containers ? findnew_process(containers, mmap->pid) : NULL;
	struct dso_id recorded = {};
	struct foreign *foreign;
	int found;

	if (!process || is_jitdump(mmap->filename))
		return 0;

	process__note_jit(process, containers, mmap);
	if (is_jit_memory(mmap->filename, mmap->flags))
		return mmap->prot & PROT_EXEC ? process__map_as_elf(process, id) : 0;

	found = containers__look_up(containers, mmap, id);
	foreign = found ? foreign_of(foreign_dso(containers, mmap, &recorded, found, id)) : NULL;
	if (foreign && foreign->no_copy) {
		foreign->is_missed = true;
		memset(id->data, 0xff, BUILD_ID_SIZE);
		id->size = BUILD_ID_SIZE;
	}
	return !!found;
}

bool containers__is_foreign(struct dso *dso)
{
	return foreign_of(dso);
}

/* Whether the symbols of @dso, which is locked, may come from the cache or from elsewhere. */
bool containers__may_read(struct dso *dso, bool from_cache) NO_THREAD_SAFETY_ANALYSIS
{
	struct foreign *foreign = foreign_of(dso);

	if (!foreign || !foreign->no_copy)
		return !foreign || from_cache;
	if (dso__nsinfo(dso))
		return !from_cache;

	if (!foreign->is_missed) {
		foreign->is_missed = true;
		dso__set_symsrc_filename(dso, strdup("/dev/null"));
		dso__data(dso)->status = DSO_DATA_STATUS_ERROR;
	}
	return false;
}

/* A container's file must not go into the cache under the build id that it claims. */
bool containers__may_cache(struct machine *machine, struct dso *dso)
{
	return !machine->containers || !is_program(dso) || is_on_host(machine->containers, dso);
}

static int mark_hit(struct map *map, void *unused __maybe_unused)
{
	if (foreign_of(map__dso(map)))
		dso__set_hit(map__dso(map));
	return 0;
}

/* Mark the copies that @sample can need besides those of its ip and its call chain. */
void containers__mark_hits(struct machine *machine, struct thread *thread,
			   const struct perf_sample *sample)
{
	struct containers *all = machine->containers;
	struct process *process = all ? intlist__priv(all->by_pid, sample->pid) : NULL;

	if (!process)
		return;

	process->is_sampled = true;
	if (!process->has_marked_maps && (sample->user_stack.size || sample->branch_stack)) {
		process->has_marked_maps = true;
		maps__for_each_map(thread__maps(thread), mark_hit, NULL);
	}
}

static void fprintf_copy(FILE *fp, const struct build_id *id, const char *name)
{
	char path[PATH_MAX], hex[SBUILD_ID_SIZE];

	if (!id->size || !store__find(id, path))
		return;

	build_id__snprintf(id, hex, sizeof(hex));
	/* perf archive reads this line by line. */
	fprintf(fp, "%s %.*s\n", hex, (int)strcspn(name, "\n"), name);
}

/* For perf buildid-list: the copies, by their ids in the build-id cache. */
void containers__fprintf_build_ids(struct machine *machine, FILE *fp, bool with_hits)
{
	struct int_node *node;

	if (!machine->containers)
		return;

	intlist__for_each_entry(node, machine->containers->dsos) {
		struct foreign *foreign = node->priv;

		if (!foreign->no_copy && (!with_hits || dso__hit(foreign->dso)))
			fprintf_copy(fp, dso__bid(foreign->dso), dso__long_name(foreign->dso));
	}
	intlist__for_each_entry(node, machine->containers->by_serial) {
		struct process *process = node->priv;

		if (process && (!with_hits || process->is_sampled)) {
			fprintf_copy(fp, &process->map, "[perf map]");
			fprintf_copy(fp, &process->dump, "[jitdump]");
		}
	}
}

/* Say how many files left samples without a name, and why. */
void containers__warn(struct containers *containers)
{
	int count[NO_COPY_MAX] = {};
	struct int_node *node;

	if (!containers)
		return;

	intlist__for_each_entry(node, containers->dsos) {
		struct foreign *foreign = node->priv;

		count[foreign->no_copy] += foreign->is_missed;
	}
	no_copy__warn("have no symbols", count);
}

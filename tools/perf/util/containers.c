// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the programs of a process that ran in a container, in recordings with
 * PERF_SAMPLE_TGID or PERF_SAMPLE_TASK_ID.
 *
 * A copy that perf record has kept comes first. Without one, the container may
 * still be there. But its pids and its namespace's inode number may by now be
 * another's, so nothing live is used unless it is shown to be the same.
 */
#include "containers-internal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <linux/time64.h>
#include <linux/zalloc.h>

#include "build-id.h"
#include "container-fs.h"
#include "container-store.h"
#include "data.h"
#include "dso.h"
#include "dsos.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "intlist.h"
#include "machine.h"
#include "map.h"
#include "maps.h"
#include "namespaces.h"
#include "sample-date.h"
#include "sample-fields.h"
#include "session.h"
#include "symbol.h"
#include "thread.h"

static struct containers *containers__new(struct perf_session *session)
{
	struct containers *containers = zalloc(sizeof(*containers));
	u64 token = session ? evlist__first(session->evlist)->core.attr.sig_data : 0;

	if (!containers)
		return NULL;

	containers->session = session;
	containers->store = token ? container_store__new(token) : NULL;
	containers->own_pid_ns_id = proc__pid_ns_id(getpid(), /*first=*/1);
	containers->map_fd = -1;
	containers->by_pid = intlist__new(NULL);
	containers->by_serial = intlist__new(NULL);
	containers->placed = intlist__new(NULL);
	if (containers->by_pid && containers->by_serial && containers->placed)
		return containers;

	containers__delete(containers);
	return NULL;
}

void containers__delete(struct containers *containers)
{
	struct int_node *node;

	if (!containers)
		return;

	if (containers->by_serial) {
		intlist__for_each_entry(node, containers->by_serial)
			free(node->priv);
	}
	intlist__delete(containers->by_serial);
	intlist__delete(containers->by_pid);
	intlist__delete(containers->placed);
	container_store__delete(containers->store);
	live_containers__delete(containers->live);
	container_census__delete(containers->census);
	if (containers->map_fd >= 0)
		close(containers->map_fd);
	free(containers);
}

struct process *containers__process(struct intlist *list, u64 key)
{
	struct int_node *node = intlist__find(list, key);

	return node ? node->priv : NULL;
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
	return containers__process(containers->by_pid, pid) ?: new_process(containers, pid);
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

	if (!machine->containers &&
	    (__evlist__combined_sample_type(session->evlist) & PERF_SAMPLE_OWN_IDS))
		machine->containers = containers__new(session);
	containers = machine->containers;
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
		process = containers__process(containers->by_pid, task->pid);
		if (process)
			process->exited = true;
	}
}

/* Whether a process ran in another pid namespace than perf. */
bool containers__is_inside(const struct containers *containers, pid_t pid,
			   const struct container_ids *ids)
{
	return ids->inner_pid ? ids->inner_pid != pid : ids->pid_ns_id != containers->own_pid_ns_id;
}

/* The CLOCK_BOOTTIME of a sample, if nothing has jumped since; < 0 if it is not of this boot. */
static s64 boottime_of(struct perf_session *session, u64 time)
{
	const struct perf_event_attr *attr = &evlist__first(session->evlist)->core.attr;
	clockid_t clock = attr->use_clockid ? attr->clockid : CLOCK_MONOTONIC;
	s64 up = clock__now(CLOCK_BOOTTIME);
	struct stat st;

	if (!fstat(perf_data__fd(session->data), &st) && S_ISREG(st.st_mode) &&
	    (st.st_mtime + 1) * (s64)NSEC_PER_SEC < (s64)clock__now(CLOCK_REALTIME) - up)
		return -1;

	return time + up - clock__now(clock);
}

/* The default clock drifts against the others. */
static s64 with_drift(s64 time, int sign)
{
	return time + sign * (time / 1000 + (s64)NSEC_PER_SEC);
}

/* Whether @pid was in the recording at the time @when, and is in @ns now. */
static bool has_stayed(struct containers *containers, pid_t pid, const struct live_ns *ns, s64 when)
{
	struct process *process = containers__process(containers->by_pid, pid);

	return process && !process->exited && proc__ns_inode(pid, "pid") == ns->inode &&
	       proc__start_time(pid) <= (u64)with_drift(when, 1);
}

/* Returns the number of live processes through which the files of @process may be reached. */
int containers__doors(struct containers *containers, const struct process *process,
		      const struct container_ids *ids, pid_t doors[CONTAINER_DOORS])
{
	s64 asleep = clock__now(CLOCK_BOOTTIME) - clock__now(CLOCK_MONOTONIC), when;
	const struct live_ns *ns;
	int nr = 0;

	if (!containers->session) {
		doors[0] = process->pid;
		return 1;
	}

	when = boottime_of(containers->session, ids->time);
	containers->live = containers->live ?: live_containers__scan();
	ns = containers->live ? live_containers__find(containers->live, ids->pid_ns,
						      ids->pid_ns_id) : NULL;
	if (!ns || when < 0 || ns->start > (u64)with_drift(when, 1))
		return 0;

	if (has_stayed(containers, process->pid, ns, when))
		doors[nr++] = process->pid;
	if (has_stayed(containers, process->parent, ns, when))
		doors[nr++] = process->parent;

	/* Two namespaces never have one inode number at the same time. */
	if (!nr && !ids->pid_ns_id && !has_stayed(containers, ns->first, ns, when) &&
	    (s64)ns->start > with_drift(when, -1) - asleep)
		return 0;

	for (int i = 0; i < ns->nr_views; i++)
		doors[nr++] = ns->views[i].pid;
	return nr;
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

/* Settle in which mount namespace the file of a map is opened. */
static int place_map(struct map *map, void *arg)
{
	struct containers *containers = ((struct placing *)arg)->containers;
	struct process *process = ((struct placing *)arg)->process;
	struct dso *dso = map__dso(map);
	const char *name = dso__long_name(dso);
	struct nsinfo *nsi = dso__nsinfo(dso);
	pid_t doors[CONTAINER_DOORS];
	bool found;
	int nr;

	if (name[0] != '/' || is_perf_pid_map_name(name) || dso__loaded(dso))
		return 0;

	/* Its pid has since gone to a process in a container. */
	if (!containers__is_inside(containers, process->pid, &process->ids)) {
		if (nsi && nsinfo__pid(nsi) == process->pid && nsinfo__nstgid(nsi) != process->pid)
			dso__use_namespaces(dso, NULL);
		return 0;
	}

	if (intlist__has_entry(containers->placed, (unsigned long)dso))
		return 0;

	nsi = NULL;
	found = is_file_of(dso, name);
	nr = found ? 0 : containers__doors(containers, process, &process->ids, doors);
	for (int i = 0; i < nr && !nsi; i++)
		nsi = enter_for(dso, doors[i]);
	dso__use_namespaces(dso, nsi);

	if (found || nsi)
		intlist__add(containers->placed, (unsigned long)dso);
	else if (!dso__has_build_id(dso) && !symbol_conf.symfs[0])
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

/* Add a dso that shows as @name, and is read from @path. */
static void add_kept_dso(struct machine *machine, const char *name, const char *path)
{
	struct dso *dso = dsos__find(&machine->dsos, path, /*cmp_short=*/false);
	char *long_name = dso ? NULL : strdup(path);

	dso = dso ?: dso__new(name);
	if (dso && long_name) {
		dso__set_long_name(dso, long_name, /*name_allocated=*/true);
		dsos__add(&machine->dsos, dso);
	} else {
		free(long_name);
	}
	dso__put(dso);
}

/* map__new(), for an MMAP2 record. */
struct map *containers__new_map(struct machine *machine, struct thread *thread,
				union perf_event *event, struct dso_id *id)
{
	struct perf_record_mmap2 *mmap = &event->mmap2;
	struct containers *containers = machine->containers;
	struct placing placing = { containers, findnew_process(containers, mmap->pid) };
	struct container_use use = { mmap->pid, containers->time, mmap->start, mmap->filename };
	bool is_code = mmap->prot & PROT_EXEC, is_kept = false;
	struct int_node *placed;
	char path[PATH_MAX];
	struct dso *dso;
	struct map *map;

	if (!placing.process)
		return NULL;

	if (is_code && is_jit_memory(mmap->filename, mmap->flags)) {
		*id = (struct dso_id){ .ino = placing.process->serial, .mmap2_valid = true };
	} else if (is_code && containers->store && !symbol_conf.symfs[0] &&
		   container_store__find(containers->store, &use, path)) {
		/* perf record would go on to put it in the build-id cache, for all to read. */
		if (perf_data__is_write(containers->session->data))
			return NULL;
		add_kept_dso(machine, mmap->filename, path);
		*id = (struct dso_id){};
		is_kept = true;
	}

	map = map__new(machine, mmap->start, mmap->len, mmap->pgoff, id, mmap->prot, mmap->flags,
		       is_kept ? path : mmap->filename, thread);
	if (!map)
		return NULL;

	/* map__new() has given the dso the namespaces of whoever has the pid now. */
	dso = map__dso(map);
	placed = intlist__find(containers->placed, (unsigned long)dso);
	if (placed)
		intlist__remove(containers->placed, placed);
	if (is_kept) {
		dso__use_namespaces(dso, NULL);
		intlist__add(containers->placed, (unsigned long)dso);
	} else if (placing.process->has_ids) {
		place_map(map, &placing);
	}
	return map;
}

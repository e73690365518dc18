// SPDX-License-Identifier: GPL-2.0
/*
 * Telling the kernel where the recorded processes keep their thread contexts.
 *
 * Until that is done their samples have no tag, so a thread of its own hears at once of what
 * they map. It then looks a few times, at growing intervals, since the dynamic linker is not
 * done yet. A process that has a context is looked at for as long as it lives, for new names.
 */
#include "otel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <linux/list.h>
#include <linux/string.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/threadmap.h>

#include "perf-sys.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/intlist.h"
#include "util/labels.h"
#include "util/mutex.h"
#include "util/namespaces.h"
#include "util/side-ring.h"
#include "util/time-utils.h"

#ifndef PR_SET_PERF_TAG
#define PR_SET_PERF_TAG	0x50544147
#endif

#ifndef __NR_pidfd_open
#define __NR_pidfd_open	434
#endif

#define RING_PAGES	64
#define FIRST_DELAY	NSEC_PER_MSEC
#define LAST_DELAY	(2 * NSEC_PER_SEC)
/* To see whether known names have changed is one small read. */
#define NAMES_DELAY	(50 * NSEC_PER_MSEC)
/* A file or a snapshot can have samples of processes that have gone. So many are kept in mind. */
#define MAX_GONE	1024
/* A process can keep a read of its memory waiting for ever. */
#define START_SECONDS	5

struct note {
	struct list_head node;
	bool is_written;
	union perf_event *event;
};

struct process {
	pid_t pid;
	/* The time of its fork or exec, or 0 if that was before the recording. */
	u64 since;
	/* When to look next, by rdclock(), and the interval before that. */
	u64 due, delay;
	enum otel_place place;
	/* Of its process context. */
	u64 header, published;
	struct note *note;
};

/* Set before the thread starts, and then its own. */
static struct perf_mmap *rings;
static struct pollfd *fds;
static int nr_rings, nr_first;
static pid_t *first;
static struct intlist *processes;
static sem_t has_looked;

static bool is_running;

static struct {
	/* Guards all of this. */
	struct mutex lock;
	/* The notes of living processes, and those that no longer change. */
	struct list_head notes, gone;
	int nr_gone;
	bool has_news, is_stopped;
	unsigned int nr_refused;
} shared;

static void warn(struct process *process, const char *what)
{
	struct nsinfo *nsi = nsinfo__new(process->pid);

	mutex_lock(&shared.lock);
	if (nsi && !shared.is_stopped)
		pr_warning("Process %d %s\n", process->pid, what);
	mutex_unlock(&shared.lock);
	nsinfo__put(nsi);
}

static void set_note(struct process *process, union perf_event *event)
{
	struct note *note = process->note ?: zalloc(sizeof(*note));

	if (!event || !note) {
		free(event);
		return;
	}

	mutex_lock(&shared.lock);
	if (!process->note)
		list_add_tail(&note->node, &shared.notes);
	free(note->event);
	note->event = event;
	note->is_written = false;
	shared.has_news = true;
	mutex_unlock(&shared.lock);
	process->note = note;
}

static void retire_note(struct process *process)
{
	struct note *oldest;

	if (!process->note)
		return;

	mutex_lock(&shared.lock);
	list_move_tail(&process->note->node, &shared.gone);
	for (shared.nr_gone++; shared.nr_gone > MAX_GONE; shared.nr_gone--) {
		oldest = list_first_entry(&shared.gone, struct note, node);
		if (!oldest->is_written)
			break;
		list_del(&oldest->node);
		free(oldest->event);
		free(oldest);
	}
	mutex_unlock(&shared.lock);
	process->note = NULL;
}

static struct process *find(pid_t pid)
{
	struct int_node *node = intlist__find(processes, pid);

	return node ? node->priv : NULL;
}

/* Have a look at @pid now, and more soon. */
static struct process *suspect(pid_t pid)
{
	struct int_node *node = pid > 0 ? intlist__findnew(processes, pid) : NULL;
	struct process *process;

	if (!node)
		return NULL;

	process = node->priv ?: zalloc(sizeof(*process));
	node->priv = process;
	if (process) {
		process->pid = pid;
		process->due = 0;
		process->delay = FIRST_DELAY;
	}
	return process;
}

/* @pid has a new address space: a copy of @parent's, or an empty one. */
static void begin(pid_t pid, u64 time, struct process *parent)
{
	struct process *process = find(pid);
	bool inherits = parent && parent->place == OTEL_FIXED && parent->note;
	bool had_note = process && process->note;

	/* The rings of two CPUs are read in any order. */
	if (process && process->since > time)
		return;

	process = suspect(pid);
	if (!process)
		return;

	retire_note(process);
	*process = (struct process){ pid, time, .delay = FIRST_DELAY };
	if (inherits) {
		process->place = OTEL_FIXED;
		set_note(process, tag_notes__copy(parent->note->event, pid, time));
	} else if (had_note) {
		set_note(process, tag_notes__new(pid, time, NULL));
	}
}

static int set_source(pid_t pid, const struct perf_tag_source *source)
{
	int pidfd = syscall(__NR_pidfd_open, pid, 0), err;

	if (pidfd < 0)
		return -errno;

	err = prctl(PR_SET_PERF_TAG, source, sizeof(*source), pidfd, 0) ? -errno : 0;
	close(pidfd);
	return err;
}

static void read_names(struct process *process, const struct otel_process *files)
{
	static struct otel_names names;
	int err;

	process->header = process->header ?: otel_context__find(files);
	err = otel_context__read(files, process->header, &process->published, &names);
	if (!err)
		set_note(process, tag_notes__new(process->pid, process->since, &names));
	else if (err == -ENOENT)
		process->header = 0;
	else if (err != -EAGAIN)
		pr_warning_once("Process %d: its OTEL_CTX gives no names: %s\n", process->pid,
				strerror(-err));
}

static void find_place(struct process *process, const struct otel_process *files)
{
	static const struct otel_names no_names;
	struct perf_tag_source source = {
		.size		= sizeof(struct otel_thread),
		.length_at	= offsetof(struct otel_thread, attributes_size),
		.flags		= PERF_TAG_INDIRECT | PERF_TAG_SIZED,
	};
	s64 offset;

	process->place = otel_place__find(files, &offset);
	if (process->place == OTEL_VARIES)
		warn(process,
		     "has no tags: the offset of otel_thread_ctx_v1 differs between its threads.\n"
		     "Hint: link that library, or give it -mtls-dialect=gnu2 and little TLS.");
	if (process->place != OTEL_FIXED)
		return;

	/* No tag may come before its note. */
	set_note(process, tag_notes__new(process->pid, process->since, &no_names));
	source.offset = offset;
	if (set_source(process->pid, &source))
		return;

	/* If it has called exec meanwhile, the offset was another program's. */
	rewind(files->maps);
	if (fgetc(files->maps) == EOF)
		set_source(process->pid, &(struct perf_tag_source){});
}

/* Returns whether there is a reason to look again. */
static bool look(struct process *process)
{
	struct otel_process files = {};
	char path[32];

	scnprintf(path, sizeof(path), "/proc/%d/mem", process->pid);
	files.mem = open(path, O_RDONLY | O_CLOEXEC);
	if (files.mem < 0) {
		bool is_refused = errno == EACCES;

		mutex_lock(&shared.lock);
		shared.nr_refused += is_refused;
		mutex_unlock(&shared.lock);
		return false;
	}

	scnprintf(path, sizeof(path), "/proc/%d/maps", process->pid);
	files.maps = fopen(path, "re");
	if (files.maps) {
		if (process->place < OTEL_VARIES)
			find_place(process, &files);
		if (process->place == OTEL_FIXED)
			read_names(process, &files);
		fclose(files.maps);
	}
	close(files.mem);

	if (process->place == OTEL_UNPLACED && process->delay == LAST_DELAY)
		warn(process,
		     "has no tags: its dynamic linker does not tell where otel_thread_ctx_v1 is.");
	return process->place >= OTEL_VARIES || process->delay < LAST_DELAY;
}

/* Returns the milliseconds until the next is due. */
static int look_at_due(void)
{
	u64 next = rdclock() + LAST_DELAY;
	struct int_node *node, *later;

	intlist__for_each_entry_safe(node, later, processes) {
		struct process *process = node->priv;

		if (process && process->due <= rdclock()) {
			if (look(process)) {
				u64 most = process->header ? NAMES_DELAY : LAST_DELAY;

				process->due = rdclock() + process->delay;
				process->delay *= process->place ? 2 : 4;
				process->delay = min(process->delay, most);
			} else {
				retire_note(process);
				zfree(&process);
			}
		}
		if (process)
			next = min(next, process->due);
		else
			intlist__remove(processes, node);
	}
	return max_t(s64, (next - rdclock()), 0) / NSEC_PER_MSEC + 1;
}

/* Those that the recording began with, and after a loss of records any that they may have made. */
static void suspect_running(bool all)
{
	DIR *proc = all || first[0] < 0 ? opendir("/proc") : NULL;
	struct dirent *entry;

	while (proc && (entry = readdir(proc))) {
		struct process *process = suspect(atoi(entry->d_name));

		/* One look is enough for most, which are long past their start. */
		if (process && !all)
			process->delay = LAST_DELAY / 4;
	}
	if (proc)
		closedir(proc);

	for (int i = 0; i < nr_first && first[i] > 0; i++) {
		struct nsinfo *nsi = nsinfo__new(first[i]);

		if (nsi)
			suspect(nsinfo__tgid(nsi));
		nsinfo__put(nsi);
	}
}

static void hear(const union perf_event *event)
{
	/* The sample_id has nothing else. */
	u64 time = ((const u64 *)event)[event->header.size / sizeof(u64) - 1];

	if (event->header.type == PERF_RECORD_MMAP)
		suspect(event->mmap.pid);
	else if (event->header.type == PERF_RECORD_LOST)
		suspect_running(first[0] < 0);
	else if (event->header.type == PERF_RECORD_FORK && event->fork.pid != event->fork.ppid)
		begin(event->fork.pid, time, find(event->fork.ppid));
	else if (event->header.type == PERF_RECORD_COMM &&
		 (event->header.misc & PERF_RECORD_MISC_COMM_EXEC))
		begin(event->comm.pid, time, NULL);
}

static void *watch(void *unused __maybe_unused)
{
	union perf_event *event;

	/* Otherwise the main thread could no longer enter a mount namespace. */
	unshare(CLONE_FS);
	setpriority(PRIO_PROCESS, 0, -20);
	suspect_running(/*all=*/false);
	look_at_due();
	sem_post(&has_looked);

	for (;;) {
		poll(fds, nr_rings, look_at_due());
		for (struct perf_mmap *ring = rings; ring < rings + nr_rings; ring++) {
			if (perf_mmap__read_init(ring))
				continue;
			while ((event = perf_mmap__read_event(ring))) {
				hear(event);
				perf_mmap__consume(ring);
			}
		}
	}
	return NULL;
}

/* Follow the same tasks, on the same clock, as the recording. */
static int open_events(const struct perf_event_attr *like, struct perf_cpu cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .size = sizeof(attr), .config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME, .sample_id_all = 1, .exclude_kernel = 1,
		.watermark = 1, .wakeup_watermark = 1,
		.use_clockid = like->use_clockid, .clockid = like->clockid,
	};
	int ring = side_ring__open(&rings[nr_rings], &attr, cpu, RING_PAGES);

	if (ring < 0)
		return ring;

	fds[nr_rings++] = (struct pollfd){ .fd = ring, .events = POLLIN };
	attr.inherit = like->inherit;
	attr.mmap = 1;
	attr.comm = 1;
	attr.task = 1;
	for (int i = 0; i < nr_first; i++) {
		int fd = sys_perf_event_open(&attr, first[i], cpu.cpu, -1, PERF_FLAG_FD_CLOEXEC);

		if (fd < 0 ? errno != ESRCH : ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring))
			return -errno;
	}
	return 0;
}

static int start(struct evsel *tracking, struct perf_cpu_map *cpus)
{
	struct perf_thread_map *threads = tracking->core.threads;
	int nr_cpus = perf_cpu_map__nr(cpus), err = 0;
	struct timespec deadline;
	sigset_t all, old;
	pthread_t thread;

	nr_first = perf_thread_map__nr(threads);
	first = calloc(nr_first, sizeof(*first));
	rings = calloc(nr_cpus, sizeof(*rings));
	fds = calloc(nr_cpus, sizeof(*fds));
	processes = intlist__new(NULL);
	if (!first || !rings || !fds || !processes)
		return -ENOMEM;

	for (int i = 0; i < nr_first; i++)
		first[i] = perf_thread_map__pid(threads, i);
	for (int i = 0; i < nr_cpus && !err; i++)
		err = open_events(&tracking->core.attr, perf_cpu_map__cpu(cpus, i));
	if (err)
		return err;

	mutex_init(&shared.lock);
	INIT_LIST_HEAD(&shared.notes);
	INIT_LIST_HEAD(&shared.gone);
	sem_init(&has_looked, 0, 0);

	/* It takes no signals, and lasts as long as perf. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&thread, NULL, watch, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += START_SECONDS;
	if (!err)
		sem_timedwait(&has_looked, &deadline);
	return -err;
}

/* After the events are opened, and before they are enabled. */
void tag_watch__start(struct evlist *evlist)
{
	struct perf_cpu_map *cpus;
	int err;

	if (!(__evlist__combined_sample_type(evlist) & PERF_SAMPLE_TAG))
		return;

	cpus = perf_cpu_map__new_online_cpus();
	err = start(evlist__get_tracking_event(evlist), cpus);
	perf_cpu_map__put(cpus);
	is_running = !err;
	if (err)
		pr_warning("OpenTelemetry's contexts will not be found: %s\n", strerror(-err));
}

/* Write the notes that are new. Call this before PERF_RECORD_FINISHED_ROUND, and at the end. */
int tag_watch__write(int (*write)(void *arg, void *note, size_t size), void *arg)
{
	struct list_head *lists[] = { &shared.gone, &shared.notes };
	struct note *note;
	int err = 0;

	if (!is_running)
		return 0;

	mutex_lock(&shared.lock);
	for (size_t i = 0; shared.has_news && i < ARRAY_SIZE(lists); i++) {
		list_for_each_entry(note, lists[i], node) {
			if (!note->is_written && !err)
				err = write(arg, note->event, note->event->header.size);
			note->is_written = true;
		}
	}
	shared.has_news = false;
	mutex_unlock(&shared.lock);
	return err;
}

/* Each file has all notes. */
void tag_watch__begin_file(void)
{
	struct note *note;

	if (!is_running)
		return;

	mutex_lock(&shared.lock);
	list_for_each_entry(note, &shared.gone, node)
		note->is_written = false;
	list_for_each_entry(note, &shared.notes, node)
		note->is_written = false;
	shared.has_news = true;
	mutex_unlock(&shared.lock);
}

void tag_watch__stop(void)
{
	if (!is_running)
		return;

	is_running = false;
	mutex_lock(&shared.lock);
	shared.is_stopped = true;
	if (shared.nr_refused && geteuid())
		pr_warning("Some processes were not searched for OpenTelemetry's context, which takes the right to trace them.\n");
	mutex_unlock(&shared.lock);
}

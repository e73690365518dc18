// SPDX-License-Identifier: GPL-2.0
/*
 * Hearing at once of what the recorded tasks fork and map, so that their files can
 * be kept before their container goes. The recording's own buffers are read too
 * seldom for that, so this has an event and a thread of its own.
 */
#include "container-watch.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>
#include <internal/evlist.h>
#include <linux/string.h>
#include <perf/event.h>
#include <perf/evlist.h>
#include <perf/evsel.h>
#include <perf/mmap.h>
#include <perf/threadmap.h>

#include "container-copier.h"
#include "container-store.h"
#include "container-tracker.h"
#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "namespaces.h"
#include "sample-fields.h"
#include "util.h"

/* An unprivileged user has little locked memory left beside the recording's buffers. */
#define PAGES	(geteuid() ? 8 : 64)

static struct {
	struct perf_evlist *events;
	struct perf_thread_map *threads;
	struct container_copier *copier;
	struct container_tracker *tracker;
	pthread_t thread;
	int stop;
	bool running, missed;
} watch;

/* The records of one round. */
static union perf_event **batch;
static size_t batch_size;

/* Before the events are opened: give a recording that has the ids its token. */
void container_watch__prepare(struct evlist *evlist)
{
	struct evsel *evsel;
	u64 token;

	if (!(__evlist__combined_sample_type(evlist) & PERF_SAMPLE_OWN_IDS))
		return;

	token = container_store__new_token();
	evlist__for_each_entry(evlist, evsel)
		evsel->core.attr.sig_data = token;
}

/* The sample_id has nothing else. */
static u64 time_of(const union perf_event *event)
{
	return ((const u64 *)event)[event->header.size / sizeof(u64) - 1];
}

static int by_time(const void *a, const void *b)
{
	u64 left = time_of(*(union perf_event * const *)a);
	u64 right = time_of(*(union perf_event * const *)b);

	return (left > right) - (left < right);
}

static size_t read_batch(void)
{
	union perf_event *event;
	struct perf_mmap *map;
	size_t nr = 0;

	perf_evlist__for_each_mmap(watch.events, map, /*overwrite=*/false) {
		if (perf_mmap__read_init(map))
			continue;
		while ((event = perf_mmap__read_event(map))) {
			void *copy = memdup(event, event->header.size);

			if (copy && !realloc_array_as_needed(batch, batch_size, nr, NULL)) {
				batch[nr++] = copy;
			} else {
				free(copy);
				watch.missed = true;
			}
			perf_mmap__consume(map);
		}
		perf_mmap__read_done(map);
	}
	if (nr)
		qsort(batch, nr, sizeof(*batch), by_time);
	return nr;
}

static void handle(const union perf_event *event)
{
	const struct perf_record_mmap2 *map = &event->mmap2;
	const struct perf_record_fork *task = &event->fork;

	if (event->header.type == PERF_RECORD_MMAP2 && map->pid) {
		struct container_use use = { map->pid, time_of(event), map->start, map->filename };

		container_tracker__mmap(watch.tracker, &use, map->ino, map->flags);
	} else if (event->header.type == PERF_RECORD_FORK && task->pid && task->pid == task->tid) {
		container_tracker__fork(watch.tracker, task->pid, task->ppid, time_of(event));
	} else if (event->header.type == PERF_RECORD_EXIT) {
		container_tracker__exit(watch.tracker, task->pid, task->tid);
	} else if (event->header.type == PERF_RECORD_LOST) {
		watch.missed = true;
	}
}

/* Returns how long to wait for the next round. */
static int do_round(void)
{
	size_t nr = read_batch();

	for (size_t i = 0; i < nr; i++) {
		handle(batch[i]);
		free(batch[i]);
	}
	return container_tracker__settle(watch.tracker);
}

static void adopt_running(void)
{
	struct dirent *entry;
	pid_t last = 0;
	DIR *proc;

	for (int i = 0; i < perf_thread_map__nr(watch.threads); i++) {
		pid_t tid = perf_thread_map__pid(watch.threads, i);
		struct nsinfo *nsi = tid > 0 ? nsinfo__new(tid) : NULL;

		if (nsi && nsinfo__tgid(nsi) != last) {
			last = nsinfo__tgid(nsi);
			container_tracker__adopt(watch.tracker, last);
		}
		nsinfo__put(nsi);
	}

	proc = perf_thread_map__pid(watch.threads, 0) < 0 ? opendir("/proc") : NULL;
	while (proc && (entry = readdir(proc))) {
		if (atoi(entry->d_name))
			container_tracker__adopt(watch.tracker, atoi(entry->d_name));
	}
	if (proc)
		closedir(proc);
}

static void *watch_tasks(void *unused __maybe_unused)
{
	eventfd_t stop;

	adopt_running();
	while (eventfd_read(watch.stop, &stop)) {
		int timeout = do_round();

		/* The events of tasks that have exited would wake us for ever. */
		perf_evlist__filter_pollfd(watch.events, POLLERR | POLLHUP);
		perf_evlist__poll(watch.events, timeout);
	}
	do_round();
	return NULL;
}

/* Follow the same tasks, on the same clock, as the event @like. */
static int open_events(const struct perf_evsel *like)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.size		= sizeof(attr),
		.config		= PERF_COUNT_SW_DUMMY,
		.sample_type	= PERF_SAMPLE_TIME,
		.inherit	= like->attr.inherit,
		.exclude_kernel	= 1,
		.mmap		= 1,
		.mmap2		= 1,
		.task		= 1,
		.sample_id_all	= 1,
		.watermark	= 1,
		.wakeup_watermark = 1,
		.use_clockid	= like->attr.use_clockid,
		.clockid	= like->attr.clockid,
	};
	struct perf_evsel *evsel;
	int err;

	watch.events = perf_evlist__new();
	evsel = watch.events ? perf_evsel__new(&attr) : NULL;
	if (!evsel)
		return -ENOMEM;

	watch.threads = like->threads;
	perf_evlist__add(watch.events, evsel);
	perf_evlist__set_maps(watch.events, like->cpus, like->threads);
	err = perf_evlist__open(watch.events) ?: perf_evlist__mmap(watch.events, PAGES);
	if (err)
		return -errno;

	watch.stop = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (watch.stop < 0 || perf_evlist__add_pollfd(watch.events, watch.stop, NULL, POLLIN,
						      fdarray_flag__nonfilterable) < 0)
		return -errno;
	return 0;
}

/* After the events are opened, and before the workload runs. */
void container_watch__start(struct evlist *evlist)
{
	struct evsel *tracking = evlist__get_tracking_event(evlist);
	u64 token = tracking->core.attr.sig_data;
	struct rlimit files;
	int err;

	if (!token)
		return;

	/* A container takes a few descriptors. The workload has been forked already. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}

	err = open_events(&tracking->core);
	watch.copier = err ? NULL : container_copier__new(token);
	watch.tracker = watch.copier ? container_tracker__new(watch.copier) : NULL;
	if (!err)
		err = watch.tracker ? container_thread__start(&watch.thread, watch_tasks, NULL) :
				      -ENOMEM;
	watch.running = !err;
	if (err)
		pr_warning("The files of containers will not be kept: %s\n", strerror(-err));
}

void container_watch__stop(void)
{
	if (watch.running) {
		eventfd_write(watch.stop, 1);
		pthread_join(watch.thread, NULL);
		close(watch.stop);
	}
	if (watch.tracker)
		container_tracker__finish(watch.tracker);
	if (watch.copier)
		container_copier__finish(watch.copier);
	if (watch.missed)
		pr_warning("Tasks came too fast to keep all files of containers.\n");

	perf_evlist__delete(watch.events);
	memset(&watch, 0, sizeof(watch));
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Samples for the waits that are under way when the events are disabled.
 *
 * All of a thread's time is sampled, and a wait at its end. So what has passed since its last
 * sample is the wait that it is in, but for the parts of a period that each event holds back.
 */
#include "wall.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <api/fs/fs.h>
#include <internal/lib.h>
#include <linux/err.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/threadmap.h>

#include "perf-sys.h"
#include "util/cgroup.h"
#include "util/debug.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/hashmap.h"
#include "util/mutex.h"
#include "util/sample.h"
#include "util/side-ring.h"
#include "util/synthetic-events.h"
#include "util/thread_map.h"
#include "util/time-utils.h"
#include "util/util.h"

/* A thread that can run is waiting for a CPU if it has had no sample for so many periods. */
#define STALLED_PERIODS	8

struct waiter {
	pid_t pid, tid;
	int cpu;
	u64 kind, ip;
	/* On the clock of the samples. */
	u64 from, to;
};

static struct evsel *running;
static uid_t only_uid;
static bool is_enabled;
/* When that was, by rdclock(). */
static u64 enabled_at;
/* The start time of perf itself, in /proc/PID/stat. */
static u64 own_birth;
static struct waiter *waiters;
static size_t nr_waiters, waiters_room;

/* Guards these two. With --threads, several read the rings. */
static struct mutex lock;
/* For each thread that lives, the time of its latest sample or of its fork. */
static struct hashmap *last_seen;
/* With --overwrite, nothing is left from before this time. */
static u64 oldest;

static size_t hash_tid(long tid, void *unused __maybe_unused)
{
	return tid;
}

static bool same_tid(long a, long b, void *unused __maybe_unused)
{
	return a == b;
}

static void see(long tid, u64 time)
{
	u64 *last;

	if (!hashmap__find(last_seen, tid, &last)) {
		last = zalloc(sizeof(*last));
		if (!last || hashmap__add(last_seen, tid, last)) {
			free(last);
			return;
		}
	}
	*last = max(*last, time);
}

/* Look at the records that are about to be written. */
void wall__peek(struct perf_mmap *map)
{
	const char *data = map->base + page_size;
	u64 time = 0, *last;
	size_t at;

	if (!running)
		return;

	/* A sample has a header, perhaps an id, the ip, the two ids and the time. */
	at = running->core.attr.sample_type & PERF_SAMPLE_IDENTIFIER ? 3 : 2;
	mutex_lock(&lock);
	for (u64 start = map->start; (s64)(map->end - start) > 0;) {
		union {
			struct perf_record_fork fork;
			u64 words[5];
			u32 halves[10];
		} head;

		for (size_t i = 0; i < ARRAY_SIZE(head.words); i++)
			head.words[i] =
				*(const u64 *)(data + ((start + i * sizeof(u64)) & map->mask));

		if (head.fork.header.type == PERF_RECORD_SAMPLE) {
			time = head.words[at + 1];
			see(head.halves[2 * at + 1], time);
		} else if (head.fork.header.type == PERF_RECORD_FORK) {
			see(head.fork.tid, head.fork.time);
		} else if (head.fork.header.type == PERF_RECORD_EXIT &&
			   hashmap__find(last_seen, (long)head.fork.tid, &last)) {
			/* A waiter that was noted before still has to find this. */
			*last = head.fork.time;
			if (!nr_waiters &&
			    hashmap__delete(last_seen, (long)head.fork.tid, NULL, NULL))
				free(last);
		}
		start += head.fork.header.size ?: map->end - start;
	}
	/* Such a ring is read from its newest record to its oldest. */
	if (map->overwrite && map->end - map->start > map->mask / 2U)
		oldest = max(oldest, time);
	mutex_unlock(&lock);
}

/* The time that a sample would have now, on whichever clock. Only the kernel can tell. */
static u64 sample_time(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .size = sizeof(attr),
		.config = PERF_COUNT_SW_PAGE_FAULTS, .sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME, .exclude_kernel = 1,
		.use_clockid = running->core.attr.use_clockid,
		.clockid = running->core.attr.clockid,
	};
	char *page = mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct perf_mmap ring = {};
	union perf_event *event;
	u64 time = 0;
	int fd = side_ring__open(&ring, &attr, (struct perf_cpu){ -1 }, 1);

	if (page != MAP_FAILED) {
		WRITE_ONCE(*page, 1);
		munmap(page, 1);
	}
	if (fd < 0)
		return 0;

	event = perf_mmap__read_init(&ring) ? NULL : perf_mmap__read_event(&ring);
	if (event)
		time = event->sample.array[0];
	perf_mmap__munmap(&ring);
	close(fd);
	return time;
}

/* The caller frees it. */
static char *read_file(const char *task, const char *name)
{
	char path[PATH_MAX], *text;
	size_t size;

	scnprintf(path, sizeof(path), "%s/%s", task, name);
	return filename__read_str(path, &text, &size) ? NULL : text;
}

/* Returns the state. */
static char read_stat(const char *task, u64 *born, int *cpu)
{
	char *text = read_file(task, "stat"), *at = text ? strrchr(text, ')') : NULL;
	char state = at && at[1] ? at[2] : 'X';

	/* The state is the third field, the start time the 22nd and the CPU the 39th. */
	*born = 0;
	for (int field = 3; at && field <= 39; field++) {
		at = strchr(at + 1, ' ');
		if (at && field == 22)
			*born = strtoull(at, NULL, 10);
	}
	*cpu = at ? atoi(at) : -1;
	free(text);
	return state;
}

static bool is_in_cgroup(const char *task, const char *cgroup)
{
	char *text = read_file(task, "cgroup"), *at;
	size_t len;
	bool is_in;

	cgroup += strspn(cgroup, "/");
	for (len = strlen(cgroup); len && cgroup[len - 1] == '/';)
		len--;

	at = text ? strstr(text, ":perf_event:/") ?: strstr(text, "0::/") : NULL;
	at = at ? strchr(at, '/') + 1 : NULL;
	is_in = at && !strncmp(at, cgroup, len) && (!len || at[len] == '/' || at[len] == '\n');
	free(text);
	return is_in;
}

/* Whether thread @tid is in a wait of that kind now. A count includes the wait under way. */
static bool is_in_wait(pid_t tid, u64 kind)
{
	struct perf_event_attr attr = {
		.type = evsel__next(running)->core.attr.type, .size = sizeof(attr),
		.config = kind, .exclude_kernel = 1,
	};
	int fd = sys_perf_event_open(&attr, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	u64 count;
	bool is_in;

	if (fd < 0)
		return false;

	is_in = readn(fd, &count, sizeof(count)) == sizeof(count) && count;
	close(fd);
	return is_in;
}

static bool is_cpu_wide(void)
{
	return perf_thread_map__pid(running->core.threads, 0) < 0;
}

/* The fork of a young thread may still be in a ring. */
static bool may_be_recorded(long tid, u64 born)
{
	return is_cpu_wide() || hashmap__find(last_seen, tid, NULL) ||
	       (running->core.attr.inherit && born >= own_birth);
}

/* @task is a directory /proc/PID/task/TID. */
static void note_waiter(const char *task, u64 from, u64 to)
{
	struct waiter waiter = { .from = from, .to = to };
	struct stat owner;
	char *text, *at;
	u64 born;
	char state = read_stat(task, &born, &waiter.cpu);

	if (state == 'X' || state == 'Z' ||
	    sscanf(task, "/proc/%d/task/%d", &waiter.pid, &waiter.tid) != 2 ||
	    !may_be_recorded(waiter.tid, born) ||
	    (!perf_cpu_map__has_any_cpu(running->core.cpus) &&
	     !perf_cpu_map__has(running->core.cpus, (struct perf_cpu){ waiter.cpu })) ||
	    (running->cgrp && !is_in_cgroup(task, running->cgrp->name)) ||
	    (only_uid != (uid_t)-1 && (stat(task, &owner) || owner.st_uid != only_uid)))
		return;

	/* D mostly means I/O and S mostly does not, but /proc cannot tell. */
	if (state == 'R')
		waiter.kind = PERF_WAIT_RUNNABLE;
	else if (state == 'D')
		waiter.kind = is_in_wait(waiter.tid, PERF_WAIT_SLEEP) ? PERF_WAIT_SLEEP :
									PERF_WAIT_IO;
	else
		waiter.kind = is_in_wait(waiter.tid, PERF_WAIT_IO) ? PERF_WAIT_IO : PERF_WAIT_SLEEP;

	text = read_file(task, "syscall");
	at = text ? strrchr(text, ' ') : NULL;
	waiter.ip = at ? strtoull(at, NULL, 16) : 0;
	free(text);

	if (!realloc_array_as_needed(waiters, waiters_room, nr_waiters, NULL))
		waiters[nr_waiters++] = waiter;
}

/* After the events are opened. @uid is that of the one user who is sampled, or -1. */
void wall__start(struct evlist *evlist, bool enabled, uid_t uid)
{
	struct evsel *evsel = evlist__wall_running(evlist);
	int cpu;

	if (!evsel)
		return;

	last_seen = hashmap__new(hash_tid, same_tid, NULL);
	if (IS_ERR(last_seen))
		return;

	mutex_init(&lock);
	running = evsel;
	only_uid = uid;
	read_stat("/proc/self", &own_birth, &cpu);
	for (int i = 0; i < perf_thread_map__nr(evsel->core.threads); i++)
		see(perf_thread_map__pid(evsel->core.threads, i), 0);
	if (enabled)
		wall__enabled();
}

void wall__enabled(void)
{
	if (running && !is_enabled) {
		is_enabled = true;
		enabled_at = rdclock();
	}
}

/*
 * Note what all threads are doing. Which of them are recorded, and which still get a sample,
 * is known once the rings have been read.
 */
void wall__disabling(void)
{
	glob_t tasks = {};
	u64 now, length;

	if (!is_enabled)
		return;

	is_enabled = false;
	now = sample_time();
	length = rdclock() - enabled_at;
	if (!now || glob("/proc/[0-9]*/task/[0-9]*", GLOB_NOSORT, NULL, &tasks))
		pr_warning("The waits that are under way cannot be added to the recording.\n");

	mutex_lock(&lock);
	for (size_t i = 0; i < tasks.gl_pathc; i++)
		note_waiter(tasks.gl_pathv[i], now - min(now, length), now);
	mutex_unlock(&lock);
	globfree(&tasks);
}

static int write_sample(const struct waiter *waiter, u64 period, u64 time,
			int (*write)(void *arg, void *sample, size_t size), void *arg)
{
	u64 chain[] = { waiter->ip ? 2 : 0, PERF_CONTEXT_USER, waiter->ip };
	struct evsel *evsel = evsel__next(running);
	union perf_event record = {}, *event = &record;
	struct perf_sample sample = {
		.ip = waiter->ip, .pid = waiter->pid, .tid = waiter->tid, .cpu = waiter->cpu,
		.time = time, .period = period, .callchain = (void *)chain,
		.raw_data = chain, .raw_size = sizeof(u32),
	};
	const struct perf_event_attr *attr;

	while (evsel->core.attr.config != waiter->kind)
		evsel = evsel__next(evsel);
	attr = &evsel->core.attr;
	sample.id = evsel->core.ids ? evsel->core.id[0] : 0;
	sample.stream_id = sample.id;

	event->header.type = PERF_RECORD_SAMPLE;
	event->header.misc = PERF_RECORD_MISC_USER;
	event->header.size = perf_event__sample_event_size(&sample, attr->sample_type,
							   attr->read_format, 0);
	return perf_event__synthesize_sample(event, attr->sample_type, attr->read_format, 0,
					     &sample) ?: write(arg, event, event->header.size);
}

/* Call when all rings have been read. */
int wall__write_unfinished(int (*write)(void *arg, void *sample, size_t size), void *arg)
{
	const struct perf_event_attr *attr;
	u64 period, now;
	int err = 0;

	if (!nr_waiters)
		return 0;

	attr = &running->core.attr;
	period = attr->freq ? NSEC_PER_SEC / attr->sample_freq : attr->sample_period;
	now = sample_time();

	for (struct waiter *waiter = waiters; waiter < waiters + nr_waiters && !err; waiter++) {
		u64 from = max(waiter->from, oldest), *last;

		if (hashmap__find(last_seen, (long)waiter->tid, &last) &&
		    (is_cpu_wide() || attr->inherit ||
		     thread_map__has(running->core.threads, waiter->tid)))
			from = max(from, *last);
		else if (!is_cpu_wide())
			continue;

		if (from + period * (waiter->kind == PERF_WAIT_RUNNABLE ? STALLED_PERIODS : 1) <=
		    waiter->to)
			err = write_sample(waiter, waiter->to - from, now, write, arg);
	}
	nr_waiters = 0;
	return err;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * Hearing at once of what the recorded tasks fork and map, so that their files can be
 * kept before their container goes. The recording's own buffers are read too seldom
 * for that, so this has events and a thread of its own.
 *
 * What it has for the recording goes through a queue, in which a note waits for its
 * copy. perf record asks a question through that queue too: once the answer is out,
 * so are the notes of all that was mapped before the question.
 */
#include "record.h"

#include <dirent.h>
#include <poll.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <internal/lib.h>
#include <perf/threadmap.h>

#include "perf-sys.h"
#include "util/clock/now.h"
#include "util/cpumap.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/mutex.h"
#include "util/namespaces.h"
#include "util/sample-fields.h"
#include "util/sample.h"
#include "util/side-ring.h"
#include "util/strbuf.h"
#include "util/synthetic-events.h"
#include "util/time-utils.h"
#include "util/util.h"

#define MAX_PAGES	128
#define TARGET_PERIOD	(100 * NSEC_PER_MSEC)
#define COLLECT_PERIOD	(5ULL * NSEC_PER_SEC)
/* A container's file system may never answer. This is how long nothing at all may happen. */
#define PATIENCE_MS	20000

#define ASK_END_FILE	1
#define ASK_BEGIN_FILE	2
#define ASK_RESUME	4

struct item {
	struct list_head node;
	/* If there is one, @data is its note, or nothing. */
	struct copy *copy;
	unsigned int answer;
	size_t size;
	u64 data[];
};

struct watch watch;

/* Set before the threads start. The last of @fds wakes the watch. */
static struct perf_mmap *rings;
static struct pollfd *fds;
static int nr_rings, answer_fd;
static u64 sample_type;
static pid_t *first_tasks;
static int nr_first_tasks;
static bool is_running;

static LIST_HEAD(queue);
/* When perf record last ended a round; only it uses this. */
static u64 last_round;

static struct {
	/* Guards all of this. */
	struct mutex lock;
	struct strbuf out;
	unsigned int asked, answered, what;
	/* No file to come has samples from before this reading of rdclock(). */
	u64 since;
	/* For ASK_RESUME: when the events were turned off. */
	u64 paused;
	bool has_lost;
} shared;

/* The latest that the rings have had, and its time. */
static struct perf_record_clock last_clock;
static u64 last_clock_time;

struct launch {
	void *(*fn)(void *arg);
	sem_t ready;
};

static void *launch(void *arg)
{
	struct launch *start = arg;
	void *(*fn)(void *) = start->fn;

	/* Otherwise the main thread could no longer enter a mount namespace. */
	unshare(CLONE_FS);
	sem_post(&start->ready);
	return fn(NULL);
}

/* Start a thread that takes no signals, and lasts as long as perf. */
int watch__start_thread(void *(*fn)(void *))
{
	struct launch start = { .fn = fn };
	sigset_t all, old;
	pthread_t thread;
	int err;

	sem_init(&start.ready, 0, 0);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&thread, NULL, launch, &start);
	if (!err)
		sem_wait(&start.ready);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return -err;
}

/* From any thread. */
void watch__wake(void)
{
	eventfd_write(fds[nr_rings].fd, 1);
}

static struct item *put(const void *data, size_t size, size_t room, struct copy *copy)
{
	struct item *item = zalloc(sizeof(*item) + size + room);

	if (item) {
		item->copy = copy__use(copy);
		item->size = size;
		if (size)
			memcpy(item->data, data, size);
		list_add_tail(&item->node, &queue);
	}
	return item;
}

void watch__wait_for(struct copy *copy)
{
	put(NULL, 0, 0, copy);
}

/* If @fact is a mapping with a copy, tell that for its MMAP2 record of @time. */
void watch__put_note(const struct fact *fact, u64 time)
{
	struct container_note note = {
		.header = { .type = PERF_RECORD_HEADER_BUILD_ID, .size = sizeof(note) },
		.machine = -1, .time = time,
	};

	if (!fact->copy)
		return;

	note.pid = fact->event.mmap2.pid;
	note.key = mapping__key(&fact->event.mmap2);
	put(&note, sizeof(note), 0, fact->copy);
}

/* With an id of 0, like all that perf makes up. A time of 0 is delivered when it is read. */
static void put_with_id(const struct perf_event_header *record, const struct perf_sample *sample)
{
	struct item *item = put(record, record->size, 6 * sizeof(u64), NULL);
	struct perf_event_header *header;

	if (!item)
		return;

	item->size += perf_event__synthesize_id_sample((void *)item->data + item->size, sample_type,
						       sample);
	header = (void *)item->data;
	header->size = item->size;
}

void watch__put_fact(const struct fact *fact, u64 time)
{
	struct perf_sample sample = { .time = time };

	if (fact->event.header.type != PERF_RECORD_CGROUP) {
		sample.pid = fact->event.comm.pid;
		sample.tid = fact->event.comm.tid;
	}
	if (fact->event.header.type != PERF_RECORD_COMM || fact->event.comm.comm[0])
		put_with_id(&fact->event.header, &sample);
}

/* Say how to sort the times that follow. They may reach the file after the clock has jumped. */
void watch__put_clock(void)
{
	struct perf_sample sample = { .time = last_clock_time };

	if (last_clock.header.size)
		put_with_id(&last_clock.header, &sample);
}

static void pass_on(void)
{
	struct item *item, *next;

	list_for_each_entry_safe(item, next, &queue, node) {
		struct container_note *note = (void *)item->data;

		if (item->copy && !copy__is_done(item->copy))
			break;
		if (item->copy && item->size && item->copy->err)
			note->no_copy = no_copy__of(item->copy->err);
		else if (item->copy && item->size)
			memcpy(note->id, item->copy->id.data, BUILD_ID_SIZE);

		mutex_lock(&shared.lock);
		strbuf_add(&shared.out, item->data, item->size);
		shared.answered = item->answer ?: shared.answered;
		mutex_unlock(&shared.lock);
		if (item->answer)
			eventfd_write(answer_fd, 1);

		copy__release(item->copy);
		copy__put(item->copy);
		list_del(&item->node);
		free(item);
	}
}

/* The sample_id has nothing else. */
static u64 time_of(const union perf_event *event)
{
	return ((const u64 *)event)[event->header.size / sizeof(u64) - 1];
}

struct batched {
	union perf_event *event;
	size_t nr;
};

static int by_time(const void *a, const void *b)
{
	const struct batched *left = a, *right = b;
	u64 l = time_of(left->event), r = time_of(right->event);

	return l != r ? (l > r) - (l < r) : (left->nr > right->nr) - (left->nr < right->nr);
}

static void check_clock(void)
{
	static s64 last_offset;
	s64 offset = clock__offset(watch.like.clockid, CLOCK_MONOTONIC);

	if (offset < last_offset - (s64)TARGET_PERIOD)
		tasks__clock_went_back();
	last_offset = offset;
}

static void read_records(void)
{
	static struct batched *batch;
	static size_t size;
	union perf_event *event;
	bool has_lost = false;
	size_t nr = 0;

	for (struct perf_mmap *ring = rings; ring < rings + nr_rings; ring++) {
		if (perf_mmap__read_init(ring))
			continue;
		while ((event = perf_mmap__read_event(ring))) {
			has_lost |= event->header.type == PERF_RECORD_LOST;
			event = memdup(event, event->header.size);
			if (event && !realloc_array_as_needed(batch, size, nr, NULL)) {
				batch[nr] = (struct batched){ event, nr };
				nr++;
			} else {
				free(event);
				has_lost = true;
			}
			perf_mmap__consume(ring);
		}
	}
	watch.round++;
	watch.round_began = clock__now(CLOCK_REALTIME);

	if (nr)
		qsort(batch, nr, sizeof(*batch), by_time);
	for (size_t i = 0; i < nr; i++) {
		event = batch[i].event;
		if (event->header.type == PERF_RECORD_CLOCK &&
		    event->clock.monotonic > last_clock.monotonic) {
			last_clock = event->clock;
			last_clock.header.size = sizeof(last_clock);
			last_clock_time = time_of(event);
		}
		tasks__record(event, time_of(event));
		free(event);
	}
	if (watch.like.use_clockid)
		check_clock();

	if (has_lost) {
		tasks__lost();
		mutex_lock(&shared.lock);
		shared.has_lost = true;
		mutex_unlock(&shared.lock);
	}
}

static void adopt(pid_t pid)
{
	read_records();
	tasks__adopt(pid);
	view__drop_copies();
}

static void adopt_running(void)
{
	DIR *proc = first_tasks[0] < 0 ? opendir("/proc") : NULL;
	struct dirent *entry;

	while (proc && (entry = readdir(proc)))
		adopt(atoi(entry->d_name));
	if (proc)
		closedir(proc);

	for (int i = 0; i < nr_first_tasks && first_tasks[i] > 0; i++) {
		struct nsinfo *nsi = nsinfo__new(first_tasks[i]);

		if (nsi)
			adopt(nsinfo__tgid(nsi));
		nsinfo__put(nsi);
	}
}

static void *watch_tasks(void *unused __maybe_unused)
{
	u64 next_target = 0, next_collect = 0;
	unsigned int seen = 0;

	/* A container that lives for milliseconds has to be seen at once. */
	setpriority(PRIO_PROCESS, 0, -20);
	adopt_running();
	for (;;) {
		u64 now = rdclock(), since, paused;
		unsigned int asked, what;
		struct item *item;
		eventfd_t count;
		int timeout;

		eventfd_read(fds[nr_rings].fd, &count);
		mutex_lock(&shared.lock);
		asked = shared.asked;
		what = shared.what;
		since = shared.since;
		paused = shared.paused;
		shared.what = 0;
		mutex_unlock(&shared.lock);

		read_records();
		if (target__is_narrowed() && (what || now >= next_target)) {
			u64 began = rdclock();

			/* This takes at most a hundredth of the time. */
			tasks__check_target();
			next_target = now + TARGET_PERIOD + 100 * (rdclock() - began);
		}
		if (now >= next_collect) {
			tasks__collect();
			next_collect = now + COLLECT_PERIOD;
		}
		tasks__forget(since);
		if (what & (watch.overwrites ? ASK_END_FILE : ASK_BEGIN_FILE))
			tasks__replay(/*since=*/0);
		else if (what & ASK_RESUME)
			tasks__replay(paused);
		timeout = jit__settle(what & ASK_END_FILE);
		view__drop_copies();

		item = asked != seen ? put(NULL, 0, 0, NULL) : NULL;
		if (item) {
			item->answer = asked;
			seen = asked;
		}
		pass_on();

		now = (target__is_narrowed() ? min(next_target, next_collect) : next_collect) - now;
		poll(fds, nr_rings + 1, min((u64)timeout, now / (u64)NSEC_PER_MSEC + 1));
	}
	return NULL;
}

/* Follow the same tasks, on the same clock, as the recording. */
static int open_events(struct perf_cpu cpu)
{
	struct perf_event_attr attr = {
		.type		= PERF_TYPE_SOFTWARE,
		.size		= sizeof(attr),
		.config		= PERF_COUNT_SW_DUMMY,
		.sample_type	= PERF_SAMPLE_TIME,
		.exclude_kernel	= 1,
		.sample_id_all	= 1,
		.watermark	= 1,
		.wakeup_watermark = 1,
		.use_clockid	= watch.like.use_clockid,
		.clockid	= watch.like.clockid,
		.clock_records	= watch.like.clock_records && watch.like.clockid != CLOCK_MONOTONIC,
	};
	int ring = side_ring__open(&rings[nr_rings], &attr, cpu, MAX_PAGES);

	if (ring < 0)
		return ring;

	fds[nr_rings++] = (struct pollfd){ .fd = ring, .events = POLLIN };
	attr.inherit = watch.like.inherit;
	attr.mmap = 1;
	attr.mmap2 = 1;
	attr.mmap_data = watch.like.mmap_data && watch.has_history;
	for (int i = 0; i < 2 * nr_first_tasks; i++) {
		int fd;

		/* A record has either the inode or the build id, and the check takes both. */
		attr.build_id = i % 2;
		attr.comm = !attr.build_id;
		attr.comm_exec = attr.comm;
		attr.task = attr.comm;
		attr.cgroup = attr.comm && watch.like.cgroup && watch.has_history;
		fd = sys_perf_event_open(&attr, first_tasks[i / 2], cpu.cpu, -1,
					 PERF_FLAG_FD_CLOEXEC);
		if (fd < 0 ? errno != ESRCH : ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring))
			return -errno;
	}
	return 0;
}

static bool has_ids(struct evlist *evlist)
{
	return __evlist__combined_sample_type(evlist) & PERF_SAMPLE_OWN_IDS;
}

/* Before the events are opened. A note finds its mapping by the time. */
void container_watch__prepare(struct evlist *evlist)
{
	struct evsel *evsel;

	if (!has_ids(evlist))
		return;

	evlist__for_each_entry(evlist, evsel)
		evsel__set_sample_bit(evsel, TIME);
	evlist__set_id_pos(evlist);
	watch.overwrites = evlist__get_tracking_event(evlist)->core.attr.write_backward;
}

static int start(struct evlist *evlist, struct perf_thread_map *threads, struct perf_cpu_map *cpus)
{
	int nr_cpus = perf_cpu_map__nr(cpus), err = 0;

	nr_first_tasks = perf_thread_map__nr(threads);
	first_tasks = calloc(nr_first_tasks, sizeof(*first_tasks));
	rings = calloc(nr_cpus, sizeof(*rings));
	fds = calloc(nr_cpus + 1, sizeof(*fds));
	if (!first_tasks || !rings || !fds || strbuf_init(&shared.out, 0))
		return -ENOMEM;

	for (int i = 0; i < nr_first_tasks; i++)
		first_tasks[i] = perf_thread_map__pid(threads, i);
	for (int i = 0; i < nr_cpus && !err; i++)
		err = open_events(perf_cpu_map__cpu(cpus, i));
	if (err)
		return err;

	fds[nr_rings] = (struct pollfd){ eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC), POLLIN, 0 };
	answer_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (fds[nr_rings].fd < 0 || answer_fd < 0)
		return -errno;

	mutex_init(&shared.lock);
	shared.asked = 1;
	return target__init(evlist) ?: tasks__init() ?: keep__start() ?:
	       watch__start_thread(watch_tasks);
}

/* After the events are opened, and before the workload runs. Fails for a bad configuration. */
int container_watch__start(struct evlist *evlist, const struct container_options *options)
{
	struct evsel *tracking = evlist__get_tracking_event(evlist);
	struct perf_cpu_map *cpus;
	struct rlimit files;
	int err;

	if (!has_ids(evlist))
		return 0;

	err = store__configure();
	if (err)
		return err;

	/* A container takes a few descriptors. The workload has been forked already. */
	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}

	watch.options = *options;
	watch.like = tracking->core.attr;
	watch.has_history = watch.overwrites || options->has_gaps;
	sample_type = evlist__first(evlist)->core.attr.sample_type;

	cpus = perf_cpu_map__new_online_cpus();
	err = start(evlist, tracking->core.threads, cpus);
	perf_cpu_map__put(cpus);
	is_running = !err;
	if (err)
		pr_warning("The files of containers will not be kept: %s\n", strerror(-err));
	return 0;
}

/* Write what has come out of the queue. Returns whether all questions are answered. */
static bool write_out(void)
{
	bool is_answered;
	size_t size;
	char *data;

	mutex_lock(&shared.lock);
	data = strbuf_detach(&shared.out, &size);
	is_answered = shared.answered == shared.asked;
	mutex_unlock(&shared.lock);

	if (size)
		watch.options.write(watch.options.arg, data, size);
	free(data);
	return is_answered;
}

static void ask(unsigned int what, u64 since)
{
	mutex_lock(&shared.lock);
	shared.asked++;
	shared.what |= what;
	shared.since = max(shared.since, since);
	mutex_unlock(&shared.lock);
	watch__wake();
}

/*
 * Call when the buffers have been written to @fd. Returns whether PERF_RECORD_FINISHED_ROUND
 * may follow, at which a reader delivers all that came before the last one.
 */
bool container_watch__end_round(int fd)
{
	u64 before = last_round;

	if (!is_running)
		return true;

	store__yield(fd);
	last_round = rdclock();
	if (watch.overwrites || !write_out())
		return false;

	ask(0, before);
	return true;
}

/* Write all that the file @fd needs, and wait until the store has its copies. */
void container_watch__end_file(int fd)
{
	struct pollfd answer = { .fd = answer_fd, .events = POLLIN };
	static u64 stuck_at = UINT64_MAX;
	eventfd_t count;

	if (!is_running)
		return;

	ask(ASK_END_FILE, 0);
	while (!write_out() && stuck_at != store__progress()) {
		u64 progress = store__progress();

		if (!poll(&answer, 1, PATIENCE_MS) && progress == store__progress()) {
			pr_warning("A container's files do not answer, and are not kept.\n");
			stuck_at = progress;
		}
		eventfd_read(answer_fd, &count);
	}
	store__yield(fd);
}

/* The next file begins with what the running tasks did in earlier ones. */
void container_watch__begin_file(void)
{
	if (is_running)
		ask(ASK_BEGIN_FILE, watch.overwrites ? last_round : 0);
}

/*
 * Call before and after a command of --control. While the events are off, the recording
 * hears nothing of what the tasks map.
 */
void container_watch__check_paused(struct evlist *evlist)
{
	static bool was_paused;
	static u64 last_on;
	bool is_paused = evlist__get_tracking_event(evlist)->disabled;

	if (is_running && !watch.overwrites && was_paused && !is_paused) {
		mutex_lock(&shared.lock);
		if (!(shared.what & ASK_RESUME))
			shared.paused = last_on;
		mutex_unlock(&shared.lock);
		ask(ASK_RESUME, 0);
	}
	was_paused = is_paused;
	if (!is_paused)
		last_on = rdclock();
}

/* Say what is missing. */
void container_watch__stop(void)
{
	if (!is_running)
		return;

	is_running = false;
	keep__warn();
	mutex_lock(&shared.lock);
	if (shared.has_lost)
		pr_warning("Tasks came too fast to keep all files of containers.\n");
	mutex_unlock(&shared.lock);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The time for which at least one of a set of tasks was on a CPU.
 *
 * A counter adds up its tasks, and so cannot tell two that ran together from
 * two that took turns. Their context switches do. A thread reads those, since
 * perf stat sleeps until its workload ends.
 */
#include "stat-on-cpu.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/ring_buffer.h>
#include <linux/time64.h>
#include <linux/zalloc.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "../perf-sys.h"
#include "debug.h"
#include "hashmap.h"
#include "mutex.h"

/* Holds 5000 switches in and out, and is within what any user may lock. */
#define BUFFER_SIZE	(256 * 1024)
#define READ_EVERY_MS	10
/* It takes an event for each thread on each CPU. */
#define MAX_EVENTS	16384

/* The tasks of one line of perf stat. */
struct task_set {
	int running;
	u64 since, total;
};

struct cpu_buffer {
	struct perf_event_mmap_page *page;
	int fd;
	u64 head, tail;
	/* NULL while the CPU runs none of the tasks. */
	struct task_set *current;
};

struct on_cpu {
	/* Between the reader and perf stat, for the buffers and sets. */
	struct mutex lock;
	pthread_t reader;
	int stop_fd;
	int *fds, nr_fds;
	struct cpu_buffer *buffers;
	int nr_buffers;
	struct task_set *sets;
	int nr_sets;
	/* From an event's id to its struct task_set. */
	struct hashmap ids;
	/* The time up to which the sets are known. */
	u64 now;
	bool lost;
};

static u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

static void run_on(struct on_cpu *on_cpu, struct cpu_buffer *buffer, struct task_set *next)
{
	struct task_set *prev = buffer->current;

	if (prev && !--prev->running)
		prev->total += on_cpu->now - prev->since;
	if (next && !next->running++)
		next->since = on_cpu->now;
	buffer->current = next;
}

/* Records may wrap, but none of their 64-bit words does. */
static void *buffer__word(struct cpu_buffer *buffer, u64 offset)
{
	return (char *)buffer->page + page_size + (buffer->tail + offset) % BUFFER_SIZE;
}

/* Every record ends with its time, and then its id. */
static u64 buffer__trailer(struct cpu_buffer *buffer, int from_end)
{
	struct perf_event_header *header = buffer__word(buffer, 0);

	return *(u64 *)buffer__word(buffer, header->size - from_end * sizeof(u64));
}

static struct cpu_buffer *oldest_buffer(struct on_cpu *on_cpu, u64 *time)
{
	struct cpu_buffer *oldest = NULL;

	for (int i = 0; i < on_cpu->nr_buffers; i++) {
		struct cpu_buffer *buffer = &on_cpu->buffers[i];

		if (buffer->tail != buffer->head && buffer__trailer(buffer, 2) <= *time) {
			*time = buffer__trailer(buffer, 2);
			oldest = buffer;
		}
	}
	return oldest;
}

static void catch_up(struct on_cpu *on_cpu)
{
	u64 now = monotonic_ns();

	for (int i = 0; i < on_cpu->nr_buffers; i++) {
		struct cpu_buffer *buffer = &on_cpu->buffers[i];

		if (!buffer->page)
			continue;
		buffer->head = ring_buffer_read_head(buffer->page);
		/* PERF_RECORD_LOST comes only with the next record, if there is one. */
		if (buffer->head - buffer->tail > BUFFER_SIZE - 128)
			on_cpu->lost = true;
	}

	for (;;) {
		u64 time = now;
		struct cpu_buffer *buffer = oldest_buffer(on_cpu, &time);
		struct perf_event_header *header;
		struct task_set *next = NULL;

		if (!buffer)
			break;

		header = buffer__word(buffer, 0);
		on_cpu->now = max(on_cpu->now, time);
		if (header->type == PERF_RECORD_SWITCH &&
		    !(header->misc & PERF_RECORD_MISC_SWITCH_OUT))
			hashmap__find(&on_cpu->ids, (long)buffer__trailer(buffer, 1), &next);
		if (header->type == PERF_RECORD_SWITCH || header->type == PERF_RECORD_EXIT)
			run_on(on_cpu, buffer, next);
		else if (header->type == PERF_RECORD_LOST)
			on_cpu->lost = true;

		buffer->tail += header->size;
		ring_buffer_write_tail(buffer->page, buffer->tail);
	}
	on_cpu->now = now;
}

static void *read_buffers(void *arg)
{
	struct on_cpu *on_cpu = arg;
	struct pollfd stop = { .fd = on_cpu->stop_fd, .events = POLLIN };

	while (poll(&stop, 1, READ_EVERY_MS) <= 0) {
		mutex_lock(&on_cpu->lock);
		catch_up(on_cpu);
		mutex_unlock(&on_cpu->lock);
	}
	return NULL;
}

static int start_reader(struct on_cpu *on_cpu)
{
	sigset_t all, old;
	int err;

	on_cpu->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (on_cpu->stop_fd < 0)
		return -1;

	/* Signals have to interrupt the main thread. */
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	err = pthread_create(&on_cpu->reader, NULL, read_buffers, on_cpu);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (err) {
		close(on_cpu->stop_fd);
		on_cpu->stop_fd = -1;
	}
	return err;
}

static int follow(struct on_cpu *on_cpu, struct task_set *set, pid_t tid, bool inherit,
		  struct cpu_buffer *buffer, int cpu)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_IDENTIFIER,
		.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID,
		.disabled = 1,
		.inherit = inherit,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.task = 1,
		.sample_id_all = 1,
		.use_clockid = 1,
		.context_switch = 1,
		.clockid = CLOCK_MONOTONIC,
	};
	struct { u64 count, running, id; } values;
	int fd = sys_perf_event_open(&attr, tid, cpu, /*group_fd=*/-1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno == ESRCH ? 0 : -1;
	on_cpu->fds[on_cpu->nr_fds++] = fd;

	if (!buffer->page) {
		void *page = mmap(NULL, page_size + BUFFER_SIZE, PROT_READ | PROT_WRITE,
				  MAP_SHARED, fd, 0);

		if (page == MAP_FAILED)
			return -1;
		buffer->page = page;
		buffer->fd = fd;
	} else if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, buffer->fd)) {
		return -1;
	}

	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) || read(fd, &values, sizeof(values)) < 0)
		return -1;

	/* It is on the CPU already, or records will say where it went. */
	if (values.running)
		run_on(on_cpu, buffer, set);

	return hashmap__add(&on_cpu->ids, (long)values.id, set);
}

static size_t hash_id(long id, void *ctx __maybe_unused)
{
	return id;
}

static bool equal_ids(long a, long b, void *ctx __maybe_unused)
{
	return a == b;
}

/**
 * on_cpu__new - Begin to follow tasks.
 * @threads: The tasks.
 * @per_thread: Keep a time for each of them, and not one for all.
 * @inherit: A task stands also for those that it starts.
 *
 * Return: NULL if they cannot be followed.
 */
struct on_cpu *on_cpu__new(struct perf_thread_map *threads, bool per_thread, bool inherit)
{
	struct perf_cpu_map *cpus = perf_cpu_map__new_online_cpus();
	int nr_threads = perf_thread_map__nr(threads), nr_cpus = perf_cpu_map__nr(cpus);
	struct on_cpu *on_cpu = zalloc(sizeof(*on_cpu));

	if (!on_cpu)
		goto fail;

	mutex_init(&on_cpu->lock);
	hashmap__init(&on_cpu->ids, hash_id, equal_ids, NULL);
	on_cpu->stop_fd = -1;
	if (!cpus || nr_threads > MAX_EVENTS / nr_cpus)
		goto fail;

	on_cpu->nr_sets = per_thread ? nr_threads : 1;
	on_cpu->sets = calloc(on_cpu->nr_sets, sizeof(*on_cpu->sets));
	on_cpu->fds = calloc(nr_threads * nr_cpus, sizeof(*on_cpu->fds));
	on_cpu->buffers = calloc(nr_cpus, sizeof(*on_cpu->buffers));
	if (!on_cpu->sets || !on_cpu->fds || !on_cpu->buffers)
		goto fail;

	on_cpu->nr_buffers = nr_cpus;
	on_cpu->now = monotonic_ns();
	for (int thread = 0; thread < nr_threads; thread++) {
		for (int i = 0; i < nr_cpus; i++) {
			if (follow(on_cpu, &on_cpu->sets[per_thread ? thread : 0],
				   perf_thread_map__pid(threads, thread), inherit,
				   &on_cpu->buffers[i], perf_cpu_map__cpu(cpus, i).cpu))
				goto fail;
		}
		catch_up(on_cpu);
	}

	if (start_reader(on_cpu))
		goto fail;

	perf_cpu_map__put(cpus);
	return on_cpu;

fail:
	pr_debug("Cannot follow the context switches of %d threads on %d CPUs\n",
		 nr_threads, nr_cpus);
	on_cpu__delete(on_cpu);
	perf_cpu_map__put(cpus);
	return NULL;
}

void on_cpu__delete(struct on_cpu *on_cpu)
{
	if (!on_cpu)
		return;

	if (on_cpu->stop_fd >= 0) {
		eventfd_write(on_cpu->stop_fd, 1);
		pthread_join(on_cpu->reader, NULL);
		close(on_cpu->stop_fd);
	}
	for (int i = 0; i < on_cpu->nr_buffers; i++) {
		if (on_cpu->buffers[i].page)
			munmap(on_cpu->buffers[i].page, page_size + BUFFER_SIZE);
	}
	for (int i = 0; i < on_cpu->nr_fds; i++)
		close(on_cpu->fds[i]);

	hashmap__clear(&on_cpu->ids);
	mutex_destroy(&on_cpu->lock);
	free(on_cpu->buffers);
	free(on_cpu->fds);
	free(on_cpu->sets);
	free(on_cpu);
}

/* Count from now. */
void on_cpu__reset(struct on_cpu *on_cpu)
{
	mutex_lock(&on_cpu->lock);
	catch_up(on_cpu);
	for (int i = 0; i < on_cpu->nr_sets; i++) {
		on_cpu->sets[i].total = 0;
		on_cpu->sets[i].since = on_cpu->now;
	}
	mutex_unlock(&on_cpu->lock);
}

/* Nanoseconds since on_cpu__reset(), or -1 if switches were lost. */
s64 on_cpu__time(struct on_cpu *on_cpu, int thread_idx)
{
	struct task_set *set = &on_cpu->sets[thread_idx < on_cpu->nr_sets ? thread_idx : 0];
	s64 time = -1;

	mutex_lock(&on_cpu->lock);
	catch_up(on_cpu);
	if (!on_cpu->lost)
		time = set->total + (set->running ? on_cpu->now - set->since : 0);
	mutex_unlock(&on_cpu->lock);
	return time;
}

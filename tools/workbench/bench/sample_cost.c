// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: sample_cost [SCENE]
 *
 * Prints "name instructions" for what a page fault sample costs, over the same
 * event only counting, and for paths that no event is open on. It needs one
 * instruction per nanosecond. A measure that the kernel refuses is left out.
 */
#include <err.h>
#include <signal.h>

#include "bpf_sampler.h"
#include "perf_test_task.h"

#define BASIC	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU)
#define BATCH	50
#define ROUNDS	41

static struct ring rings[10];
static struct bpf_sampler bpf;
/* As OpenTelemetry has it, with no attributes. */
static char context[28];
static __thread void *tag = context;

static int by_value(const void *a, const void *b)
{
	return (*(__u64 *)a > *(__u64 *)b) - (*(__u64 *)a < *(__u64 *)b);
}

/* Most batches have no timer tick in them, so the median has none. */
static double instructions(void (*operation)(void), int batch)
{
	__u64 times[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		__u64 start = clock_ns(CLOCK_MONOTONIC_RAW);

		for (int i = 0; i < batch; i++)
			operation();
		times[round] = clock_ns(CLOCK_MONOTONIC_RAW) - start;

		for (struct ring *r = rings; r < rings + 10 && r->page; r++)
			r->page->data_tail = r->page->data_head;
	}
	qsort(times, ROUNDS, sizeof(*times), by_value);
	return (double)times[ROUNDS / 2] / batch;
}

/* A read maps the zero page, which keeps the page allocator out of the count. */
static void fault(void)
{
	madvise(mark_pages, 1, MADV_DONTNEED);
	__atomic_load_n(mark_pages, __ATOMIC_RELAXED);
}

static void *sleeper(void *unused)
{
	pause();
	return NULL;
}

struct scene {
	const char *name;
	__u64 fields;
	int events, threads, depth;
	bool bpf;
};

static double faults_under(struct perf_event_attr attr, const struct scene *scene)
{
	int events = scene->events ?: 1, fds[10];
	double cost;

	for (int i = 0; i < events; i++) {
		fds[i] = event_open(&attr, -1, 0, -1);
		if (fds[i] == -EINVAL)
			exit(0);
		if (fds[i] < 0 || ring_map(&rings[i], fds[i], 64))
			errx(1, "%s: cannot open the event", scene->name);
		if (scene->bpf && attr.sample_period)
			bpf_sampler_attach(&bpf, fds[i]);
	}
	cost = instructions(fault, BATCH / events);
	if (attr.sample_period && !(scene->bpf ? *bpf.produced : rings[0].page->data_head))
		errx(1, "%s: no samples", scene->name);
	for (int i = 0; i < events; i++) {
		ring_unmap(&rings[i]);
		close(fds[i]);
	}
	return cost / events;
}

static int measure(long arg)
{
	struct scene *scene = (struct scene *)arg;
	struct perf_event_attr sampling = fault_attr(0), counting = sampling;
	struct perf_tag_source source = {
		(long)&tag - (long)__builtin_thread_pointer(), sizeof(context), 26,
		PERF_TAG_INDIRECT | PERF_TAG_SIZED
	};
	pthread_t thread;

	if (scene->depth-- > 0)
		return in_container(0, measure, arg);
	for (int i = 0; i < scene->threads; i++)
		if (pthread_create(&thread, NULL, sleeper, NULL))
			errx(1, "cannot start a thread");

	context[0] = 1;
	if (scene->fields & PERF_SAMPLE_TAG)
		prctl(PR_SET_PERF_TAG, &source, sizeof(source), -1, 0);

	counting.sample_period = 0;
	sampling.sample_type = scene->fields;
	sampling.use_clockid = !!(scene->fields & PERF_SAMPLE_TGID);
	sampling.clockid = sampling.use_clockid ? CLOCK_REALTIME : 0;
	sampling.clock_records = !!(scene->fields & PERF_SAMPLE_TASK_ID);
	/* The first mapping of the buffers reshapes the VMA tree, which each fault walks. */
	faults_under(counting, scene);
	printf("%s %.1f\n", scene->name,
	       faults_under(sampling, scene) - faults_under(counting, scene));
	return 0;
}

static void fork_and_exit(void)
{
	pid_t pid = fork();

	if (!pid)
		_exit(0);
	wait_exit(pid);
}

static void two_switches(void)
{
	sched_yield();
}

static void measure_without_events(void)
{
	pid_t partner;

	/* Under the fair class, who runs next and what that costs vary with history. */
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		err(1, "sched_setscheduler");
	printf("fork %.1f\n", instructions(fork_and_exit, 1));

	partner = fork();
	if (partner < 0)
		err(1, "fork");
	while (!partner)
		sched_yield();
	printf("switch %.1f\n", instructions(two_switches, BATCH) / 2);
	kill(partner, SIGKILL);
	wait(NULL);
}

int main(int argc, char **argv)
{
	struct scene scenes[] = {
		{ "ip", PERF_SAMPLE_IP },
		{ "basic", BASIC },
		{ "tgid", BASIC | PERF_SAMPLE_TGID },
		{ "all", BASIC | PERF_SAMPLE_TGID | PERF_SAMPLE_TASK_ID },
		{ "tag", BASIC | PERF_SAMPLE_TAG },
		{ "bpf", 0, .bpf = true },
		{ "threads-10", BASIC | PERF_SAMPLE_TGID, .threads = 10 },
		{ "threads-100", BASIC | PERF_SAMPLE_TGID, .threads = 100 },
		{ "events-10", BASIC | PERF_SAMPLE_TGID, .events = 10 },
		{ "depth-3", BASIC | PERF_SAMPLE_TGID, .depth = 3 },
		{ "depth-32", BASIC | PERF_SAMPLE_TGID, .depth = 32 },
	};

	setbuf(stdout, NULL);
	if (!marks_init())
		err(1, "mmap");
	if (argc == 1)
		measure_without_events();
	for (int i = 0; i < sizeof(scenes) / sizeof(*scenes); i++) {
		pid_t pid;

		if (argc > 1 && strcmp(argv[1], scenes[i].name))
			continue;
		pid = fork();
		if (!pid)
			_exit(measure((long)&scenes[i]));
		if (wait_exit(pid))
			return 1;
	}
	return 0;
}

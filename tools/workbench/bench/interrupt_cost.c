// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: interrupt_cost SCENE
 *
 * Runs a workload under a hardware event that samples, and under one that never
 * overflows. Prints the nanoseconds that a sample adds, which under icount are
 * instructions, and the branches or callers that it has.
 */
#include <err.h>

#include "perf_test.h"
#ifdef __x86_64__
#include "x86_lbr_loops.h"
#endif

#define NEVER		2000000000
#define DEPTH		16
#define BASIC		(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define BRANCHES(which)	.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK, \
			.branch_sample_type = PERF_SAMPLE_BRANCH_USER | (which)

static __attribute__((noipa)) void leaf(void)
{
}

static __attribute__((noipa, optimize("no-omit-frame-pointer"))) void loop(void)
{
	for (int i = 0; i < 4000000; i++)
		leaf();
}

static __attribute__((noipa, optimize("no-omit-frame-pointer"))) int descend(int depth)
{
	if (depth)
		return descend(depth - 1) ^ depth;
	loop();
	return 0;
}

static void deep_loop(void)
{
	descend(DEPTH);
}

#ifdef __x86_64__
/* With a filter for calls, software removes every second entry. */
static void half_filtered(void)
{
	far_return_loop(1000000, 1);
}
#endif

static void program(void)
{
	if (system("awk 'BEGIN { for (i = 0; i < 3000; i++) s[i % 7] = sprintf(\"%x\", i * i) }'"))
		errx(1, "awk failed");
}

static const struct scene {
	const char *name;
	void (*work)(void);
	struct perf_event_attr attr;
} scenes[] = {
#ifdef __x86_64__
	{ "calls", half_filtered, { BRANCHES(PERF_SAMPLE_BRANCH_ANY_CALL) } },
	{ "calls-summed", half_filtered,
	  { BRANCHES(PERF_SAMPLE_BRANCH_ANY_CALL | PERF_SAMPLE_BRANCH_CYCLES_SUM) } },
#endif
	{ "branches", loop, { BRANCHES(PERF_SAMPLE_BRANCH_ANY) } },
	{ "branches-program", program, { BRANCHES(PERF_SAMPLE_BRANCH_ANY), .inherit = 1 } },
	{ "chain", deep_loop,
	  { .sample_type = BASIC | PERF_SAMPLE_CALLCHAIN, .sample_max_stack = DEPTH } },
	{ "pebs-monotonic", loop,
	  { .sample_type = BASIC, .precise_ip = 2, .use_clockid = 1, .clockid = CLOCK_MONOTONIC } },
	{ "pebs-wall", loop,
	  { .sample_type = BASIC | PERF_SAMPLE_TGID, .precise_ip = 2, .use_clockid = 1,
	    .clockid = CLOCK_REALTIME } },
};

struct run {
	__u64 ns, samples, entries;
};

static struct run run(const struct scene *scene, __u64 period)
{
	struct perf_event_attr attr = scene->attr;
	static struct ring ring;
	struct run result = {};
	struct sample sample;
	int fd;

	attr.sample_period = period;
	attr.exclude_kernel = 1;
	attr.disabled = 1;
	fd = event_open(&attr, 0, 0, -1);
	/* Under half of the buffer fills, so nothing is woken. */
	if (fd < 0 || ring_map(&ring, fd, 2048))
		err(1, "cannot sample %s", scene->name);

	result.ns = clock_ns(CLOCK_MONOTONIC);
	event_enable(fd);
	scene->work();
	event_disable(fd);
	result.ns = clock_ns(CLOCK_MONOTONIC) - result.ns;

	while (ring_next_sample(&ring, &attr, &sample)) {
		result.samples++;
		/* A chain begins with its context. */
		result.entries += sample.nr_branches + sample.nr_ips - !!sample.nr_ips;
	}
	if (ring.lost || ring.throttles)
		errx(1, "samples were lost");
	ring_unmap(&ring);
	close(fd);
	return result;
}

int main(int argc, char **argv)
{
	const struct scene *scene = scenes;
	struct run counting, sampling;

	while (argc != 2 || strcmp(scene->name, argv[1]))
		if (++scene == scenes + sizeof(scenes) / sizeof(*scenes))
			errx(1, "no such scene");

	/* The first run pays for page faults. */
	run(scene, NEVER);
	counting = run(scene, NEVER);
	sampling = run(scene, 30011);
	if (!sampling.samples)
		errx(1, "no samples");
	printf("%.0f %.1f\n", (double)(sampling.ns - counting.ns) / sampling.samples,
	       (double)sampling.entries / sampling.samples);
	return 0;
}

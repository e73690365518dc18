// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: lbr_sample [sum]
 *
 * Samples a loop in which every second LBR entry is removed by software. Prints
 * the nanoseconds that one sample adds, which under icount are instructions,
 * and the entries per sample.
 */
#include <err.h>

#include "perf_test.h"
#include "x86_lbr_loops.h"

#define ROUNDS		100000
#define PERIOD		10007
#define NEVER		1000000000000ULL

struct run {
	__u64 ns, samples, entries;
};

static struct run run(__u64 period, __u64 flags)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.sample_period = period,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK,
		.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY_CALL | flags,
		.exclude_kernel = 1,
		.disabled = 1,
	};
	int fd = event_open(&attr, 0, -1, -1);
	static struct ring ring;
	struct run result = {};
	struct sample sample;

	/* Under half of the buffer fills, so nothing is woken. */
	if (fd < 0 || ring_map(&ring, fd, 256))
		err(1, "cannot sample the LBR");

	event_enable(fd);
	result.ns = clock_ns(CLOCK_MONOTONIC);
	far_return_loop(ROUNDS, 1);
	result.ns = clock_ns(CLOCK_MONOTONIC) - result.ns;
	event_disable(fd);

	while (ring_next_sample(&ring, &attr, &sample)) {
		result.samples++;
		result.entries += sample.nr_branches;
	}
	if (ring.lost)
		errx(1, "%llu samples were lost", ring.lost);
	ring_unmap(&ring);
	close(fd);
	return result;
}

int main(int argc, char **argv)
{
	__u64 flags = argc > 1 && !strcmp(argv[1], "sum") ? PERF_SAMPLE_BRANCH_CYCLES_SUM : 0;
	struct run counting = run(NEVER, flags), sampling = run(PERIOD, flags);

	if (!sampling.samples)
		errx(1, "no samples");
	printf("%.0f %.1f\n", (double)(sampling.ns - counting.ns) / sampling.samples,
	       (double)sampling.entries / sampling.samples);
	return 0;
}

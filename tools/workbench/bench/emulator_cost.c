// SPDX-License-Identifier: GPL-2.0
/*
 * A fixed amount of work, for timing the emulator from the outside.
 *
 * Usage: emulator_cost ROUNDS [PMU CONFIG PERIOD [BRANCH_SAMPLE_TYPE]]
 *
 * PMU is an attr.type or a name in sysfs. The event samples the work in user
 * and kernel mode, into buffers that are overwritten and so never fill.
 */
#include <ctype.h>
#include <err.h>

#include "perf_test.h"

#define PAGES		64
#define NUMBERS		2048

static unsigned int numbers[NUMBERS];

static int compare(const void *a, const void *b)
{
	unsigned int x = *(const unsigned int *)a, y = *(const unsigned int *)b;

	return (x > y) - (x < y);
}

/* Arithmetic, memory, short blocks with indirect calls, and some system calls. */
static void work(void)
{
	static unsigned int seed = 1;

	for (int pass = 0; pass < 16; pass++) {
		for (int i = 0; i < NUMBERS; i++) {
			seed = seed * 1664525 + 1013904223;
			numbers[i] += numbers[(seed >> 16) % NUMBERS] ^ seed;
		}
		syscall(__NR_getppid);
	}
	qsort(numbers, NUMBERS, sizeof(*numbers), compare);
}

/* Returns the position that advances as samples arrive. */
static const __u64 *start_sampling(int count, char **args)
{
	struct perf_event_attr attr = {
		.type = isdigit(*args[0]) ? atoi(args[0]) : pmu_type(args[0]),
		.config = strtoull(args[1], NULL, 0),
		.sample_period = strtoull(args[2], NULL, 0),
		.sample_type = PERF_SAMPLE_IP | (count > 3 ? PERF_SAMPLE_BRANCH_STACK : 0),
		.branch_sample_type = count > 3 ? strtoull(args[3], NULL, 0) : 0,
		.disabled = 1,
	};
	size_t size = PAGES * getpagesize(), length = size + getpagesize();
	int fd = event_open(&attr, 0, -1, -1);
	bool aux = !strncmp(args[0], "arm_spe", 7);
	struct perf_event_mmap_page *page;

	if (fd < 0)
		errx(1, "opening the event: %s", strerror(-fd));
	page = mmap(NULL, length, aux ? PROT_READ | PROT_WRITE : PROT_READ, MAP_SHARED, fd, 0);
	if (page == MAP_FAILED)
		err(1, "mapping the buffer");
	if (aux) {
		page->aux_offset = length;
		page->aux_size = size;
		if (mmap(NULL, size, PROT_READ, MAP_SHARED, fd, length) == MAP_FAILED)
			err(1, "mapping the AUX area");
	}
	event_enable(fd);
	return aux ? &page->aux_head : &page->data_head;
}

int main(int argc, char **argv)
{
	const __u64 *head;

	if (argc != 2 && argc != 5 && argc != 6)
		errx(2, "usage: emulator_cost ROUNDS [PMU CONFIG PERIOD [BRANCH_SAMPLE_TYPE]]");
	head = argc > 2 ? start_sampling(argc - 2, argv + 2) : NULL;

	for (long rounds = atol(argv[1]); rounds > 0; rounds--)
		work();

	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	if (head && !*head)
		errx(1, "no sample was taken");
	return 0;
}

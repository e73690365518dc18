// SPDX-License-Identifier: GPL-2.0
/*
 * The workload's hottest basic blocks, with their cycles, from LBR samples.
 *
 * Between two neighbouring entries the CPU ran straight from the older one's
 * target to the newer one's source, in the cycles of the newer one.
 *
 * The samples come every so many taken branches, so that each run of a block is
 * as likely to be seen as any other. Samples of cycles would favour slow blocks,
 * whose cycles would then count twice.
 */
#include "perf_test_pmu.h"
#include "symbols.h"
#include "../../workloads/workload.h"

/* Intel's BR_INST_RETIRED.NEAR_TAKEN. The generic event also counts those not taken. */
#define TAKEN_BRANCHES	0x20c4
#define SAMPLES		400
#define MAX_ROUNDS	1000
#define MAX_BLOCKS	1024
#define SHOWN		8

struct block {
	__u64 start, end;
	__u64 runs, cycles;
};

static struct block blocks[MAX_BLOCKS];
static size_t nr_blocks;
static __u64 total_cycles, cut_short;

static void add_block(__u64 start, __u64 end, unsigned int cycles)
{
	struct block *block = blocks;

	total_cycles += cycles;
	while (block < blocks + nr_blocks && (block->start != start || block->end != end))
		block++;
	if (block == blocks + MAX_BLOCKS)
		return;
	if (block == blocks + nr_blocks)
		blocks[nr_blocks++] = (struct block){ start, end };
	block->runs++;
	block->cycles += cycles;
}

static void add_sample(const struct sample *sample)
{
	const struct perf_branch_entry *entry = sample->branches;

	/* Not the newest entry, which may have the addresses of the one before. */
	for (__u64 i = 1; i + 1 < sample->nr_branches; i++) {
		if (entry[i].cycles)
			add_block(entry[i + 1].to, entry[i].from, entry[i].cycles);
		else
			cut_short++;
	}
}

static int hotter_first(const void *a, const void *b)
{
	const struct block *x = a, *y = b;

	return (x->cycles < y->cycles) - (x->cycles > y->cycles);
}

static void print_blocks(int samples)
{
	qsort(blocks, nr_blocks, sizeof(*blocks), hotter_first);
	printf("Hottest basic blocks, from %d LBR samples\n", samples);
	printf("%7s %8s %11s  %s\n", "share", "runs", "cycles/run", "block");
	for (size_t i = 0; i < nr_blocks && i < SHOWN; i++) {
		const struct block *block = &blocks[i];
		__u64 offset;
		const char *name = symbol_name(block->start, &offset);

		printf("%6.1f%% %8llu %11.1f  %s+0x%llx..0x%llx\n",
		       100.0 * block->cycles / total_cycles, block->runs,
		       (double)block->cycles / block->runs, name, offset,
		       offset + block->end - block->start);
	}
	printf("Left out: %llu runs of unknown length, as when the kernel cut in.\n", cut_short);
	puts("Emulated cycles follow the host's speed; with ICOUNT=1, the instructions run.");
}

int main(void)
{
	struct perf_event_attr attr;
	static struct ring ring;
	struct sample sample;
	struct core_pmu pmu;
	int fd, samples = 0;

	if (!pin_to_core_pmu(&pmu) || !pmu_has(pmu.name, "caps", "branch_cycles")) {
		puts("No basic blocks: the core PMU has no caps/branch_cycles.");
		return 0;
	}

	attr = (struct perf_event_attr){ .type = pmu_type(pmu.name), .config = TAKEN_BRANCHES };
	attr.sample_period = 10007;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_ANY |
				  PERF_SAMPLE_BRANCH_CYCLES_SUM;
	attr.exclude_kernel = 1;
	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	if (fd < 0 || ring_map(&ring, fd, 64))
		err(1, "cannot sample branches");

	for (int round = 0; round < MAX_ROUNDS && samples < SAMPLES; round++) {
		event_enable(fd);
		workload_work(20000000);
		event_disable(fd);
		for (; ring_next_sample(&ring, &attr, &sample); samples++)
			add_sample(&sample);
	}
	if (!nr_blocks)
		errx(1, "no branch came with cycles");

	print_blocks(samples);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * spe_cost work ROWS		run so much of the demo's workload
 * spe_cost sample ROWS PERIOD	run it under spe_sample_0, and parse the samples
 * spe_cost hold COMMAND...	run a command while an spe_sample_0 event is open
 * spe_cost count COMMAND...	run a command, and print "instructions records"
 *
 * The counts are the core PMU's for all of CPU 0, so the guest has only that one.
 */
#include "workload.h"

#define SAMPLE_FILTRATE	0x4002

static struct perf_event_attr attr = {
	.sample_type	= PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TGID | PERF_SAMPLE_TIME |
			  PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_ADDR |
			  PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_SIMD_FLAGS,
	.exclude_kernel	= 1,
};

static struct ring ring;

static __u32 work(int rows)
{
	int row[2][WORKLOAD_WIDTH] = {};
	__u32 crc = 0;

	for (int y = 0; y < rows; y++) {
		render(row[0], 2.0f * y / rows - 1);
		for (int pass = 0; pass < 16; pass++)
			blur(row[!(pass & 1)], row[pass & 1], WORKLOAD_WIDTH);
		crc = checksum(crc, row[0]);
	}
	return crc;
}

static int open_spe(__u64 period)
{
	int fd;

	attr.type = pmu_type("spe_sample_0");
	attr.sample_period = period;
	fd = event_open(&attr, 0, -1, -1);
	errno = fd < 0 ? -fd : -ring_map(&ring, fd, 512);
	if (errno)
		err(1, "opening spe_sample_0");
	return fd;
}

static int sample(int rows, __u64 period)
{
	int fd = open_spe(period), samples = 0;
	struct sample s;

	work(rows);
	event_disable(fd);
	while (ring_next_sample(&ring, &attr, &s))
		samples++;
	if (!samples || samples * period != event_count(fd))
		errx(1, "records were lost");
	return 0;
}

static int counter(__u32 type, __u64 config)
{
	struct perf_event_attr counting = { .type = type, .config = config, .pinned = 1 };
	int fd = event_open(&counting, -1, 0, -1);

	if (fd < 0)
		errx(1, "cannot count event %#llx: %s", config, strerror(-fd));
	return fd;
}

static void run(char **command)
{
	pid_t pid = fork();

	if (!pid) {
		dup2(STDERR_FILENO, STDOUT_FILENO);
		execvp(command[0], command);
		err(127, "%s", command[0]);
	}
	if (wait_exit(pid))
		errx(1, "%s failed", command[0]);
}

static int count(char **command)
{
	int records = counter(PERF_TYPE_RAW, SAMPLE_FILTRATE);
	int instructions = counter(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);

	run(command);
	printf("%llu %llu\n", event_count(instructions), event_count(records));
	return 0;
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], "work")) {
		work(atoi(argv[2]));
		return 0;
	}
	if (argc == 4 && !strcmp(argv[1], "sample"))
		return sample(atoi(argv[2]), strtoull(argv[3], NULL, 0));
	if (argc > 2 && !strcmp(argv[1], "hold")) {
		open_spe(1 << 20);
		run(argv + 2);
		return 0;
	}
	if (argc > 2 && !strcmp(argv[1], "count"))
		return count(argv + 2);
	errx(2, "usage: spe_cost work ROWS | sample ROWS PERIOD | {hold|count} COMMAND...");
}

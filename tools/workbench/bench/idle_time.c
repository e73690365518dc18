// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: idle_time BURST_US...
 *
 * For each burst length, be busy 30% of the time at several phases of the tick.
 * Prints one line per run: the burst, then the idle percentage according to
 * reference cycles and to /proc/stat.
 */
#include <err.h>

#include "perf_test_ref.h"

#define BUSY_PERCENT	30
/* A quarter of a period apart, so that some bursts of 30% cover the tick. */
#define PHASES		4
/* /proc/stat counts in units of 10 ms. */
#define RUN_NS		NS_PER_S

struct ticks {
	unsigned long long idle, total;
};

static struct ticks read_ticks(void)
{
	FILE *file = fopen("/proc/stat", "r");
	unsigned long long field;
	struct ticks ticks = {};

	if (!file || fscanf(file, "cpu") == EOF)
		err(1, "/proc/stat");
	/* user, nice, system, idle, iowait, irq, softirq and steal */
	for (int i = 0; i < 8 && fscanf(file, "%llu", &field) == 1; i++) {
		ticks.total += field;
		if (i == 3 || i == 4)
			ticks.idle += field;
	}
	fclose(file);
	return ticks;
}

static void measure(int fd, long long hz, __u64 burst, int phase)
{
	__u64 period = burst * 100 / BUSY_PERCENT;
	__u64 start = bursts_begin(period * (2 * phase + 1) / (2 * PHASES));
	struct ticks before = read_ticks(), after;
	struct ref_reading reading = ref_read(fd);
	double idle;

	bursts_run(start, burst, period, (RUN_NS + period / 2) / period);
	idle = ref_idle_since(fd, hz, reading);
	after = read_ticks();
	printf("%llu %.2f %.2f\n", burst / NS_PER_US, idle,
	       100.0 * (after.idle - before.idle) / (after.total - before.total));
}

int main(int argc, char **argv)
{
	struct perf_event_attr attr;
	struct core_pmu pmu;
	int fd;

	if (!pin_to_core_pmu(&pmu) || !ref_hz(&pmu))
		errx(1, "the core PMU has no caps/ref_cycles_hz");
	attr = core_pmu_event(&pmu, PERF_COUNT_HW_REF_CPU_CYCLES);
	fd = event_open(&attr, -1, pmu.cpu, -1);
	if (fd < 0)
		errx(1, "ref-cycles: %s", strerror(-fd));

	for (int i = 1; i < argc; i++) {
		__u64 burst = strtoull(argv[i], NULL, 0) * NS_PER_US;

		if (!burst || burst > RUN_NS * BUSY_PERCENT / 100)
			errx(2, "%s is no burst length in microseconds", argv[i]);
		for (int phase = 0; phase < PHASES; phase++)
			measure(fd, ref_hz(&pmu), burst, phase);
	}
	return 0;
}

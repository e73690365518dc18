// SPDX-License-Identifier: GPL-2.0
/* Say how much of each function of the workload is SIMD, and how full its vectors are. */
#include "symbols.h"
#include "../../workloads/workload.h"

#define SAMPLES		2000
/* Pictures between two looks at the ring: several periods' worth. */
#define PICTURES	8
#define MAX_FUNCTIONS	64
#define VECTOR_BITS	512

static struct perf_event_attr attr = {
	.config		= 1 << 16,	/* jitter */
	.sample_period	= 262144,	/* 30,000 a second at 8e9 operations */
	.sample_type	= PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS,
	.disabled	= 1,
	.exclude_kernel	= 1,
};

static struct function {
	const char *name;
	int samples, simd, predicated, partial, empty, width;
} functions[MAX_FUNCTIONS];

static struct ring ring;

static void account(const struct sample *s)
{
	struct function *f = functions;
	__u64 offset;
	const char *name = symbol_name(s->ip, &offset);

	while (f->name && f->name != name)
		if (++f == functions + MAX_FUNCTIONS)
			return;

	f->name = name;
	f->samples++;
	f->simd += s->simd.isa != PERF_SIMD_ISA_NONE;
	f->predicated += s->simd.pred != PERF_SIMD_PRED_NA && s->simd.pred != PERF_SIMD_PRED_NONE;
	f->partial += s->simd.pred == PERF_SIMD_PRED_PARTIAL;
	f->empty += s->simd.pred == PERF_SIMD_PRED_EMPTY;
	if (s->simd.width > f->width)
		f->width = s->simd.width;
}

static int by_samples(const void *a, const void *b)
{
	return ((const struct function *)b)->samples - ((const struct function *)a)->samples;
}

static void show(const struct function *f)
{
	printf("%-12s %8d %6.1f%%", f->name, f->samples, 100.0 * f->simd / f->samples);
	if (f->predicated)
		printf(" %6d %7.1f%% %6.1f%%\n", f->width, 100.0 * f->partial / f->predicated,
		       100.0 * f->empty / f->predicated);
	else
		printf(" %6s %8s %7s\n", "-", "-", "-");
}

/* Brighten the pixels that are dark. Most vectors have none, and no lane to work on. */
WORKLOAD_STAGE WORKLOAD_VECTOR static void brighten(int *row, int width)
{
	for (int x = 0; x < width; x++)
		if (row[x] < 16)
			row[x] = 16;
}

static void draw_picture(int *row)
{
	workload_work(100000);
	for (int y = 0; y < 16 * WORKLOAD_HEIGHT; y++) {
		row[y % WORKLOAD_WIDTH] = 0;
		brighten(row, WORKLOAD_WIDTH);
	}
}

int main(void)
{
	int type = pmu_type("spe_sample_0"), row[WORKLOAD_WIDTH], total = 0, fd;
	struct sample s;
	long long cpu;

	if (type < 0)
		errx(1, "there is no spe_sample_0 PMU, as on stock Linux");
	if (read_number(&cpu, PMU_SYSFS "/spe_sample_0/cpumask") || pin_to_cpu(cpu))
		err(1, "moving to a CPU with SPE");
	attr.type = type;
	fd = event_open(&attr, 0, -1, -1);
	errno = fd < 0 ? -fd : -ring_map(&ring, fd, 64);
	if (errno)
		err(1, "opening spe_sample_0");
	prctl(PR_SVE_SET_VL, VECTOR_BITS / 8);
	memset(row, 1, sizeof(row));

	for (int round = 0; total < SAMPLES; round++) {
		if (round == SAMPLES)
			errx(1, "only %d samples", total);
		event_enable(fd);
		for (int i = 0; i < PICTURES; i++)
			draw_picture(row);
		event_disable(fd);
		for (; ring_next_sample(&ring, &attr, &s); total++)
			account(&s);
	}

	qsort(functions, MAX_FUNCTIONS, sizeof(*functions), by_samples);
	printf("%d samples from spe_sample_0. Partial and empty are shares of predicated ones:\n\n",
	       total);
	printf("%-12s %8s %7s %6s %8s %7s\n", "function", "samples", "SIMD", "bits", "partial",
	       "empty");
	for (int i = 0; i < MAX_FUNCTIONS && functions[i].samples >= total / 100; i++)
		show(&functions[i]);
	return 0;
}

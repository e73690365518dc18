// SPDX-License-Identifier: GPL-2.0
/* Say how much of the floating-point work of three functions is vectorized. */
#include "symbols.h"
#include "../../workloads/workload.h"

#define SAMPLES		1500
#define LENGTH		(16 * WORKLOAD_WIDTH)

static struct perf_event_attr attr = {
	.type		= PERF_TYPE_SOFTWARE,
	.config		= PERF_COUNT_SW_CPU_CLOCK,
	.sample_period	= 500000,
	.sample_type	= PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP,
	.exclude_kernel	= 1,
};

static struct function {
	const char *name;
	double samples, simd, operations, packed;
} functions[] = { { "scale" }, { "render" }, { "blur" } };

static struct ring ring;

WORKLOAD_STAGE WORKLOAD_VECTOR static void scale(float *restrict to, const float *from, float by)
{
	for (int x = 0; x < LENGTH; x++)
		to[x] = from[x] * by + 1;
}

static void account(struct function *f, const struct sample *s)
{
	int lanes = s->op.active == PERF_SIMD_OP_ACTIVE_UNKNOWN ? s->op.lanes : s->op.active;
	int operations = s->op.kind == PERF_SIMD_OP_KIND_FP ? lanes << s->op.fused : 0;

	f->samples++;
	f->simd += s->simd.isa != PERF_SIMD_ISA_NONE;
	f->operations += operations;
	f->packed += s->op.lanes > 1 && !s->op.serial ? operations : 0;
}

int main(void)
{
	const struct function *end = functions + sizeof(functions) / sizeof(*functions);
	int fd = event_open(&attr, 0, -1, -1), total = 0;
	static float to[LENGTH], from[LENGTH];
	struct sample s;
	__u64 offset;

	errno = fd < 0 ? -fd : -ring_map(&ring, fd, 16);
	if (errno)
		err(1, "opening cpu-clock with the new fields, which stock Linux refuses");

	while (total < SAMPLES) {
		workload_work(100000);
		for (int i = 0; i < 100; i++)
			scale(to, from, 0.5f);
		for (; ring_next_sample(&ring, &attr, &s); total++)
			for (struct function *f = functions; f < end; f++)
				if (!strcmp(f->name, symbol_name(s.ip, &offset)))
					account(f, &s);
	}

	printf("Vectorization, estimated from %d cpu-clock samples:\n\n", total);
	printf("%-12s %8s %7s  %s\n", "function", "samples", "SIMD", "floating point");
	for (const struct function *f = functions; f < end; f++) {
		printf("%-12s %8.0f %6.1f%%  ", f->name, f->samples,
		       100 * f->simd / (f->samples ?: 1));
		if (f->operations)
			printf("%.0f%% packed\n", 100 * f->packed / f->operations);
		else
			printf("none\n");
	}
	return 0;
}

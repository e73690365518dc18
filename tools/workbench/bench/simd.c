// SPDX-License-Identifier: GPL-2.0
/*
 * What the two SIMD words add to a sample. Under ICOUNT=1 a nanosecond is
 * an instruction. Prints, per kind of text: name, cost without, cost with, word.
 */
#include "simd_test.h"

#define BATCHES	8
#define SAMPLES	64

static const struct {
	const char *name;
	struct code code;
} kinds[] = {
#ifdef __aarch64__
	{ "integer", CODE("\x20\x00\x02\x8b") },
	{ "scalar floating point", CODE(SCALAR_INSN) },
	{ "Advanced SIMD, 128 bits", CODE(VECTOR_INSN) },
	{ "Advanced SIMD, 64 bits", CODE("\x20\x84\x22\x0e") },
	{ "SVE, predicated", CODE("\x20\x00\xa2\x65") },
	{ "SME", CODE("\xff\x00\x08\xc0") },
#else
	{ "integer", CODE("\x01\xd8") },
	{ "scalar floating point", CODE(SCALAR_INSN) },
	{ "SSE", CODE("\x66\x0f\x38\x00\xc1") },
	{ "SSE, 4 prefixes", CODE("\x2e\x2e\x2e\x66\x0f\x38\x00\xc1") },
	{ "AVX2", CODE("\xc4\xe2\x75\x00\xc2") },
	{ "AVX-512", CODE("\x62\xf1\x74\x48\x58\xc2") },
#endif
};

static void call(const void *code)
{
	((void (*)(void))code)();
}

static void fault_in_kernel(const void *page)
{
	madvise((void *)page, getpagesize(), MADV_DONTNEED);
	if (!getcwd((char *)page, getpagesize()))
		exit(1);
}

/* The cheapest batch is the one that no timer interrupt hit. */
static __u64 cost(struct perf_event_attr attr, void (*run)(const void *), void *arg, __u64 *word)
{
	int fd = event_open(&attr, 0, -1, -1);
	static struct ring ring;
	__u64 best = ~0ULL;
	struct sample s;

	if (fd < 0 || ring_map(&ring, fd, 8)) {
		perror("cannot sample");
		exit(1);
	}
	for (int batch = 0; batch < BATCHES; batch++) {
		__u64 time = clock_ns(CLOCK_MONOTONIC);
		int samples = 0;

		for (int i = 0; i < SAMPLES; i++)
			run(arg);
		time = clock_ns(CLOCK_MONOTONIC) - time;
		for (; ring_next_sample(&ring, &attr, &s); samples++)
			*word = s.simd.val;
		if (samples == SAMPLES && time < best)
			best = time;
	}
	if (best == ~0ULL) {
		fprintf(stderr, "no batch had %d samples\n", SAMPLES);
		exit(1);
	}
	ring_unmap(&ring);
	close(fd);
	return (best + SAMPLES / 2) / SAMPLES;
}

static void row(const char *name, struct perf_event_attr attr, void (*run)(const void *), void *arg)
{
	__u64 word, without = cost(attr, run, arg, &word), with;

	attr.sample_type |= PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP;
	with = cost(attr, run, arg, &word);
	printf("%s|%llu|%llu|%#llx\n", name, without, with, word);
}

static void code_row(const char *name, char *code)
{
	row(name, breakpoint_attr(code, PERF_SAMPLE_IP), run_until_trap, code);
}

int main(void)
{
	struct perf_event_attr faults = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP,
		.exclude_user = 1,
	};
	size_t page = getpagesize();
	char *text, *last;

	for (size_t i = 0; i < sizeof(kinds) / sizeof(*kinds); i++) {
		text = text_map();
		text_put(text, kinds[i].code);
		code_row(kinds[i].name, text);
	}
	row("kernel text", faults, fault_in_kernel, text_map());

	text = text_map();
	last = text + page - CODE(VECTOR_INSN).size;
	text_put(last, CODE(VECTOR_INSN));
	code_row("last in its page", last);
	mprotect(text + page, page, PROT_NONE);
	code_row("last before a hole", last);

	/* No trap ends these two, since its handler would read the text as well. */
	text_put(text, CODE(VECTOR_INSN RETURN_INSN));
	row("readable", breakpoint_attr(text, PERF_SAMPLE_IP), call, text);
	mprotect(text, page, PROT_EXEC);
	row("execute-only", breakpoint_attr(text, PERF_SAMPLE_IP), call, text);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS: its layout, the events that have it, and the text
 * that the kernel may and may not read for it.
 */
#define _GNU_SOURCE
#include <pthread.h>

#include "simd_test.h"
#include "../kselftest_harness.h"

#define WORD(...)	(((union perf_simd_flags){ __VA_ARGS__ }).val)

TEST(stock_union_matches_macros)
{
	EXPECT_EQ(8, sizeof(union perf_simd_flags));

	EXPECT_EQ(0xff, PERF_SIMD_ISA_MASK);
	EXPECT_EQ(PERF_SIMD_ISA_MASK, WORD(.isa = 0xff));
	EXPECT_EQ(1ULL << PERF_SIMD_ISA_SHIFT, WORD(.isa = 1));

	EXPECT_EQ(0xf00, PERF_SIMD_PRED_MASK);
	EXPECT_EQ(PERF_SIMD_PRED_MASK, WORD(.pred = 0xf));
	EXPECT_EQ(1ULL << PERF_SIMD_PRED_SHIFT, WORD(.pred = 1));

	EXPECT_EQ(0xf000, PERF_SIMD_SOURCE_MASK);
	EXPECT_EQ(PERF_SIMD_SOURCE_MASK, WORD(.source = 0xf));
	EXPECT_EQ(1ULL << PERF_SIMD_SOURCE_SHIFT, WORD(.source = 1));

	EXPECT_EQ(0xffff0000, PERF_SIMD_WIDTH_MASK);
	EXPECT_EQ(PERF_SIMD_WIDTH_MASK, WORD(.width = 0xffff));
	EXPECT_EQ(1ULL << PERF_SIMD_WIDTH_SHIFT, WORD(.width = 1));
}

TEST(stock_numbers_are_fixed)
{
	EXPECT_EQ(1U << 29, PERF_SAMPLE_SIMD_FLAGS);
	EXPECT_EQ(0, PERF_SIMD_ISA_NONE);
	EXPECT_EQ(SVE, PERF_SIMD_ISA_SVE);
	EXPECT_EQ(SME, PERF_SIMD_ISA_SME);
	EXPECT_EQ(ASIMD, PERF_SIMD_ISA_ASIMD);
	EXPECT_EQ(MMX, PERF_SIMD_ISA_MMX);
	EXPECT_EQ(SSE, PERF_SIMD_ISA_SSE);
	EXPECT_EQ(AVX, PERF_SIMD_ISA_AVX);
	EXPECT_EQ(AVX512, PERF_SIMD_ISA_AVX512);
	EXPECT_EQ(AMX, PERF_SIMD_ISA_AMX);
	EXPECT_EQ(0, PERF_SIMD_PRED_NA);
	EXPECT_EQ(1, PERF_SIMD_PRED_PARTIAL);
	EXPECT_EQ(2, PERF_SIMD_PRED_EMPTY);
	EXPECT_EQ(3, PERF_SIMD_PRED_FULL);
	EXPECT_EQ(4, PERF_SIMD_PRED_NONE);
	EXPECT_EQ(0, PERF_SIMD_SOURCE_NONE);
	EXPECT_EQ(1, PERF_SIMD_SOURCE_HW);
	EXPECT_EQ(2, PERF_SIMD_SOURCE_DECODED);
}

TEST(opens_on_every_architecture)
{
	struct perf_event_attr attr = fault_attr();

	EXPECT_EQ(0, event_errno(&attr));
}

/* Two pages of text, which start with a vector instruction. */
FIXTURE(text) {
	char *text;
	size_t page;
	struct ring ring;
};

FIXTURE_SETUP(text)
{
	if (!HAS_DECODER)
		SKIP(return, "this architecture has no decoder");
	self->page = getpagesize();
	self->text = text_map();
	text_put(self->text, CODE(VECTOR_INSN));
}

FIXTURE_TEARDOWN(text)
{
	ring_unmap(&self->ring);
}

TEST_F(text, place_in_the_record)
{
	struct perf_event_attr attr =
		breakpoint_attr(self->text, PERF_SAMPLE_CODE_PAGE_SIZE | PERF_SAMPLE_TGID |
					    PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_AUX);
	const __u64 *words = self->ring.record.words;
	const struct perf_event_header *header;
	int fd = event_open(&attr, 0, -1, -1);

	if (!kernel_has_fields(PERF_SAMPLE_TGID))
		SKIP(return, NEEDS_FIELDS);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&self->ring, fd, 1));
	run_until_trap(self->text);

	header = ring_next(&self->ring);
	ASSERT_TRUE(!!header);
	EXPECT_EQ(PERF_RECORD_SAMPLE, header->type);
	ASSERT_EQ(6 * sizeof(__u64), header->size);
	EXPECT_EQ(self->page, words[1]);
	EXPECT_EQ(getpid(), (__u32)words[2]);
	EXPECT_EQ(VECTOR_FLAGS, words[4]);
	/* The size of the AUX data */
	EXPECT_EQ(0, words[5]);
}

TEST_F(text, not_in_sample_id)
{
	struct perf_event_attr attr = breakpoint_attr(self->text, PERF_SAMPLE_SIMD_FLAGS);
	const struct perf_event_header *header;
	int fd;

	attr.comm = 1;
	attr.sample_id_all = 1;
	fd = event_open(&attr, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&self->ring, fd, 1));
	ASSERT_EQ(0, prctl(PR_SET_NAME, "simd"));

	header = ring_next(&self->ring);
	ASSERT_TRUE(!!header);
	EXPECT_EQ(PERF_RECORD_COMM, header->type);
	/* The header, the ids and the name */
	EXPECT_EQ(3 * sizeof(__u64), header->size);
}

TEST_F(text, without_sample_ip)
{
	struct perf_event_attr attr = breakpoint_attr(self->text, PERF_SAMPLE_SIMD_FLAGS);

	EXPECT_EQ(VECTOR_FLAGS, flags_of_event(&attr, self->text, self->text));
}

TEST_F(text, unprivileged)
{
	long long paranoid = 0;

	ASSERT_EQ(0, read_number(&paranoid, "/proc/sys/kernel/perf_event_paranoid"));
	if (paranoid > 2)
		SKIP(return, "perf_event_paranoid is %lld", paranoid);
	ASSERT_EQ(0, become_nobody());
	EXPECT_EQ(VECTOR_FLAGS, flags_at(self->text));
}

TEST_F(text, rewritten)
{
	EXPECT_EQ(VECTOR_FLAGS, flags_at(self->text));
	text_put(self->text, CODE(SCALAR_INSN));
	EXPECT_EQ(SCALAR, flags_at(self->text));
}

TEST_F(text, last_before_a_hole)
{
	char *last = self->text + self->page - CODE(VECTOR_INSN).size;

	text_put(last, CODE(VECTOR_INSN));
	ASSERT_EQ(0, mprotect(self->text + self->page, self->page, PROT_NONE));
	EXPECT_EQ(VECTOR_FLAGS, flags_at(last));
}

TEST_F(text, execute_only)
{
	ASSERT_EQ(VECTOR_FLAGS, flags_at(self->text));
	ASSERT_EQ(0, mprotect(self->text, self->page, PROT_EXEC));
	if (is_readable(self->text))
		SKIP(return, "no execute-only memory");
	EXPECT_EQ(0, flags_at(self->text));
}

/* The sample is on the fault that is about to bring the text in. */
TEST_F(text, not_resident)
{
	struct perf_event_attr attr = fault_attr();
	int fd = memfd_create("text", 0);
	char *text;

	ASSERT_EQ(self->page, write(fd, self->text, self->page));
	text = mmap(NULL, self->page, PROT_READ | PROT_EXEC, MAP_SHARED, fd, 0);
	ASSERT_FALSE(text == MAP_FAILED);
	EXPECT_EQ(0, flags_of_event(&attr, text, text));
	EXPECT_EQ(VECTOR_FLAGS, flags_at(text));
}

/* Returns whether the kernel took a fault, and was sampled on it. */
static bool sample_kernel(struct ring *ring, int fd, struct perf_event_attr *attr, struct sample *s)
{
	char *fresh = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (ring_map(ring, fd, 1) || !getcwd(fresh, getpagesize()))
		return false;
	while (ring_next_sample(ring, attr, s))
		if (sample_cpumode(s) == PERF_RECORD_MISC_KERNEL)
			return true;
	return false;
}

TEST_F(text, kernel)
{
	struct perf_event_attr attr = fault_attr();
	struct sample s = { };
	int fd;

	attr.exclude_kernel = 0;
	fd = event_open(&attr, 0, -1, -1);
	if (fd == -EACCES)
		SKIP(return, "may not profile the kernel");
	ASSERT_LE(0, fd);
	ASSERT_TRUE(sample_kernel(&self->ring, fd, &attr, &s));
	EXPECT_EQ(SCALAR, s.simd.val);

	/* A task that jumps there learns nothing of it, nor does its profiler. */
	if (sizeof(void *) == sizeof(s.ip)) {
		void *ip = (void *)(uintptr_t)s.ip;
		__u64 flags = flags_of_event(&attr, ip, ip);

		/* x86 does not count such a fault. */
		EXPECT_TRUE(flags == 0 || flags == NO_SAMPLE);
	}
}

#define RUNS		8
#define RUN_LENGTH	8
#define ENOUGH_SAMPLES	30

/* Interrupts hit code made at run time: runs of vector and of scalar instructions. */
FIXTURE(interrupt) {
	char *text, *end;
	struct ring ring;
};

FIXTURE_VARIANT(interrupt) {
	__u32 type;
	__u64 config;
	/* Another thread keeps unmapping the text. */
	bool vanishing;
};

FIXTURE_VARIANT_ADD(interrupt, cpu_clock) {
	PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK
};

FIXTURE_VARIANT_ADD(interrupt, cycles) {
	PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES
};

FIXTURE_VARIANT_ADD(interrupt, cycles_vanishing) {
	PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, true
};

FIXTURE_SETUP(interrupt)
{
	int fd = memfd_create("text", 0);
	char *at;

	if (!HAS_DECODER)
		SKIP(return, "this architecture has no decoder");
	ASSERT_EQ(0, ftruncate(fd, getpagesize()));
	at = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE | PROT_EXEC, MAP_SHARED, fd, 0);
	ASSERT_FALSE(at == MAP_FAILED);

	self->text = at;
	for (int run = 0; run < RUNS; run++) {
		for (int i = 0; i < RUN_LENGTH; i++)
			at = run % 2 ? text_put(at, CODE(VECTOR_INSN)) :
				       text_put(at, CODE(SCALAR_INSN));
		/* An emulator may take interrupts only after a branch. */
		at = text_put(at, CODE(JUMP_TO_NEXT));
	}
	self->end = text_put(at, CODE(RETURN_INSN));
}

FIXTURE_TEARDOWN(interrupt)
{
	ring_unmap(&self->ring);
}

/* Runs until the test's process ends. */
static void *unmap_text(void *text)
{
	while (!madvise(text, getpagesize(), MADV_DONTNEED))
		usleep(100);
	return NULL;
}

TEST_F(interrupt, flags_match_ip)
{
	struct perf_event_attr attr = {
		.type = variant->type,
		.config = variant->config,
		.sample_period = 1000003,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_SIMD_FLAGS,
		.exclude_kernel = 1,
	};
	int fd, vector = 0, scalar = 0;
	struct code insn = CODE(VECTOR_INSN);
	pthread_t thread;
	struct sample s;

	stay_with_event(&attr);
	fd = event_open(&attr, 0, -1, -1);
	if (fd == -ENOENT || fd == -EOPNOTSUPP)
		SKIP(return, "no such sampling event");
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ring_map(&self->ring, fd, 4));
	if (variant->vanishing)
		ASSERT_EQ(0, pthread_create(&thread, NULL, unmap_text, self->text));

	while (vector < ENOUGH_SAMPLES || scalar < ENOUGH_SAMPLES) {
		for (int i = 0; i < 1000; i++)
			((void (*)(void))self->text)();

		while (ring_next_sample(&self->ring, &attr, &s)) {
			if (sample_cpumode(&s) != PERF_RECORD_MISC_USER)
				ASSERT_EQ(0, s.simd.val);
			if (s.ip < (uintptr_t)self->text || s.ip >= (uintptr_t)self->end ||
			    (variant->vanishing && !s.simd.val))
				continue;
			if (!memcmp((void *)(uintptr_t)s.ip, insn.bytes, insn.size)) {
				ASSERT_EQ(VECTOR_FLAGS, s.simd.val);
				vector++;
			} else {
				ASSERT_EQ(SCALAR, s.simd.val);
				scalar++;
			}
		}
	}
}

TEST_HARNESS_MAIN

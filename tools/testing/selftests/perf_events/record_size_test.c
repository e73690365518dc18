// SPDX-License-Identifier: GPL-2.0
/*
 * A record's size is a multiple of 8 that fits 16 bits, whatever its fields
 * hold. ring_next_sample() checks that they add up to that size.
 */
#include <linux/bpf.h>

#include "../kselftest_harness.h"
#include "perf_test_task.h"

#define MAX_RECORD	65528
#define MAX_STACK	"/proc/sys/kernel/perf_event_max_stack"
#define DEPTH		9000

static struct ring ring;

/* Take a page fault while the stack pointer, which nothing uses, is sp. */
static bool fault_with_sp(unsigned long sp)
{
	madvise(mark_pages, getpagesize(), MADV_DONTNEED);
#if defined(__x86_64__)
	asm volatile("xchg %0, %%rsp; movb $1, (%1); xchg %0, %%rsp"
		     : "+&r" (sp) : "r" (mark_pages) : "memory");
#elif defined(__i386__)
	asm volatile("xchg %0, %%esp; movb $1, (%1); xchg %0, %%esp"
		     : "+&r" (sp) : "r" (mark_pages) : "memory");
#elif defined(__aarch64__)
	asm volatile("mov x9, sp; mov sp, %0; strb wzr, [%1]; mov sp, x9"
		     : : "r" (sp), "r" (mark_pages) : "x9", "memory");
#else
	return false;
#endif
	return true;
}

static bool next_mark(const struct perf_event_attr *attr, struct sample *s)
{
	while (ring_next_sample(&ring, attr, s))
		if (!mark_of(s))
			return true;
	return false;
}

TEST(empty_stack_dump_moves_no_field)
{
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_STACK_USER |
						 PERF_SAMPLE_CODE_PAGE_SIZE);
	struct sample s;

	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, ring_map(&ring, event_open(&attr, 0, -1, -1), 16));
	mark(0);
	ASSERT_TRUE(next_mark(&attr, &s));
	EXPECT_EQ(0, s.stack_size);
	EXPECT_NE(0, s.code_page_size);
}

TEST(stack_dump_at_the_end_of_the_address_space)
{
	/* One of these is TASK_SIZE. */
	const __u64 ends[] = {
		0xc0000000, 0xffffe000, (1ULL << 47) - 4096, (1ULL << 56) - 4096,
		1ULL << 36, 1ULL << 39, 1ULL << 42, 1ULL << 47, 1ULL << 48, 1ULL << 52,
	};
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_STACK_USER | PERF_SAMPLE_WEIGHT);
	struct sample s;
	int cut = 0;

	ASSERT_TRUE(marks_init());
	attr.sample_stack_user = 64;
	ASSERT_EQ(0, ring_map(&ring, event_open(&attr, 0, -1, -1), 16));
	for (int i = 0; i < ARRAY_SIZE(ends); i++) {
		for (int left = 1; left < 64; left++) {
			if (!fault_with_sp(ends[i] - left))
				SKIP(return, "cannot set this architecture's stack pointer");
			ASSERT_TRUE(next_mark(&attr, &s));
			if (s.stack_size && s.stack_size < 64) {
				EXPECT_EQ(left - left % 8, s.stack_size);
				cut++;
			}
		}
	}
	EXPECT_LE(64 - 8, cut);
}

TEST(record_larger_than_an_overwriting_buffer)
{
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_STACK_USER);
	struct { __u64 count, lost; } total;
	char *deep = alloca(MAX_RECORD);
	int fd;

	if (getpagesize() > MAX_RECORD)
		SKIP(return, "any record fits a page");
	memset(deep, 1, MAX_RECORD);
	asm volatile("" : : "r" (deep) : "memory");
	ASSERT_TRUE(marks_init());
	attr.sample_stack_user = getpagesize();
	attr.read_format = PERF_FORMAT_LOST;
	attr.write_backward = 1;
	attr.disabled = 1;
	fd = event_open(&attr, 0, -1, -1);
	ring.page = mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
	ASSERT_FALSE(ring.page == MAP_FAILED);

	ASSERT_EQ(0, event_enable(fd));
	fault_on_mark(0);
	ASSERT_EQ(0, event_disable(fd));
	ASSERT_EQ(sizeof(total), read(fd, &total, sizeof(total)));
	EXPECT_EQ(0, ring.page->data_head);
	EXPECT_LT(0, total.count);
	EXPECT_EQ(total.count, total.lost);
}

FIXTURE(deep) {
	long long max_stack;
};

FIXTURE_VARIANT(deep) {
	__u64 fields;
	/* The words of the record, other than the call chain's entries and the dump. */
	int words;
};

FIXTURE_VARIANT_ADD(deep, alone) { 0, 3 };
FIXTURE_VARIANT_ADD(deep, with_stack_dump) { PERF_SAMPLE_STACK_USER, 4 };
FIXTURE_VARIANT_ADD(deep, with_aux) { PERF_SAMPLE_AUX, 4 };
FIXTURE_VARIANT_ADD(deep, with_all) {
	PERF_SAMPLE_STACK_USER | PERF_SAMPLE_AUX | PERF_SAMPLE_REGS_INTR |
	PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE, 10
};

FIXTURE_SETUP(deep)
{
	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, read_number(&self->max_stack, MAX_STACK));
	/* This does not fit sample_max_stack, whose default it is. */
	if (write_number(65536, MAX_STACK))
		SKIP(return, "needs root, and no other event with call chains");
}

FIXTURE_TEARDOWN_PARENT(deep)
{
	EXPECT_EQ(0, write_number(self->max_stack, MAX_STACK));
}

static __own_frame void fault_at_depth(int depth, int fd)
{
	if (depth) {
		fault_at_depth(depth - 1, fd);
	} else {
		event_enable(fd);
		__atomic_store_n(mark_pages, 1, __ATOMIC_RELEASE);
		event_disable(fd);
	}
	asm volatile("");
}

/* The stack dump gives way first, and then the outermost frames. */
TEST_F(deep, callchain)
{
	const int room = MAX_RECORD / 8 - variant->words;
	const int limits[] = { room - 8, room - 4, room - 3, room - 2, room - 1, room, DEPTH, 0 };
	struct perf_event_attr attr = fault_attr(PERF_SAMPLE_CALLCHAIN | variant->fields);
	struct sample s;

	attr.sample_stack_user = 4096;
	attr.sample_regs_intr = 3;
	attr.disabled = 1;
	/* Take the other faults first: the buffer holds few such records. */
	fault_at_depth(DEPTH, -1);
	for (int i = 0; i < ARRAY_SIZE(limits); i++) {
		/* PERF_CONTEXT_USER is an entry beyond the limit. */
		int entries = limits[i] && limits[i] < room ? limits[i] + 1 : room;
		/* A dump takes one more word, for its dyn_size. */
		int dump = variant->fields & PERF_SAMPLE_STACK_USER ? room - entries - 1 : 0;
		int fd;

		attr.sample_max_stack = limits[i];
		fd = event_open(&attr, 0, -1, -1);
		ASSERT_EQ(0, ring_map(&ring, fd, 128));
		madvise(mark_pages, getpagesize(), MADV_DONTNEED);
		fault_at_depth(DEPTH, fd);

		ASSERT_TRUE(next_mark(&attr, &s));
		ASSERT_EQ(entries, s.nr_ips);
		EXPECT_EQ(PERF_CONTEXT_USER, s.ips[0]);
		EXPECT_EQ(s.ips[entries / 2], s.ips[entries - 1]);
		EXPECT_EQ(dump > 0 ? dump * 8 : 0, s.stack_size);
		ring_unmap(&ring);
		close(fd);
	}
}

static int bpf(int cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

static int create_map(int type, int value_size)
{
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.map_type = type;
	attr.key_size = sizeof(int);
	attr.value_size = value_size;
	attr.max_entries = 1;
	return bpf(BPF_MAP_CREATE, &attr);
}

/* A program that writes size bytes to the event in a map. */
static int load_output_program(int events, int size)
{
	int data = create_map(BPF_MAP_TYPE_ARRAY, size);
	const struct bpf_insn insns[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_2, BPF_PSEUDO_MAP_FD, 0, events },
		{},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_3 },
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_4, BPF_PSEUDO_MAP_VALUE, 0, data },
		{},
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_5, .imm = size },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_perf_event_output },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr;

	memset(&attr, 0, sizeof(attr));
	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (unsigned long)insns;
	attr.insn_cnt = ARRAY_SIZE(insns);
	attr.license = (unsigned long)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

TEST(raw_data_that_cannot_fit_is_lost)
{
	/* The header, the raw data's size, and the stack dump's. */
	const int largest = MAX_RECORD - 8 - 4 - 8;
	const int sizes[] = { largest + 1, 70000, largest };
	struct perf_event_attr trigger = fault_attr(0), attr = {
		.type			= PERF_TYPE_SOFTWARE,
		.config			= PERF_COUNT_SW_BPF_OUTPUT,
		.sample_period		= 1,
		.sample_type		= PERF_SAMPLE_RAW | PERF_SAMPLE_STACK_USER,
		.sample_stack_user	= 4096,
	};
	int events = create_map(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int));
	int cpu = allowed_cpu(0), key = 0, output;
	union bpf_attr update;
	__u64 too_large = 0;
	struct sample s;

	if (events < 0 || geteuid())
		SKIP(return, "needs root and the bpf() system call");
	ASSERT_TRUE(marks_init());
	ASSERT_EQ(0, pin_to_cpu(cpu));
	output = event_open(&attr, -1, cpu, -1);
	ASSERT_EQ(0, ring_map(&ring, output, 128));
	memset(&update, 0, sizeof(update));
	update.map_fd = events;
	update.key = (unsigned long)&key;
	update.value = (unsigned long)&output;
	ASSERT_EQ(0, bpf(BPF_MAP_UPDATE_ELEM, &update));

	trigger.disabled = 1;
	for (int i = 0; i < ARRAY_SIZE(sizes); i++) {
		int fd = event_open(&trigger, 0, -1, -1);

		ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_BPF,
				   load_output_program(events, sizes[i])));
		ASSERT_EQ(0, event_enable(fd));
		fault_on_mark(0);
		ASSERT_EQ(0, event_disable(fd));
		if (sizes[i] > largest)
			too_large += event_count(fd);
		ASSERT_EQ(sizes[i] <= largest, ring_next_sample(&ring, &attr, &s));
	}
	EXPECT_EQ(MAX_RECORD, s.size);
	EXPECT_EQ(too_large, ring.lost);
}

TEST_HARNESS_MAIN

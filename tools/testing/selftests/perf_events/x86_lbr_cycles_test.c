// SPDX-License-Identifier: GPL-2.0
/*
 * The cycles in LBR entries, with and without PERF_SAMPLE_BRANCH_CYCLES_SUM.
 *
 * Expected values are a block's share of a loop, times what the cycle counter
 * measures for the whole loop. They are compared with the median of many
 * entries, within TOLERANCE: interrupts cut some blocks, and the manual leaves
 * open what the first record after a PMI holds.
 */
#define _GNU_SOURCE

#include <linux/bpf.h>

#include "../kselftest_harness.h"
#include "perf_test_pmu.h"

#ifdef __x86_64__
#include "x86_lbr_loops.h"

#define TOLERANCE	0.10
/* Many rounds of each loop, so that few entries are next to a PMI. */
#define PERIOD		2000003
#define ENTRIES		101
#define MAX_RUNS	1000
#define LBR_DEPTH	32
#define SATURATED	0xffff

#define SUM		PERF_SAMPLE_BRANCH_CYCLES_SUM
#define USER		PERF_SAMPLE_BRANCH_USER
#define KERNEL		PERF_SAMPLE_BRANCH_KERNEL
#define ANY		PERF_SAMPLE_BRANCH_ANY
#define ANY_CALL	PERF_SAMPLE_BRANCH_ANY_CALL
#define ANY_RETURN	PERF_SAMPLE_BRANCH_ANY_RETURN

#define EXPECT_CYCLES(expected, seen) expect_cycles(_metadata, __LINE__, expected, seen)

static void expect_cycles(struct __test_metadata *_metadata, int line, double expected, int seen)
{
	EXPECT_TRUE(seen >= expected * (1 - TOLERANCE) && seen <= expected * (1 + TOLERANCE))
		TH_LOG("line %d: %d cycles, expected %.0f", line, seen, expected);
}

/* The branches of every_branch_loop(), in the order that it takes them. */
static const struct {
	const char *from;
	int units_before;
	__u64 kept_by;
	/* The filters under which it is recorded, only for software to remove it. */
	__u64 removed_by;
} branches[] = {
	{ at_jump,	 1, ANY },
	{ at_call,	 2, ANY | ANY_CALL | PERF_SAMPLE_BRANCH_CALL },
	{ at_return,	 3, ANY | ANY_RETURN },
	{ at_ind_call,	 4, ANY | ANY_CALL | PERF_SAMPLE_BRANCH_IND_CALL },
	{ at_ind_return, 1, ANY | ANY_RETURN },
	{ at_ind_jump,	 3, ANY | PERF_SAMPLE_BRANCH_IND_JUMP },
	{ at_far_return, 6, ANY | ANY_RETURN, ANY_CALL },
	{ at_cond,	 7, ANY | PERF_SAMPLE_BRANCH_COND },
};

#define NR_BRANCHES	ARRAY_SIZE(branches)
#define LOOP_UNITS	27

/* The cycles of the first ENTRIES entries of one branch. */
struct tally {
	const char *from;
	int nr;
	int cycles[ENTRIES];
};

struct sampler {
	struct perf_event_attr attr;
	struct ring ring;
	int fd;
	struct tally tally[NR_BRANCHES];
	/* Samples from which software removed entries, and how their oldest read. */
	int filtered, oldest_unknown;
};

static int compare_ints(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

static int median(struct tally *tally)
{
	qsort(tally->cycles, tally->nr, sizeof(int), compare_ints);
	return tally->nr == ENTRIES ? tally->cycles[ENTRIES / 2] : -1;
}

/* Whether samplers use PEBS. From Ice Lake on, its records then hold the branches. */
static bool precise;

static int sampler_open(struct sampler *s, const struct core_pmu *pmu, __u64 filter, int group)
{
	memset(s, 0, sizeof(*s));
	s->attr = core_pmu_event(pmu, PERF_COUNT_HW_CPU_CYCLES);
	s->attr.sample_period = PERIOD;
	s->attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	s->attr.branch_sample_type = filter;
	s->attr.precise_ip = precise;
	s->attr.exclude_kernel = 1;
	s->attr.disabled = group < 0;
	s->fd = event_open(&s->attr, 0, -1, group);
	return s->fd < 0 ? s->fd : ring_map(&s->ring, s->fd, 16);
}

static void sampler_close(struct sampler *s)
{
	ring_unmap(&s->ring);
	close(s->fd);
}

static void sampler_drain(struct sampler *s)
{
	struct sample sample;

	while (ring_next_sample(&s->ring, &s->attr, &sample)) {
		const struct perf_branch_entry *entry = sample.branches;
		const struct perf_branch_entry *oldest = entry + sample.nr_branches - 1;

		if (sample.nr_branches && sample.nr_branches <= LBR_DEPTH / 2) {
			s->filtered++;
			s->oldest_unknown += !oldest->cycles;
		}
		for (; entry < oldest; entry++)
			for (struct tally *t = s->tally; t < s->tally + NR_BRANCHES; t++)
				if (entry->from == (__u64)t->from && t->nr < ENTRIES)
					t->cycles[t->nr++] = entry->cycles;
	}
}

/* What the cycle counter measures in user mode for one round of a loop. */
static double cycles_per_round(const struct core_pmu *pmu, unsigned long part_length)
{
	struct perf_event_attr attr = core_pmu_event(pmu, PERF_COUNT_HW_CPU_CYCLES);
	const int rounds = 200;
	__u64 least = -1ULL;
	int fd;

	attr.exclude_kernel = 1;
	fd = event_open(&attr, 0, -1, -1);
	for (int run = 0; run < 3; run++) {
		__u64 before = event_count(fd), cycles;

		if (part_length)
			far_return_loop(rounds, part_length);
		else
			every_branch_loop(rounds);
		cycles = event_count(fd) - before;
		if (cycles < least)
			least = cycles;
	}
	close(fd);
	return (double)least / rounds;
}

FIXTURE(filter) {
	struct core_pmu pmu;
	struct sampler sampler;
	double round;
};

FIXTURE_VARIANT(filter) {
	__u64 type;
};

FIXTURE_VARIANT_ADD(filter, any) { ANY };
FIXTURE_VARIANT_ADD(filter, any_call) { ANY_CALL };
FIXTURE_VARIANT_ADD(filter, any_return) { ANY_RETURN };
FIXTURE_VARIANT_ADD(filter, call) { PERF_SAMPLE_BRANCH_CALL };
FIXTURE_VARIANT_ADD(filter, ind_call) { PERF_SAMPLE_BRANCH_IND_CALL };
FIXTURE_VARIANT_ADD(filter, ind_jump) { PERF_SAMPLE_BRANCH_IND_JUMP };
FIXTURE_VARIANT_ADD(filter, cond) { PERF_SAMPLE_BRANCH_COND };

FIXTURE_SETUP(filter)
{
	if (!pin_to_core_pmu(&self->pmu) || !core_pmu_times_branches(&self->pmu))
		SKIP(return, "no LBR with cycle counts");
	self->round = cycles_per_round(&self->pmu, 0);
}

FIXTURE_TEARDOWN(filter)
{
}

/* The length of the blocks since the last branch that is kept or, unsummed, recorded. */
static int units_counted(unsigned int i, __u64 filter)
{
	int units = 0;

	do {
		units += branches[i].units_before;
		i = (i + NR_BRANCHES - 1) % NR_BRANCHES;
	} while (!(filter & (branches[i].kept_by | (filter & SUM ? 0 : branches[i].removed_by))));
	return units;
}

/* Check each branch of every_branch_loop(). Returns the cycles of those kept. */
static int check_blocks(struct __test_metadata *_metadata, FIXTURE_DATA(filter) * self,
			__u64 filter)
{
	struct sampler *s = &self->sampler;
	bool enough = false;
	int total = 0;

	ASSERT_EQ(0, sampler_open(s, &self->pmu, filter, -1));
	for (unsigned int i = 0; i < NR_BRANCHES; i++)
		s->tally[i].from = branches[i].from;

	ASSERT_EQ(0, event_enable(s->fd));
	for (int run = 0; run < MAX_RUNS && !enough; run++) {
		every_branch_loop(1000);
		sampler_drain(s);
		enough = true;
		for (unsigned int i = 0; i < NR_BRANCHES; i++)
			if (filter & branches[i].kept_by && s->tally[i].nr < ENTRIES)
				enough = false;
	}
	sampler_close(s);

	for (unsigned int i = 0; i < NR_BRANCHES; i++) {
		int cycles = median(&s->tally[i]);

		if (filter & branches[i].kept_by) {
			EXPECT_CYCLES(self->round * units_counted(i, filter) / LOOP_UNITS, cycles);
			total += cycles;
		} else {
			EXPECT_EQ(0, s->tally[i].nr);
		}
	}
	return total;
}

TEST_F(filter, stock_cycles_since_recorded_branch)
{
	check_blocks(_metadata, self, USER | variant->type);
}

TEST_F(filter, sum_adds_up_to_elapsed_cycles)
{
	EXPECT_CYCLES(self->round, check_blocks(_metadata, self, USER | SUM | variant->type));
}

TEST_F(filter, sum_under_pebs)
{
	long long most = 0;

	read_number(&most, PMU_SYSFS "/%s/caps/max_precise", self->pmu.name);
	if (!most)
		SKIP(return, "no PEBS");
	precise = true;
	EXPECT_CYCLES(self->round, check_blocks(_metadata, self, USER | SUM | variant->type));
}

/* Calls whose preceding block is cut in two by a branch that software removes. */
FIXTURE(cut) {
	struct core_pmu pmu;
	struct sampler sampler[2];
	double cycles_per_length;
};

FIXTURE_SETUP(cut)
{
	if (!pin_to_core_pmu(&self->pmu) || !core_pmu_times_branches(&self->pmu))
		SKIP(return, "no LBR with cycle counts");
	self->cycles_per_length = cycles_per_round(&self->pmu, 200) / (2 * 200);
}

FIXTURE_TEARDOWN(cut)
{
}

static void run_cut_loop(FIXTURE_DATA(cut) * self, const char *call, int part_cycles)
{
	unsigned long length = part_cycles / self->cycles_per_length;
	/* Several periods, so that most samples hold nothing but this loop. */
	unsigned long rounds = 2 * PERIOD / part_cycles;

	if (call == at_syscall_loop_call)
		syscall_loop(rounds, length);
	else
		far_return_loop(rounds, length);
}

/* The median cycles of @call, in a loop whose two parts each take @part_cycles. */
static int call_cycles(struct __test_metadata *_metadata, FIXTURE_DATA(cut) * self,
		       const char *call, int part_cycles, __u64 flags)
{
	struct sampler *s = self->sampler;

	ASSERT_EQ(0, sampler_open(s, &self->pmu, USER | ANY_CALL | flags, -1));
	s->tally->from = call;
	ASSERT_EQ(0, event_enable(s->fd));
	for (int run = 0; run < MAX_RUNS && s->tally->nr < ENTRIES; run++) {
		run_cut_loop(self, call, part_cycles);
		sampler_drain(s);
	}
	sampler_close(s);
	return median(s->tally);
}

TEST_F(cut, stock_long_block_saturates)
{
	EXPECT_CYCLES(40000, call_cycles(_metadata, self, at_far_return_loop_call, 40000, 0));
	EXPECT_EQ(SATURATED, call_cycles(_metadata, self, at_far_return_loop_call, 80000, 0));
}

TEST_F(cut, sum_saturates)
{
	EXPECT_CYCLES(50000, call_cycles(_metadata, self, at_far_return_loop_call, 25000, SUM));
	EXPECT_EQ(SATURATED, call_cycles(_metadata, self, at_far_return_loop_call, 40000, SUM));
	EXPECT_EQ(SATURATED, call_cycles(_metadata, self, at_far_return_loop_call, 80000, SUM));
}

TEST_F(cut, oldest_entry_is_unknown)
{
	EXPECT_CYCLES(20000, call_cycles(_metadata, self, at_far_return_loop_call, 10000, SUM));
	EXPECT_LT(0, self->sampler->filtered);
	EXPECT_EQ(self->sampler->filtered, self->sampler->oldest_unknown);
}

TEST_F(cut, stock_system_call_leaves_a_part)
{
	EXPECT_CYCLES(10000, call_cycles(_metadata, self, at_syscall_loop_call, 10000, 0));
}

TEST_F(cut, hidden_system_call_is_unknown)
{
	EXPECT_EQ(0, call_cycles(_metadata, self, at_syscall_loop_call, 10000, SUM));
	/* Not only the median: no entry may carry time spent in the kernel. */
	EXPECT_EQ(0, self->sampler->tally->cycles[ENTRIES - 1]);
}

TEST_F(cut, visible_system_call_is_summed)
{
	int part, sum;

	if (geteuid())
		SKIP(return, "kernel branches need root");

	/* SYSRET is now removed for its type alone. It adds the end of the kernel's work. */
	part = call_cycles(_metadata, self, at_syscall_loop_call, 10000, KERNEL);
	sum = call_cycles(_metadata, self, at_syscall_loop_call, 10000, KERNEL | SUM);
	EXPECT_CYCLES(10000, part);
	EXPECT_LT(part, sum);
	EXPECT_GT(part + 10000 / 2, sum);
}

/* The hardware needs no far branch for this filter, so it would not see the crossing. */
TEST_F(cut, system_call_is_unknown_between_direct_calls)
{
	struct sampler *s = self->sampler;

	ASSERT_EQ(0, sampler_open(s, &self->pmu, USER | PERF_SAMPLE_BRANCH_CALL | SUM, -1));
	s->tally->from = at_syscall_loop_call;
	ASSERT_EQ(0, event_enable(s->fd));
	for (int run = 0; run < MAX_RUNS && s->tally->nr < ENTRIES; run++) {
		run_cut_loop(self, at_syscall_loop_call, 10000);
		sampler_drain(s);
	}
	EXPECT_EQ(0, median(s->tally));
	EXPECT_EQ(0, s->tally->cycles[ENTRIES - 1]);
}

/* The other event has the LBR as it asked for it, without far branches. */
TEST_F(cut, system_call_is_unknown_beside_an_event_without_the_sum)
{
	__u64 filter = USER | PERF_SAMPLE_BRANCH_CALL;
	struct sampler *s = self->sampler;

	ASSERT_EQ(0, sampler_open(&s[0], &self->pmu, filter | SUM, -1));
	ASSERT_EQ(0, sampler_open(&s[1], &self->pmu, filter, s->fd));
	s[0].tally->from = at_syscall_loop_call;
	s[1].tally->from = at_syscall_loop_call;
	ASSERT_EQ(0, event_enable(s->fd));
	for (int run = 0; run < MAX_RUNS && s->tally->nr < ENTRIES; run++) {
		run_cut_loop(self, at_syscall_loop_call, 10000);
		sampler_drain(&s[0]);
		sampler_drain(&s[1]);
	}
	EXPECT_EQ(0, median(s[0].tally));
	EXPECT_EQ(0, s[0].tally->cycles[ENTRIES - 1]);
	EXPECT_LT(10000, median(s[1].tally));
}

/* The loop spends 40000 cycles in user mode between system calls, whose blocks are short. */
TEST_F(cut, kernel_entries_get_no_user_time)
{
	const __u64 filters[] = {
		ANY, ANY_CALL, ANY_RETURN, PERF_SAMPLE_BRANCH_CALL, PERF_SAMPLE_BRANCH_COND,
	};
	struct perf_event_attr attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_CPU_CYCLES);
	struct ring *ring = &self->sampler->ring;
	struct sample s;

	if (geteuid())
		SKIP(return, "kernel branches need root");
	attr.sample_period = 5003;
	attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
	attr.exclude_user = 1;
	attr.disabled = 1;

	for (int f = 0; f < ARRAY_SIZE(filters); f++) {
		int fd, unknown = 0, known = 0, charged = 0;

		attr.branch_sample_type = KERNEL | SUM | filters[f];
		fd = event_open(&attr, 0, -1, -1);
		ASSERT_EQ(0, ring_map(ring, fd, 64));
		for (int run = 0; run < MAX_RUNS && unknown + charged < ENTRIES; run++) {
			ASSERT_EQ(0, event_enable(fd));
			run_cut_loop(self, at_syscall_loop_call, 20000);
			ASSERT_EQ(0, event_disable(fd));
			while (ring_next_sample(ring, &attr, &s)) {
				for (__u64 i = 0; i + 1 < s.nr_branches; i++) {
					unknown += !s.branches[i].cycles;
					known += !!s.branches[i].cycles;
					charged += s.branches[i].cycles > 30000;
				}
			}
		}
		ring_unmap(ring);
		close(fd);
		/* A system call has several branches of each kind. */
		EXPECT_TRUE(charged <= 1 && unknown >= ENTRIES - 1 && known > unknown / 2)
			TH_LOG("filter %#llx: %d known, %d with user time, %d unknown",
			       filters[f], known, charged, unknown);
	}
}

TEST_F(cut, limit_of_one_event_leaves_the_others_whole)
{
	struct sampler *s = self->sampler;
	struct perf_event_attr attr;
	struct sample sample;

	/* Counters are served in their order, which need not be the group's. */
	for (int round = 0; round < 4; round++) {
		__u64 sum = round / 2 ? SUM : 0;
		int limited = round % 2, nr = 0;

		attr = core_pmu_event(&self->pmu, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
		attr.sample_period = 10007;
		attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
		attr.exclude_kernel = 1;
		for (int i = 0; i < 2; i++) {
			attr.disabled = !i;
			attr.sample_max_stack = i == limited ? 4 : 0;
			attr.branch_sample_type = USER | ANY | (i == limited ? 0 : sum);
			s[i].fd = event_open(&attr, 0, -1, i ? s->fd : -1);
			ASSERT_EQ(0, ring_map(&s[i].ring, s[i].fd, 16));
		}
		ASSERT_EQ(0, event_enable(s->fd));
		far_return_loop(1000, 100);
		ASSERT_EQ(0, event_disable(s->fd));

		while (ring_next_sample(&s[!limited].ring, &attr, &sample))
			nr += sample.nr_branches > 4;
		/* At least 200 branches a round make 20 samples. */
		EXPECT_LE(19, nr);
		sampler_close(&s[1]);
		sampler_close(&s[0]);
	}
}

/* Events with one period overflow in one PMI, and so report one hardware stack. */
TEST_F(cut, events_sharing_the_stack_get_their_own_cycles)
{
	struct sampler *s = self->sampler;

	for (int summing = 0; summing < 2; summing++) {
		for (int i = 0; i < 2; i++) {
			__u64 filter = USER | ANY_CALL | (i == summing ? SUM : 0);

			ASSERT_EQ(0, sampler_open(&s[i], &self->pmu, filter, i ? s->fd : -1));
			s[i].tally->from = at_far_return_loop_call;
		}

		ASSERT_EQ(0, event_enable(s->fd));
		for (int run = 0; run < MAX_RUNS; run++) {
			run_cut_loop(self, at_far_return_loop_call, 10000);
			sampler_drain(&s[0]);
			sampler_drain(&s[1]);
			if (s[0].tally->nr == ENTRIES && s[1].tally->nr == ENTRIES)
				break;
		}
		sampler_close(&s[1]);
		sampler_close(&s[0]);

		EXPECT_CYCLES(20000, median(s[summing].tally));
		EXPECT_CYCLES(10000, median(s[!summing].tally));
	}
}

struct snapshot {
	__s64 bytes;
	struct perf_branch_entry entries[LBR_DEPTH];
};

static int bpf(int cmd, union bpf_attr *attr)
{
	return syscall(__NR_bpf, cmd, attr, sizeof(*attr));
}

/* A program that fills the struct snapshot in an array map of one element. */
static int load_snapshot_program(int map)
{
	const struct bpf_insn insns[] = {
		{ BPF_LD | BPF_DW | BPF_IMM, BPF_REG_6, BPF_PSEUDO_MAP_VALUE, 0, map },
		{},
		{ BPF_ALU64 | BPF_MOV | BPF_X, BPF_REG_1, BPF_REG_6 },
		{ BPF_ALU64 | BPF_ADD | BPF_K, BPF_REG_1, .imm = sizeof(__s64) },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_2,
		  .imm = LBR_DEPTH * sizeof(struct perf_branch_entry) },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_3 },
		{ BPF_JMP | BPF_CALL, .imm = BPF_FUNC_get_branch_snapshot },
		{ BPF_STX | BPF_DW | BPF_MEM, BPF_REG_6, BPF_REG_0 },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0 },
		{ BPF_JMP | BPF_EXIT },
	};
	union bpf_attr attr = {};

	attr.prog_type = BPF_PROG_TYPE_PERF_EVENT;
	attr.insns = (__u64)insns;
	attr.insn_cnt = ARRAY_SIZE(insns);
	attr.license = (__u64)"GPL";
	return bpf(BPF_PROG_LOAD, &attr);
}

TEST_F(cut, bpf_snapshot_is_filtered_but_not_summed)
{
	struct perf_event_attr timer = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = 500000,
		.exclude_kernel = 1,
	};
	struct tally tally = { at_far_return_loop_call };
	union bpf_attr create = {}, lookup = {};
	struct snapshot snapshot;
	int map, fd, key = 0;

	create.map_type = BPF_MAP_TYPE_ARRAY;
	create.key_size = sizeof(key);
	create.value_size = sizeof(snapshot);
	create.max_entries = 1;
	map = bpf(BPF_MAP_CREATE, &create);
	if (map < 0 || geteuid())
		SKIP(return, "needs root and the bpf() system call");
	lookup.map_fd = map;
	lookup.key = (__u64)&key;
	lookup.value = (__u64)&snapshot;

	ASSERT_EQ(0, sampler_open(self->sampler, &self->pmu, USER | ANY_CALL | SUM, -1));
	ASSERT_EQ(0, event_enable(self->sampler->fd));
	fd = event_open(&timer, 0, -1, -1);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_SET_BPF, load_snapshot_program(map)));

	for (int run = 0; run < MAX_RUNS && tally.nr < ENTRIES; run++) {
		run_cut_loop(self, tally.from, 10000);
		ASSERT_EQ(0, bpf(BPF_MAP_LOOKUP_ELEM, &lookup));
		/* The far returns, and the timer's own IRETs, are gone. */
		ASSERT_LE(0, snapshot.bytes);
		ASSERT_GT(sizeof(snapshot.entries), snapshot.bytes);

		for (size_t i = 0; i < snapshot.bytes / sizeof(*snapshot.entries); i++)
			if (snapshot.entries[i].from == (__u64)tally.from && tally.nr < ENTRIES)
				tally.cycles[tally.nr++] = snapshot.entries[i].cycles;
	}
	EXPECT_CYCLES(10000, median(&tally));
}
#else
TEST(lbr_cycles)
{
	SKIP(return, "the loops are written for x86-64");
}
#endif

TEST_HARNESS_MAIN

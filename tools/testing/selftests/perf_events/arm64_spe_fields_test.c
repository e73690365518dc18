// SPDX-License-Identifier: GPL-2.0
/* Physical addresses, cgroups, branches and SIMD operations from spe_sample_0. */
#include <fcntl.h>
#include <sys/stat.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#define CGROUP		"/sys/fs/cgroup/spe_fields_test"
#define PAGEMAP_PFN	(_BITULL(55) - 1)
#define INSN_SIZE	4

SPE_LOOP(never_taken, "", "cbz x0, . + 8", "");
SPE_LOOP(multiply_add, "", "fmla v0.4s, v1.4s, v2.4s", "");
SPE_LOOP(governed, "ptrue p1.d", "fadd z0.d, p1/m, z0.d, z1.d", "");

static struct ring ring;
static long data[2];

FIXTURE(spe) {
	struct perf_event_attr attr;
};

FIXTURE_SETUP(spe)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	self->attr = spe_attr(0, 0);
}

FIXTURE_TEARDOWN(spe)
{
	ring_unmap(&ring);
}

static void record(struct __test_metadata *_metadata, struct perf_event_attr *attr,
		   void (*loop)(long, const void *))
{
	int fd = spe_open(attr, 0, -1, &ring, 64);

	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	loop(spe_rounds(50), data);
	ASSERT_EQ(0, event_disable(fd));
	close(fd);
}

TEST_F(spe, physical_address)
{
	unsigned long address = (unsigned long)data, page = getpagesize();
	int loads = 0, map = open("/proc/self/pagemap", O_RDONLY);
	struct sample s;
	__u64 entry;

	if (geteuid())
		SKIP(return, "needs root");
	ASSERT_EQ(0, mlock(data, sizeof(data)));
	ASSERT_EQ(sizeof(entry), pread(map, &entry, sizeof(entry), address / page * sizeof(entry)));

	self->attr.sample_type |= PERF_SAMPLE_PHYS_ADDR;
	record(_metadata, &self->attr, load);
	while (ring_next_sample(&ring, &self->attr, &s)) {
		if (sample_at(&s, load_ip)) {
			ASSERT_EQ((entry & PAGEMAP_PFN) * page + address % page, s.phys_addr);
			loads++;
		} else if (sample_at(&s, load_ip + INSN_SIZE)) {
			ASSERT_EQ(0, s.phys_addr);
		}
	}
	EXPECT_LE(20, loads);

	ASSERT_EQ(0, become_nobody());
	EXPECT_EQ(EACCES, event_errno(&self->attr));
}

/* The loads just before the move are still in the CPU's buffer when it begins. */
TEST_F(spe, cgroup_across_a_move)
{
	static const char * const paths[] = { "/sys/fs/cgroup", CGROUP };
	int fd, procs[2], loads[2] = {};
	struct stat ids[2];
	struct sample s;

	if (!destructive_allowed())
		SKIP(return, NEEDS_DESTRUCTIVE);
	ASSERT_TRUE(!mkdir(CGROUP, 0700) || errno == EEXIST);
	for (int i = 0; i < 2; i++) {
		ASSERT_EQ(0, stat(paths[i], ids + i));
		procs[i] = openat(open(paths[i], O_RDONLY), "cgroup.procs", O_WRONLY);
	}

	self->attr.config = SPE_LOAD_FILTER;
	self->attr.sample_type |= PERF_SAMPLE_ADDR | PERF_SAMPLE_CGROUP;
	fd = spe_open(&self->attr, 0, -1, &ring, 64);
	ASSERT_LE(0, fd);
	ASSERT_EQ(0, event_enable(fd));
	for (int i = 0; i <= 20; i++) {
		ASSERT_EQ(1, write(procs[i % 2], "0", 1));
		load(spe_rounds(5), data + i % 2);
	}
	ASSERT_EQ(0, event_disable(fd));
	EXPECT_EQ(0, rmdir(CGROUP));

	while (ring_next_sample(&ring, &self->attr, &s)) {
		int in = s.addr != (unsigned long)data;

		if (sample_at(&s, load_ip)) {
			ASSERT_EQ(ids[in].st_ino, s.cgroup);
			loads[in]++;
		}
	}
	EXPECT_LE(20, loads[0]);
	EXPECT_LE(20, loads[1]);
}

TEST_F(spe, branches)
{
	const char *back = never_taken_ip + 2 * INSN_SIZE;
	int taken = 0, not_taken = 0, predicted = 0;
	struct sample s;

	self->attr.sample_type |= PERF_SAMPLE_BRANCH_STACK;
	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_TYPE_SAVE |
					PERF_SAMPLE_BRANCH_HW_INDEX;
	record(_metadata, &self->attr, never_taken);
	while (ring_next_sample(&ring, &self->attr, &s)) {
		if (sample_at(&s, never_taken_ip + INSN_SIZE))
			ASSERT_EQ(0, s.nr_branches);
		if (!sample_at(&s, never_taken_ip) && !sample_at(&s, back))
			continue;

		ASSERT_EQ(1, s.nr_branches);
		ASSERT_EQ(s.ip, s.branches->from);
		ASSERT_EQ(PERF_BR_COND, (int)s.branches->type);
		ASSERT_NE((int)s.branches->mispred, (int)s.branches->predicted);
		predicted += s.branches->predicted;
		if (s.branches->not_taken) {
			ASSERT_EQ(s.ip + INSN_SIZE, s.branches->to);
			not_taken++;
		} else {
			ASSERT_TRUE(sample_at(&s, back));
			ASSERT_EQ((unsigned long)never_taken_ip, s.branches->to);
			taken++;
		}
	}
	EXPECT_LE(20, taken);
	EXPECT_LE(20, not_taken);
	EXPECT_LE(40, predicted);

	self->attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY_CALL;
	EXPECT_EQ(EOPNOTSUPP, event_errno(&self->attr));
}

static void expect_op(struct __test_metadata *_metadata, struct perf_event_attr *attr,
		      void (*loop)(long, const void *), const char *ip, __u64 op)
{
	struct sample s;
	int seen = 0;

	attr->sample_type |= PERF_SAMPLE_SIMD_OP;
	record(_metadata, attr, loop);
	while (ring_next_sample(&ring, attr, &s)) {
		if (sample_at(&s, ip)) {
			ASSERT_EQ(op, s.op.val);
			seen++;
		}
	}
	EXPECT_LE(20, seen);
}

TEST_F(spe, simd_op)
{
	expect_op(_metadata, &self->attr, multiply_add, multiply_add_ip, 0x000400042012);
}

/* By the time of delivery the predicate is another instruction's. */
TEST_F(spe, active_lanes_are_unknown)
{
	int vl = prctl(PR_SVE_GET_VL);

	if (vl < 0)
		SKIP(return, "no SVE");
	expect_op(_metadata, &self->attr, governed, governed_ip,
		  0xffff00004002 | (vl & PR_SVE_VL_LEN_MASK) / 8 << 16);
}

TEST_HARNESS_MAIN

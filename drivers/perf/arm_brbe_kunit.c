// SPDX-License-Identifier: GPL-2.0-only
/*
 * KUnit cases for the cycles that the BRBE driver reports.
 *
 * The record registers are replaced by a table, so no BRBE is needed. This
 * file is included by arm_brbe.c, whose static functions it redirects.
 */
#include <kunit/static_stub.h>
#include <kunit/test.h>

#define TEST_USER_ADDR		0x400000UL
#define TEST_KERNEL_ADDR	0xffff800080000000UL
#define TEST_RECORDS		8

/* BRBINF<n>_EL1, encoded from the architecture and not with the driver's macros. */
#define INF_COMPLETE		0x3
#define INF_EL_USER		(0 << 6)
#define INF_EL_KERNEL		BIT(6)
#define INF_LINK		(0x02 << 8)
#define INF_RET			(0x05 << 8)
#define INF_ERET		(0x07 << 8)
#define INF_COND		(0x08 << 8)
#define INF_SYSCALL		(0x22 << 8)
#define CC(mantissa)		((u64)(mantissa) << 32)
#define CC_EXP(exponent)	((u64)(exponent) << 40)
#define CC_32768		CC_EXP(8)
#define CC_UNKNOWN		BIT_ULL(46)

#define TEST_RECORD(src, tgt, inf) {				\
	.brbsrc = TEST_##src##_ADDR,				\
	.brbtgt = TEST_##tgt##_ADDR,				\
	.brbinf = INF_COMPLETE | INF_EL_##tgt | (inf),		\
}

#define U_CALL(cc)	TEST_RECORD(USER, USER, INF_LINK | (cc))
#define U_COND(cc)	TEST_RECORD(USER, USER, INF_COND | (cc))
#define K_CALL(cc)	TEST_RECORD(KERNEL, KERNEL, INF_LINK | (cc))
#define K_RET(cc)	TEST_RECORD(KERNEL, KERNEL, INF_RET | (cc))
#define K_COND(cc)	TEST_RECORD(KERNEL, KERNEL, INF_COND | (cc))
#define K_ENTRY(cc)	TEST_RECORD(USER, KERNEL, INF_SYSCALL | (cc))
#define K_EXIT(cc)	TEST_RECORD(KERNEL, USER, INF_ERET | (cc))

#define USER_CALLS	(PERF_SAMPLE_BRANCH_CALL | PERF_SAMPLE_BRANCH_USER)
#define ALL_CALLS	(USER_CALLS | PERF_SAMPLE_BRANCH_KERNEL)
#define KERNEL(type)	(PERF_SAMPLE_BRANCH_##type | PERF_SAMPLE_BRANCH_KERNEL)

/*
 * The hardware records what any event on the CPU asks for. Each case is such a
 * buffer, newest record first, as read by an event that wants only @filter.
 */
struct brbe_case {
	const char *name;
	u64 filter;
	struct brbe_regset records[TEST_RECORDS];
	unsigned int nr;
	u16 plain[TEST_RECORDS];
	u16 summed[TEST_RECORDS];
};

static const struct brbe_case brbe_cases[] = {
	{
		"nothing removed", USER_CALLS,
		{ U_CALL(CC(1)), U_CALL(CC(2)) },
		2, { 1, 2 }, { 1, 2 },
	}, {
		"removed by type", USER_CALLS,
		{ U_COND(CC(1)), U_CALL(CC(2)), U_COND(CC(4)), U_COND(CC(8)), U_CALL(CC(16)) },
		2, { 2, 16 }, { 14, 0 },
	}, {
		"unknown count", USER_CALLS,
		{ U_CALL(CC(1)), U_COND(CC_UNKNOWN | CC(2)), U_CALL(CC(4)) },
		2, { 1, 4 }, { 0, 0 },
	}, {
		"saturation", USER_CALLS,
		{ U_CALL(CC_32768), U_COND(CC_32768), U_CALL(CC(4)) },
		2, { 32768, 4 }, { 0xffff, 0 },
	}, {
		"largest counts", USER_CALLS,
		{ U_CALL(CC_EXP(8) | CC(255)), U_CALL(CC_EXP(9)), U_CALL(CC_EXP(25)),
		  U_CALL(CC_EXP(33)), U_CALL(CC_EXP(63) | CC(255)) },
		5, { 65408, 0xffff, 0xffff, 0xffff, 0xffff },
		{ 65408, 0xffff, 0xffff, 0xffff, 0xffff },
	}, {
		"removed by privilege", USER_CALLS,
		{ U_CALL(CC(1)), K_CALL(CC(2)), U_CALL(CC(4)), U_CALL(CC(8)) },
		3, { 1, 4, 8 }, { 0, 4, 0 },
	}, {
		"removed by type and privilege", USER_CALLS,
		{ U_CALL(CC(1)), K_COND(CC(2)), U_CALL(CC(4)) },
		2, { 1, 4 }, { 0, 0 },
	}, {
		"exception hidden from the event", USER_CALLS,
		{ U_CALL(CC(1)), K_EXIT(CC(2)), K_ENTRY(CC(4)), U_CALL(CC(8)) },
		2, { 1, 8 }, { 0, 0 },
	}, {
		"exception visible to the event", ALL_CALLS,
		{ U_CALL(CC(1)), K_EXIT(CC(2)), K_COND(CC(4)), K_ENTRY(CC(8)), U_CALL(CC(16)) },
		2, { 1, 16 }, { 15, 0 },
	}, {
		"kept entry from user mode", KERNEL(ANY),
		{ K_CALL(CC(1)), K_ENTRY(CC(2)), K_EXIT(CC(4)), K_CALL(CC(8)) },
		4, { 1, 2, 4, 8 }, { 1, 0, 4, 8 },
	}, {
		"removed entry from user mode", KERNEL(CALL),
		{ K_CALL(CC(1)), K_ENTRY(CC(2)), K_CALL(CC(4)), K_CALL(CC(8)) },
		3, { 1, 4, 8 }, { 0, 4, 0 },
	}, {
		"only the return to user mode", KERNEL(ANY_RETURN),
		{ K_RET(CC(1)), K_EXIT(CC(2)), K_RET(CC(4)) },
		3, { 1, 2, 4 }, { 0, 2, 4 },
	},
};

KUNIT_ARRAY_PARAM_DESC(brbe, brbe_cases, name);

static void fake_select_bank(int bank)
{
	KUNIT_EXPECT_EQ(kunit_get_current_test(), bank, 0);
}

static bool fake_read_regset(struct brbe_regset *entry, int idx)
{
	const struct brbe_case *c = kunit_get_current_test()->param_value;

	*entry = c->records[idx];

	return !brbe_invalid(entry->brbinf);
}

static void check_cycles(struct kunit *test, u64 branch_sample_type, const u16 *cycles)
{
	const struct brbe_case *c = test->param_value;
	struct perf_branch_stack *stack;
	struct perf_event *event;
	struct arm_pmu *armpmu;

	stack = kunit_kzalloc(test, struct_size(stack, entries, TEST_RECORDS), GFP_KERNEL);
	event = kunit_kzalloc(test, sizeof(*event), GFP_KERNEL);
	armpmu = kunit_kzalloc(test, sizeof(*armpmu), GFP_KERNEL);
	KUNIT_ASSERT_TRUE(test, stack && event && armpmu);

	armpmu->reg_brbidr = FIELD_PREP(BRBIDR0_EL1_NUMREC_MASK, TEST_RECORDS);
	event->pmu = &armpmu->pmu;
	event->attr.branch_sample_type = branch_sample_type;
	KUNIT_ASSERT_TRUE(test, brbe_branch_attr_valid(event));

	kunit_activate_static_stub(test, select_brbe_bank, fake_select_bank);
	kunit_activate_static_stub(test, __read_brbe_regset, fake_read_regset);
	brbe_read_filtered_entries(stack, event);

	KUNIT_ASSERT_EQ(test, stack->nr, c->nr);
	for (unsigned int i = 0; i < c->nr; i++)
		KUNIT_EXPECT_EQ_MSG(test, (u16)stack->entries[i].cycles, cycles[i], "entry %u", i);
}

static void brbe_plain_cycles(struct kunit *test)
{
	const struct brbe_case *c = test->param_value;

	check_cycles(test, c->filter, c->plain);
}

static void brbe_summed_cycles(struct kunit *test)
{
	const struct brbe_case *c = test->param_value;

	check_cycles(test, c->filter | PERF_SAMPLE_BRANCH_CYCLES_SUM, c->summed);
}

static struct kunit_case brbe_test_cases[] = {
	KUNIT_CASE_PARAM(brbe_plain_cycles, brbe_gen_params),
	KUNIT_CASE_PARAM(brbe_summed_cycles, brbe_gen_params),
	{}
};

static struct kunit_suite brbe_test_suite = {
	.name		= "arm_brbe",
	.test_cases	= brbe_test_cases,
};

kunit_test_suite(brbe_test_suite);

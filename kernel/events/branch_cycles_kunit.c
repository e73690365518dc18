// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit cases for the summing of branch cycles.
 */
#include <kunit/test.h>
#include <linux/perf/branch_cycles.h>

#define CASE_ENTRIES	8

/*
 * @verdicts has one letter per hardware entry, newest first: K is kept, t is
 * removed for its type and p for privilege. F and T are kept too, but come from
 * or go to a hidden level. R is kept, and has the next kept one's addresses.
 */
struct sum_case {
	const char *name;
	const char *verdicts;
	u16 cycles[CASE_ENTRIES];
	u16 summed[CASE_ENTRIES];
};

static const struct sum_case sum_cases[] = {
	{ "empty", "" },
	{ "all removed", "tpt", { 1, 2, 3 } },
	{ "none removed", "KKKK", { 1, 0, 0xffff, 4 }, { 1, 0, 0xffff, 4 } },
	{ "one removed", "KtK", { 10, 20, 40 }, { 30, 0 } },
	{ "two runs", "KttKtKK", { 1, 2, 4, 8, 16, 32, 64 }, { 7, 24, 32, 0 } },
	{ "newest removed", "ttKK", { 1, 2, 4, 8 }, { 4, 0 } },
	{ "oldest removed", "KKtt", { 1, 2, 4, 8 }, { 1, 0 } },
	{ "below the limit", "KtK", { 0xfffd, 1, 9 }, { 0xfffe, 0 } },
	{ "at the limit", "KtK", { 0xfffe, 1, 9 }, { 0xffff, 0 } },
	{ "past the limit", "KtK", { 0x8000, 0x8000, 9 }, { 0xffff, 0 } },
	{ "run past the limit", "KttK", { 1, 0x8000, 0x8000, 9 }, { 0xffff, 0 } },
	{ "all saturated", "KttK", { 0xffff, 0xffff, 0xffff, 9 }, { 0xffff, 0 } },
	{ "kept unknown", "KtKtK", { 0, 2, 4, 8, 16 }, { 0, 12, 0 } },
	{ "first of run unknown", "KttKK", { 1, 0, 4, 8, 16 }, { 0, 8, 0 } },
	{ "last of run unknown", "KttKK", { 1, 2, 0, 8, 16 }, { 0, 8, 0 } },
	{ "unknown beats saturated", "KttK", { 0xffff, 0xffff, 0, 9 }, { 0, 0 } },
	{ "privilege", "KKpKK", { 1, 2, 4, 8, 16 }, { 1, 0, 8, 0 } },
	{ "privilege inside a run", "KtptKtK", { 1, 2, 3, 4, 5, 6, 7 }, { 0, 11, 0 } },
	{ "privilege newest", "pKtK", { 1, 2, 4, 8 }, { 6, 0 } },
	{ "from a hidden level", "KFKK", { 1, 2, 4, 8 }, { 1, 0, 4, 8 } },
	{ "to a hidden level", "KKTK", { 1, 2, 4, 8 }, { 1, 0, 4, 8 } },
	{ "to a hidden level, and a gap", "KtTKK", { 1, 2, 4, 8, 16 }, { 0, 4, 8, 0 } },
	{ "newest to a hidden level", "TKK", { 1, 2, 4 }, { 1, 2, 4 } },
	{ "newest repeated", "RKKK", { 1, 2, 4, 8 }, { 0, 2, 4, 8 } },
	{ "only a repeat", "RK", { 1, 2 }, { 0, 2 } },
	{ "repeat before a gap", "RKtKK", { 1, 2, 4, 8, 16 }, { 0, 6, 8, 0 } },
	{ "loop of one branch", "RRKK", { 1, 2, 4, 8 }, { 1, 2, 4, 8 } },
	{ "loop with removed branches", "RtKK", { 1, 2, 4, 8 }, { 3, 4, 0 } },
	{ "repeat below the newest", "tRKK", { 1, 2, 4, 8 }, { 2, 4, 0 } },
};

KUNIT_ARRAY_PARAM_DESC(sum, sum_cases, name);

static struct perf_branch_stack *alloc_stack(struct kunit *test)
{
	struct perf_branch_stack *stack;

	stack = kunit_kzalloc(test, struct_size(stack, entries, PERF_BRANCH_GAPS_MAX),
			      GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, stack);

	return stack;
}

/* Do as a driver's filter does, with @gaps full of an earlier sample's data. */
static struct perf_branch_stack *filter(struct kunit *test, const char *verdicts,
					const u16 *cycles, struct perf_branch_gaps *gaps)
{
	struct perf_branch_stack *stack = alloc_stack(test);
	unsigned int i, branch = 0;

	memset(gaps, 0x55, sizeof(*gaps));
	perf_branch_gaps_init(gaps);
	stack->hw_idx = 17;

	for (i = 0; verdicts[i]; i++) {
		struct perf_branch_entry entry = {
			.from		= 0x1000 + branch,
			.to		= 0x2000 + branch,
			.mispred	= 1,
			.cycles		= cycles[i],
			.type		= PERF_BR_CALL,
		};

		if (verdicts[i] == 't' || verdicts[i] == 'p') {
			perf_branch_gaps_add(gaps, stack->nr, &entry, verdicts[i] == 'p');
			continue;
		}

		perf_branch_gaps_keep(gaps, stack->nr, verdicts[i] == 'F', verdicts[i] == 'T');
		stack->entries[stack->nr++] = entry;
		branch += verdicts[i] != 'R';
	}

	return stack;
}

static void check_sum(struct kunit *test, const char *verdicts, const u16 *cycles,
		      const u16 *summed, bool in_place)
{
	struct perf_branch_stack *plain, *src, *dst;
	struct perf_branch_gaps gaps;
	unsigned int i;

	plain = filter(test, verdicts, cycles, &gaps);
	src = filter(test, verdicts, cycles, &gaps);
	dst = in_place ? src : alloc_stack(test);

	perf_branch_cycles_sum(dst, src, &gaps);
	perf_branch_cycles_forget_repeat(dst, &gaps);

	/* Other events go on to report the source. */
	if (!in_place)
		KUNIT_EXPECT_MEMEQ(test, src, plain, struct_size(src, entries, plain->nr));

	KUNIT_ASSERT_EQ(test, dst->nr, plain->nr);
	for (i = 0; i < plain->nr; i++) {
		KUNIT_EXPECT_EQ_MSG(test, (u16)dst->entries[i].cycles, summed[i], "entry %u", i);
		plain->entries[i].cycles = summed[i];
	}

	/* Nothing but the cycles differs. */
	KUNIT_EXPECT_MEMEQ(test, dst, plain, struct_size(dst, entries, plain->nr));
}

static void sum_into_copy(struct kunit *test)
{
	const struct sum_case *c = test->param_value;

	check_sum(test, c->verdicts, c->cycles, c->summed, false);
}

static void sum_in_place(struct kunit *test)
{
	const struct sum_case *c = test->param_value;

	check_sum(test, c->verdicts, c->cycles, c->summed, true);
}

/* Remove each entry of the deepest stack in turn. */
static void sum_at_every_depth(struct kunit *test)
{
	u16 cycles[PERF_BRANCH_GAPS_MAX], summed[PERF_BRANCH_GAPS_MAX];
	char verdicts[PERF_BRANCH_GAPS_MAX + 1] = "";
	unsigned int i, removed;

	for (removed = 0; removed < PERF_BRANCH_GAPS_MAX; removed++) {
		for (i = 0; i < PERF_BRANCH_GAPS_MAX; i++) {
			verdicts[i] = i == removed ? 't' : 'K';
			cycles[i] = i == removed ? 100 : 1;
			summed[i] = i + 1 == removed ? 101 : 1;
		}
		summed[PERF_BRANCH_GAPS_MAX - 2] = 0;

		check_sum(test, verdicts, cycles, summed, true);
	}
}

static struct kunit_case branch_cycles_test_cases[] = {
	KUNIT_CASE_PARAM(sum_into_copy, sum_gen_params),
	KUNIT_CASE_PARAM(sum_in_place, sum_gen_params),
	KUNIT_CASE(sum_at_every_depth),
	{}
};

static struct kunit_suite branch_cycles_test_suite = {
	.name		= "perf_branch_cycles",
	.test_cases	= branch_cycles_test_cases,
};

kunit_test_suite(branch_cycles_test_suite);

// SPDX-License-Identifier: GPL-2.0
/*
 * Branch cycle support shared by the drivers of branch stack hardware.
 */
#include <linux/device.h>
#include <linux/perf/branch_cycles.h>

static_assert(PERF_SAMPLE_BRANCH_MAX <= PERF_SAMPLE_BRANCH_CYCLES_SUM,
	      "this kernel has another use for the value of PERF_SAMPLE_BRANCH_CYCLES_SUM");

/**
 * perf_branch_cycles_sum - give kept entries the cycles of the removed ones
 * @dst: receives the result; may be @src
 * @src: the filtered stack, newest entry first
 * @gaps: what the filter removed from @src
 *
 * Once anything was removed, the oldest entry becomes unknown: the kept branch
 * before it has left the hardware's stack, and so may any number of removed
 * ones.
 */
void perf_branch_cycles_sum(struct perf_branch_stack *dst,
			    const struct perf_branch_stack *src,
			    const struct perf_branch_gaps *gaps)
{
	unsigned int i, nr = src->nr;
	u64 present = gaps->present;

	dst->nr = nr;
	dst->hw_idx = src->hw_idx;

	for (i = 0; i < nr; i++) {
		struct perf_branch_entry *entry = &dst->entries[i];

		*entry = src->entries[i];

		/* Gap i + 1 lies between this entry and the next older one. */
		present >>= 1;
		if (present & 1)
			entry->cycles = perf_branch_cycles_add(entry->cycles,
							       gaps->cycles[i + 1]);
		if (gaps->hidden & BIT_ULL(i))
			entry->cycles = PERF_BRANCH_CYCLES_UNKNOWN;
	}

	if (nr && gaps->present)
		dst->entries[nr - 1].cycles = PERF_BRANCH_CYCLES_UNKNOWN;
}

/* Whether the hardware had entry @i right after one of the same branch. */
static bool repeats_older(const struct perf_branch_stack *stack,
			  const struct perf_branch_gaps *gaps, unsigned int i)
{
	const struct perf_branch_entry *entry = &stack->entries[i];

	return i + 1 < stack->nr && !(gaps->present & BIT_ULL(i + 1)) &&
	       entry[0].from == entry[1].from && entry[0].to == entry[1].to;
}

/**
 * perf_branch_cycles_forget_repeat - distrust a newest entry that is a repeat
 * @stack: the summed stack
 * @gaps: what the filter removed from it
 *
 * For hardware that can freeze with the cycles of one more branch in its newest
 * record, but the addresses of the record before. Those cycles become unknown.
 * A branch that is there three times in a row is taken for a loop.
 */
void perf_branch_cycles_forget_repeat(struct perf_branch_stack *stack,
				      const struct perf_branch_gaps *gaps)
{
	if (!(gaps->present & BIT_ULL(0)) &&
	    repeats_older(stack, gaps, 0) && !repeats_older(stack, gaps, 1))
		stack->entries[0].cycles = PERF_BRANCH_CYCLES_UNKNOWN;
}

static ssize_t branch_cycles_show(struct device *dev,
				  struct device_attribute *attr, char *buf)
{
	return sysfs_emit(buf, "1\n");
}
static DEVICE_ATTR_RO(branch_cycles);

static struct attribute *branch_cycles_attrs[] = {
	&dev_attr_branch_cycles.attr,
	NULL
};

static umode_t branch_cycles_is_visible(struct kobject *kobj,
					struct attribute *attr, int i)
{
	struct pmu *pmu = dev_get_drvdata(kobj_to_dev(kobj));

	return pmu->capabilities & PERF_PMU_CAP_BRANCH_CYCLES ? attr->mode : 0;
}

const struct attribute_group perf_branch_cycles_caps_group = {
	.name		= "caps",
	.attrs		= branch_cycles_attrs,
	.is_visible	= branch_cycles_is_visible,
};

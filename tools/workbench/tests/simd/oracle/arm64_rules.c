// SPDX-License-Identifier: GPL-2.0
/* For arm64_rules.py: which rules give an instruction the word that it should have. */
#include "arch/arm64/kernel/perf_simd_op.c"
#include "forms.h"

struct sample {
	u64 insn, governed, op;
};

static void read_pred(unsigned int reg, u64 *bits)
{
	bits[0] = predicates[reg][0];
	bits[1] = predicates[reg][1];
}

static bool is_right(struct op_rule rule, int does, const struct sample *sample)
{
	rule.does = does;
	return op_by_rule(sample->insn, &rule, VL, sample->governed, read_pred) == sample->op;
}

int needs_no_rule(u32 insn)
{
	return is_copy(insn);
}

/* List the forms that are right for one sample, without those that only add to a plainer one. */
int forms_of(const struct sample *samples, int index, int *found)
{
	const struct sample *sample = &samples[index];
	int nr = 0;

	if (is_right(forms[0], sample->op & 0xff, sample)) {
		found[0] = 0;
		return 1;
	}

	for (int form = 1; form < sizeof(forms) / sizeof(*forms); form++) {
		if ((sample->governed || forms[form].pred == PRED_ANY) &&
		    is_right(forms[form], sample->op & 0xff, sample))
			found[nr++] = form;
	}
	return nr;
}

/* Set a digit for each sample: whether the form is right for it. */
void samples_of(int form, int does, const struct sample *samples, int nr, char *digits)
{
	for (int i = 0; i < nr; i++)
		digits[i] = '0' + is_right(forms[form], does, &samples[i]);
}

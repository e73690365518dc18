// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: decode ENCODING <RECORDS
 * Prints what the kernel's decoder makes of each record, in hex: ip, address,
 * physical address, weight, data source, SIMD flags, and the branch's three words.
 */
#include <stdio.h>
#include <stdlib.h>

#include "drivers/perf/arm_spe_record.h"

#define FILTER	(PERF_SAMPLE_BRANCH_PLM_ALL | PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_TYPE_SAVE)

static u64 unreadable(const struct arm_spe_record *rec, void *unused)
{
	return 0;
}

int main(int argc, char **argv)
{
	static u8 buf[1 << 20];
	size_t len = fread(buf, 1, sizeof(buf), stdin), pos = 0;
	struct arm_spe_record rec;
	int encoding = atoi(argv[1]);
	/* The Neoverse of the comparison is a V1. */
	unsigned int caps = ARM_SPE_CPU_FPF | (encoding == 1 ? 0 : ARM_SPE_CPU_LDST_PRED);

	while (!arm_spe_record_decode(buf, len, &pos, &rec)) {
		union {
			struct perf_branch_entry entry;
			u64 words[3];
		} branch = {};

		arm_spe_record_branch(&rec, FILTER, &branch.entry);
		printf("%lx %lx %lx %x %lx %lx %lx %lx %lx\n", rec.pc, rec.addr, rec.phys_addr,
		       rec.latency, arm_spe_record_data_src(&rec, encoding),
		       arm_spe_record_simd_flags(&rec, caps, unreadable, NULL),
		       branch.words[0], branch.words[1], branch.words[2]);
	}
	return 0;
}

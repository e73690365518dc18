// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_OP. Expected words read: active, lanes, element, and the low byte.
 */
#define _GNU_SOURCE
#include "simd_test.h"
#include "../kselftest_harness.h"

#define INSN(text, bytes, op)	{ text, { bytes, sizeof(bytes) - 1 }, op }

static const struct {
	const char *text;
	struct code code;
	__u64 op;
} instructions[] = {
#ifdef __aarch64__
	INSN("add x0, x1, x2",		"\x20\x00\x02\x8b",	0x000000000001),
	INSN("fadd d0, d1, d2",		"\x20\x28\x62\x1e",	0x000100014002),
	INSN("fmla v0.4s, v1.4s, v2.4s", "\x20\xcc\x22\x4e",	0x000400042012),
	INSN("add v0.8b, v1.8b, v2.8b",	"\x20\x84\x22\x0e",	0x000800080803),
	INSN("ldr q0, [sp]",		"\xe0\x03\xc0\x3d",	0x000000000004),
	INSN("mov v0.16b, v1.16b",	"\x20\x1c\xa1\x4e",	0x000000000006),
	INSN("aese v0.16b, v1.16b",	"\x20\x48\x28\x4e",	0x000000000007),
#else
	INSN("add eax, ebx",		"\x01\xd8",		0x000000000001),
	INSN("addsd xmm0, xmm1",	"\xf2\x0f\x58\xc1",	0x000100014002),
	INSN("vfmadd231ps ymm",		"\xc4\xe2\x75\xb8\xc2",	0x000800082012),
	INSN("vaddps zmm{k1}",		"\x62\xf1\x74\x49\x58\xc2", 0xffff00102002),
	INSN("paddb xmm0, xmm1",	"\x66\x0f\xfc\xc1",	0x001000100803),
	INSN("movups xmm0, [esp]",	"\x0f\x10\x04\x24",	0x000000000004),
	INSN("movaps xmm0, xmm1",	"\x0f\x28\xc1",		0x000000000006),
	INSN("aesenc xmm0, xmm1",	"\x66\x0f\x38\xdc\xc1",	0x000000000007),
#endif
};

FIXTURE(op) {
	char *text;
};

FIXTURE_SETUP(op)
{
	if (!HAS_DECODER)
		SKIP(return, "no decoder for this architecture");
	self->text = text_map();
}

FIXTURE_TEARDOWN(op)
{
}

TEST_F(op, alone)
{
	struct perf_event_attr attr = breakpoint_attr(self->text, PERF_SAMPLE_SIMD_OP);
	struct sample s;

	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		memset(self->text, TRAP_BYTE, 16);
		text_put(self->text, instructions[i].code);
		ASSERT_TRUE(sample_of_event(&attr, self->text, self->text, &s));
		EXPECT_EQ(instructions[i].op, s.op.val) TH_LOG("%s", instructions[i].text);
	}
}

TEST_F(op, beside_the_other_fields)
{
	__u64 type = PERF_SAMPLE_IP | PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS |
		     PERF_SAMPLE_TASK_ID | PERF_SAMPLE_SIMD_OP;
	struct perf_event_attr attr = breakpoint_attr(self->text, type);
	struct sample s;

	if (!kernel_has_fields(PERF_SAMPLE_TASK_ID))
		SKIP(return, NEEDS_FIELDS);
	text_put(self->text, CODE(VECTOR_INSN));
	ASSERT_TRUE(sample_of_event(&attr, self->text, self->text, &s));
	EXPECT_EQ(VECTOR_FLAGS, s.simd.val);
	EXPECT_EQ(getpid(), s.task.pid);
	EXPECT_EQ(0x000400042002, s.op.val);
}

TEST_F(op, unreadable_text_is_zero)
{
	struct perf_event_attr attr = fault_attr();
	struct sample s;

	attr.sample_type |= PERF_SAMPLE_SIMD_OP;
	ASSERT_EQ(0, mprotect(self->text, getpagesize(), PROT_NONE));
	ASSERT_TRUE(sample_of_event(&attr, self->text, self->text, &s));
	EXPECT_EQ(0, s.op.val);
}

TEST_HARNESS_MAIN

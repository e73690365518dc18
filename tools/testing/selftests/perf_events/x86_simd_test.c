// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS on x86. Worth running as a 32-bit program too.
 */
#define _GNU_SOURCE
#include <asm/ldt.h>

#include "simd_test.h"
#include "../kselftest_harness.h"

static const struct {
	const char *text;
	struct code code;
	__u64 flags;
} instructions[] = {
	{ "add eax, ebx", CODE("\x01\xd8"), SCALAR },
	{ "fadd st, st(1)", CODE("\xd8\xc1"), SCALAR },
	{ "addsd xmm0, xmm1", CODE("\xf2\x0f\x58\xc1"), SCALAR },
	{ "vaddsd xmm0, xmm1, xmm2", CODE("\xc5\xf3\x58\xc2"), SCALAR },
	{ "vfmadd231sd xmm0, xmm1, xmm2", CODE("\xc4\xe2\xf1\xb9\xc2"), SCALAR },
	{ "vaddss xmm0 {k1}, xmm1, xmm2", CODE("\x62\xf1\x76\x09\x58\xc2"), SCALAR },
	{ "andn eax, ebx, ecx", CODE("\xc4\xe2\x60\xf2\xc1"), SCALAR },
	{ "rorx eax, ebx, 1", CODE("\xc4\xe3\x7b\xf0\xc3\x01"), SCALAR },
	{ "paddb mm0, mm1", CODE("\x0f\xfc\xc1"), PLAIN(MMX, 64) },
	{ "addps xmm0, xmm1", CODE("\x0f\x58\xc1"), PLAIN(SSE, 128) },
	{ "paddb xmm0, xmm1", CODE("\x66\x0f\xfc\xc1"), PLAIN(SSE, 128) },
	{ "aesenc xmm0, xmm1", CODE("\x66\x0f\x38\xdc\xc1"), PLAIN(SSE, 128) },
	{ "vaddps xmm0, xmm1, xmm2", CODE("\xc5\xf0\x58\xc2"), PLAIN(AVX, 128) },
	{ "vaddps ymm0, ymm1, ymm2", CODE("\xc5\xf4\x58\xc2"), PLAIN(AVX, 256) },
	{ "vpshufb ymm0, ymm1, ymm2", CODE("\xc4\xe2\x75\x00\xc2"), PLAIN(AVX, 256) },
	{ "vzeroupper", CODE("\xc5\xf8\x77"), PLAIN(AVX, 0) },
	{ "vpternlogd ymm0, ymm1, ymm2, 1",
	  CODE("\x62\xf3\x75\x28\x25\xc2\x01"), PLAIN(AVX512, 256) },
	{ "vaddps zmm0, zmm1, zmm2", CODE("\x62\xf1\x74\x48\x58\xc2"), PLAIN(AVX512, 512) },
	{ "vaddps zmm0 {k1}, zmm1, zmm2", CODE("\x62\xf1\x74\x49\x58\xc2"), MASKED(AVX512, 512) },
	{ "vaddps zmm0, zmm1, zmm2, {rn-sae}",
	  CODE("\x62\xf1\x74\x18\x58\xc2"), PLAIN(AVX512, 512) },
	{ "kmovw k1, eax", CODE("\xc5\xf8\x92\xc8"), PLAIN(AVX512, 0) },
#ifdef __x86_64__
	{ "add r16, r17, r18", CODE("\x62\xec\xfc\x10\x01\xd1"), SCALAR },
	{ "tdpbssd tmm0, tmm1, tmm2", CODE("\xc4\xe2\x6b\x5e\xc1"), PLAIN(AMX, 0) },
#endif
};

TEST(instruction_sets)
{
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		EXPECT_EQ(instructions[i].flags, flags_in(instructions[i].code, 0))
			TH_LOG("%s", instructions[i].text);
	}
}

/* addps with a REX prefix in 64-bit mode; otherwise inc eax comes first. */
#define REX_OR_INC	"\x40\x0f\x58\xc1"

TEST(own_mode)
{
	EXPECT_EQ(sizeof(long) == 8 ? PLAIN(SSE, 128) : SCALAR, flags_in(CODE(REX_OR_INC), 0));
}

/* The mode is the code segment's, and the ip is relative to its base. */
TEST(segment_32_bit)
{
	struct perf_event_attr attr = fault_attr();
	char *text = text_map(), *base = text + getpagesize();
	struct user_desc desc = {
		.base_addr = (uintptr_t)base,
		.limit = getpagesize() - 1,
		.seg_32bit = 1,
		.contents = MODIFY_LDT_CONTENTS_CODE,
	};

	/* push 7 (LDT entry 0); push 0; far return */
#ifdef __x86_64__
	text_put(text, CODE("\x6a\x07\x6a\x00\x48\xcb"));
#else
	text_put(text, CODE("\x6a\x07\x6a\x00\xcb"));
#endif
	if (syscall(__NR_modify_ldt, 1, &desc, sizeof(desc)))
		SKIP(return, "no LDT");

	/* movups xmm0, ss:[0] */
	text_put(base, CODE("\x36\x0f\x10\x05\0\0\0\0"));
	EXPECT_EQ(PLAIN(SSE, 128), flags_of_event(&attr, text, base));

	/* lds eax, ss:[0x58], which in 64-bit mode would start a vaddpd */
	text_put(base, CODE("\x36\xc5\x05\x58\0\0\0"));
	EXPECT_EQ(SCALAR, flags_of_event(&attr, text, base));
}

/* vpshufd ymm0, [esp], 1: a prefix, an opcode, ModRM, SIB and an immediate */
#define LONG_INSN	"\xc5\xfd\x70\x04\x24\x01"

TEST(straddles_pages)
{
	size_t page = getpagesize();

	for (size_t before = 1; before < sizeof(LONG_INSN) - 1; before++) {
		char *text = text_map(), *insn = text + page - before;

		text_put(insn, CODE(LONG_INSN));
		EXPECT_EQ(PLAIN(AVX, 256), flags_at(insn))
			TH_LOG("%zu bytes on the first page", before);

		ASSERT_EQ(0, mprotect(text + page, page, PROT_NONE));
		EXPECT_EQ(0, flags_at(insn))
			TH_LOG("%zu bytes before a protected page", before);

		ASSERT_EQ(0, munmap(text + page, page));
		EXPECT_EQ(0, flags_at(insn))
			TH_LOG("%zu bytes before an unmapped page", before);
	}
}

/* A key that denies access does not stop instruction fetches, but stops us. */
TEST(protection_key)
{
	char *text = text_map();
	int key;

	text_put(text, CODE(VECTOR_INSN));
	ASSERT_EQ(VECTOR_FLAGS, flags_at(text));
	key = pkey_alloc(0, 0);
	if (key < 0)
		SKIP(return, "no protection keys");
	ASSERT_EQ(0, pkey_mprotect(text, getpagesize(), PROT_READ | PROT_EXEC, key));
	EXPECT_EQ(VECTOR_FLAGS, flags_at(text));

	ASSERT_EQ(0, pkey_set(key, PKEY_DISABLE_ACCESS));
	EXPECT_EQ(0, flags_at(text));
}

TEST_HARNESS_MAIN

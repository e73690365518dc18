// SPDX-License-Identifier: GPL-2.0
/*
 * KUnit tests of the x86 SIMD decoder
 */
#include <kunit/test.h>
#include <linux/kprobes.h>
#include <linux/objtool.h>
#include <linux/perf_simd.h>
#include <linux/string.h>

#include <asm/insn.h>
#include <asm/perf_simd.h>

#define SCALAR			PERF_SIMD_SCALAR
#define PLAIN(isa, width)	PERF_SIMD_DECODED(PERF_SIMD_ISA_##isa, PERF_SIMD_PRED_NONE, width)
#define MASKED(isa, width)	PERF_SIMD_DECODED(PERF_SIMD_ISA_##isa, PERF_SIMD_PRED_NA, width)
#define CODE(bytes)		.code = bytes, .len = sizeof(bytes) - 1

struct simd_case {
	const char *text;
	const char *code;
	int len;
	u64 word;
};

/* An assembler's output for the text, in 64-bit mode */
static const struct simd_case assembled[] = {
	{ "add eax, ebx", CODE("\x01\xd8"), SCALAR },
	{ "ret", CODE("\xc3"), SCALAR },
	{ "cmovb eax, ebx", CODE("\x0f\x42\xc3"), SCALAR },
	{ "popcnt eax, ebx", CODE("\xf3\x0f\xb8\xc3"), SCALAR },
	{ "crc32 eax, bl", CODE("\xf2\x0f\x38\xf0\xc3"), SCALAR },
	{ "fadd st, st(1)", CODE("\xd8\xc1"), SCALAR },
	{ "addsd xmm0, xmm1", CODE("\xf2\x0f\x58\xc1"), SCALAR },
	{ "movss xmm0, [rax]", CODE("\xf3\x0f\x10\x00"), SCALAR },
	{ "ucomisd xmm0, xmm1", CODE("\x66\x0f\x2e\xc1"), SCALAR },
	{ "roundsd xmm0, xmm1, 1", CODE("\x66\x0f\x3a\x0b\xc1\x01"), SCALAR },
	{ "movq rax, xmm0", CODE("\x66\x48\x0f\x7e\xc0"), SCALAR },
	{ "movq xmm0, qword ptr [rax]", CODE("\xf3\x0f\x7e\x00"), SCALAR },
	{ "ldmxcsr [rax]", CODE("\x0f\xae\x10"), SCALAR },
	{ "vaddsd xmm0, xmm1, xmm2", CODE("\xc5\xf3\x58\xc2"), SCALAR },
	{ "vfmadd231sd xmm0, xmm1, xmm2", CODE("\xc4\xe2\xf1\xb9\xc2"), SCALAR },
	{ "vfmaddsd xmm0, xmm1, xmm2, xmm3", CODE("\xc4\xe3\xf1\x6b\xc3\x20"), SCALAR },
	{ "vaddss xmm0 {k1}, xmm1, xmm2", CODE("\x62\xf1\x76\x09\x58\xc2"), SCALAR },
	{ "vaddsd xmm0, xmm1, xmm2, {rz-sae}", CODE("\x62\xf1\xf7\x78\x58\xc2"), SCALAR },
	{ "vscalefsd xmm0, xmm1, xmm2", CODE("\x62\xf2\xf5\x08\x2d\xc2"), SCALAR },
	{ "vaddsh xmm0, xmm1, xmm2", CODE("\x62\xf5\x76\x08\x58\xc2"), SCALAR },
	{ "andn eax, ebx, ecx", CODE("\xc4\xe2\x60\xf2\xc1"), SCALAR },
	{ "shlx eax, ebx, ecx", CODE("\xc4\xe2\x71\xf7\xc3"), SCALAR },
	{ "rorx eax, ebx, 1", CODE("\xc4\xe3\x7b\xf0\xc3\x01"), SCALAR },
	{ "blsr eax, ebx", CODE("\xc4\xe2\x78\xf3\xcb"), SCALAR },
	{ "blcfill eax, ebx", CODE("\x8f\xe9\x78\x01\xcb"), SCALAR },
	{ "andn r16, r17, r18", CODE("\x62\xea\xf4\x00\xf2\xc2"), SCALAR },
	{ "add r16, r17, r18", CODE("\x62\xec\xfc\x10\x01\xd1"), SCALAR },
	{ "paddb mm0, mm1", CODE("\x0f\xfc\xc1"), PLAIN(MMX, 64) },
	{ "pshufb mm0, mm1", CODE("\x0f\x38\x00\xc1"), PLAIN(MMX, 64) },
	{ "pfadd mm0, mm1", CODE("\x0f\x0f\xc1\x9e"), PLAIN(MMX, 64) },
	{ "addps xmm0, xmm1", CODE("\x0f\x58\xc1"), PLAIN(SSE, 128) },
	{ "addpd xmm8, xmm1", CODE("\x66\x44\x0f\x58\xc1"), PLAIN(SSE, 128) },
	{ "paddb xmm0, xmm1", CODE("\x66\x0f\xfc\xc1"), PLAIN(SSE, 128) },
	{ "movdqu xmm0, [rax + rbx + 256]",
	  CODE("\xf3\x0f\x6f\x84\x18\x00\x01\x00\x00"), PLAIN(SSE, 128) },
	{ "movddup xmm0, xmm1", CODE("\xf2\x0f\x12\xc1"), PLAIN(SSE, 128) },
	{ "pextrd eax, xmm0, 1", CODE("\x66\x0f\x3a\x16\xc0\x01"), PLAIN(SSE, 128) },
	{ "aesenc xmm0, xmm1", CODE("\x66\x0f\x38\xdc\xc1"), PLAIN(SSE, 128) },
	{ "sha256msg1 xmm0, xmm1", CODE("\x0f\x38\xcc\xc1"), PLAIN(SSE, 128) },
	{ "movups xmm0, [r16]", CODE("\xd5\x90\x10\x00"), PLAIN(SSE, 128) },
	{ "maskmovdqu xmm0, xmm1", CODE("\x66\x0f\xf7\xc1"), MASKED(SSE, 128) },
	{ "vaddps xmm0, xmm1, xmm2", CODE("\xc5\xf0\x58\xc2"), PLAIN(AVX, 128) },
	{ "vaddps ymm0, ymm1, ymm2", CODE("\xc5\xf4\x58\xc2"), PLAIN(AVX, 256) },
	{ "vpshufb ymm0, ymm1, ymm2", CODE("\xc4\xe2\x75\x00\xc2"), PLAIN(AVX, 256) },
	{ "vfmadd231pd ymm0, ymm1, ymm2", CODE("\xc4\xe2\xf5\xb8\xc2"), PLAIN(AVX, 256) },
	{ "vcvtpd2ps xmm0, ymm1", CODE("\xc5\xfd\x5a\xc1"), PLAIN(AVX, 256) },
	{ "vzeroupper", CODE("\xc5\xf8\x77"), PLAIN(AVX, 0) },
	{ "vmaskmovpd ymm0, ymm1, [rax]", CODE("\xc4\xe2\x75\x2d\x00"), MASKED(AVX, 256) },
	{ "vpaddd xmm16, xmm1, xmm2", CODE("\x62\xe1\x75\x08\xfe\xc2"), PLAIN(AVX512, 128) },
	{ "vpternlogd ymm0, ymm1, ymm2, 1",
	  CODE("\x62\xf3\x75\x28\x25\xc2\x01"), PLAIN(AVX512, 256) },
	{ "vaddps zmm0, zmm1, zmm2", CODE("\x62\xf1\x74\x48\x58\xc2"), PLAIN(AVX512, 512) },
	{ "vaddps zmm0 {k1}, zmm1, zmm2", CODE("\x62\xf1\x74\x49\x58\xc2"), MASKED(AVX512, 512) },
	{ "vaddps zmm0, zmm1, zmm2, {rn-sae}",
	  CODE("\x62\xf1\x74\x18\x58\xc2"), PLAIN(AVX512, 512) },
	{ "vaddps xmm0, xmm1, [rax]{1to4}", CODE("\x62\xf1\x74\x18\x58\x00"), PLAIN(AVX512, 128) },
	{ "vscalefps zmm0, zmm1, zmm2", CODE("\x62\xf2\x75\x48\x2c\xc2"), PLAIN(AVX512, 512) },
	{ "vaddph ymm0, ymm1, ymm2", CODE("\x62\xf5\x74\x28\x58\xc2"), PLAIN(AVX512, 256) },
	{ "kmovw k1, eax", CODE("\xc5\xf8\x92\xc8"), PLAIN(AVX512, 0) },
	{ "tdpbssd tmm0, tmm1, tmm2", CODE("\xc4\xe2\x6b\x5e\xc1"), PLAIN(AMX, 0) },
	{ "tileloadd tmm0, [rax + rbx]", CODE("\xc4\xe2\x7b\x4b\x04\x18"), PLAIN(AMX, 0) },
	{ "tilemovcol tmm2, zmm1, 0", CODE("\x62\xf3\xfd\x48\x2f\xd1\x00"), PLAIN(AMX, 0) },
	{ "top4mxbf8ps tmm2, zmm0, zmm1, 0", CODE("\x62\xf3\x7c\x48\x8d\xd1\x00"), PLAIN(AMX, 0) },
	{ "top4mxbssps tmm2, zmm0, zmm1, 0", CODE("\x62\xf3\x7f\x48\x8f\xd1\x00"), PLAIN(AMX, 0) },
	{ "bsrmovh bsr0, zmm1", CODE("\x62\xf6\xff\x48\x95\xc1"), PLAIN(AMX, 0) },
};

static const struct simd_case unusual[] = {
	{ "addsd, padded after F2", CODE("\xf2\x2e\x0f\x58\xc1"), SCALAR },
	{ "addsd, with 66 after F2", CODE("\xf2\x66\x0f\x58\xc1"), SCALAR },
	{ "paddb xmm, padded after 66", CODE("\x66\x2e\x0f\xfc\xc1"), PLAIN(SSE, 128) },
	{ "addps with an empty REX", CODE("\x40\x0f\x58\xc1"), PLAIN(SSE, 128) },
	{ "ud2 as an emulate prefix", CODE("\x0f\x0bkvm\x0f\x58\xc1"), SCALAR },
	{ "reserved vector length", CODE("\x62\xf1\x74\x68\x58\xc2"), 0 },
	{ "reserved VEX map", CODE("\xc4\xff\x78\x58\xc2"), 0 },
	{ "prefixes only", CODE("\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66"),
	  0 },
};

static const struct simd_case mode32[] = {
	{ "inc eax", CODE("\x40\x0f\x58\xc1"), SCALAR },
	{ "lds", CODE("\xc5\x34\x58\xc2"), SCALAR },
	{ "les", CODE("\xc4\x62\x75\x00\xc2"), SCALAR },
	{ "bound", CODE("\x62\x71\x74\x48\x58\xc2"), SCALAR },
	{ "vaddps ymm", CODE("\xc5\xf4\x58\xc2"), PLAIN(AVX, 256) },
	{ "vaddps zmm", CODE("\x62\xf1\x74\x48\x58\xc2"), PLAIN(AVX512, 512) },
};

static void expect_cases(struct kunit *test, const struct simd_case *c, int nr, bool x86_64)
{
	for (; nr--; c++) {
		u8 code[X86_SIMD_BUFFER_SIZE] = { };

		memcpy(code, c->code, c->len);
		KUNIT_EXPECT_EQ_MSG(test, x86_simd_classify(code, MAX_INSN_SIZE, x86_64, NULL),
				    c->word, "%s", c->text);
	}
}

static void simd_test_assembled(struct kunit *test)
{
	expect_cases(test, assembled, ARRAY_SIZE(assembled), true);
}

static void simd_test_unusual(struct kunit *test)
{
	expect_cases(test, unusual, ARRAY_SIZE(unusual), true);
}

static void simd_test_32_bit_mode(struct kunit *test)
{
	expect_cases(test, mode32, ARRAY_SIZE(mode32), false);
}

/* Words read: active, lanes, element, and the low byte. */
static void simd_test_op(struct kunit *test)
{
	static const struct simd_case cases[] = {
		{ "add eax, ebx", CODE("\x01\xd8"),			0x000000000001 },
		{ "addsd xmm0, xmm1", CODE("\xf2\x0f\x58\xc1"),		0x000100014002 },
		{ "fadd st, st(1)", CODE("\xd8\xc1"),			0x000100015002 },
		{ "addps xmm0, [rax]", CODE("\x0f\x58\x00"),		0x000400042002 },
		{ "vaddps ymm", CODE("\xc5\xf4\x58\xc2"),		0x000800082002 },
		{ "vfmadd231pd ymm", CODE("\xc4\xe2\xf5\xb8\xc2"),	0x000400044012 },
		{ "vaddps zmm{k1}", CODE("\x62\xf1\x74\x49\x58\xc2"),	0xffff00102002 },
		{ "paddw xmm0, xmm1", CODE("\x66\x0f\xfd\xc1"),		0x000800081003 },
		{ "pxor xmm0, xmm1", CODE("\x66\x0f\xef\xc1"),		0x000000000003 },
		{ "movaps xmm0, [rax]", CODE("\x0f\x28\x00"),		0x000000000004 },
		{ "movaps [rax], xmm0", CODE("\x0f\x29\x00"),		0x000000000005 },
		{ "movaps xmm0, xmm1", CODE("\x0f\x28\xc1"),		0x000000000006 },
		{ "cvtpd2ps xmm0, xmm1", CODE("\x66\x0f\x5a\xc1"),	0x000200022006 },
		{ "vgatherdps ymm", CODE("\xc4\xe2\x6d\x92\x04\x08"),	0xffff00082024 },
		{ "aesenc xmm0, xmm1", CODE("\x66\x0f\x38\xdc\xc1"),	0x000000000007 },
	};

	for (const struct simd_case *c = cases; c < cases + ARRAY_SIZE(cases); c++) {
		u8 code[X86_SIMD_BUFFER_SIZE] = { };
		u64 op = 0;

		memcpy(code, c->code, c->len);
		x86_simd_classify(code, MAX_INSN_SIZE, true, &op);
		KUNIT_EXPECT_EQ_MSG(test, op, c->word, "%s", c->text);
	}
}

/* What follows the @len bytes would complete them. */
static u64 classify_first(const char *bytes, int len)
{
	u8 code[X86_SIMD_BUFFER_SIZE];

	memset(code, 0xc1, sizeof(code));
	memcpy(code, bytes, len);
	return x86_simd_classify(code, len, true, NULL);
}

static void simd_test_truncated(struct kunit *test)
{
	const struct simd_case *c;
	int len;

	for (c = assembled; c < assembled + ARRAY_SIZE(assembled); c++)
		for (len = 0; len < c->len; len++)
			KUNIT_EXPECT_EQ_MSG(test, classify_first(c->code, len), 0,
					    "%d bytes of %s", len, c->text);
}

static void simd_test_exact_length(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, classify_first("\xc3", 1), SCALAR);
	KUNIT_EXPECT_EQ(test, classify_first("\x0f\x58\xc1", 3), PLAIN(SSE, 128));
	KUNIT_EXPECT_EQ(test, classify_first("\x62\xf1\x74\x18\x58\xc2", 6),
			PLAIN(AVX512, 512));
}

extern kprobe_opcode_t simd_test_probe_site[];
static u64 probed_flags;

/* From its second byte on, the instruction reads as addps. */
static noinline __noclone void probed_function(void)
{
	asm volatile("simd_test_probe_site:\n"
		     ANNOTATE_NOENDBR "\n"
		     "movl $0xc1580f, %%eax" : : : "eax");
}

static int decode_probe(struct kprobe *probe, struct pt_regs *regs)
{
	probed_flags = perf_arch_simd_decode(regs->ip, PERF_SIMD_KERNEL, NULL);

	return 0;
}

/* A probe that has this handler is not optimized into a jump. */
static void after_probe(struct kprobe *probe, struct pt_regs *regs, unsigned long flags)
{
}

static void simd_test_kprobe(struct kunit *test)
{
	struct kprobe probe = {
		.addr = simd_test_probe_site,
		.pre_handler = decode_probe,
		.post_handler = after_probe,
	};

	if (!IS_ENABLED(CONFIG_KPROBES))
		kunit_skip(test, "needs CONFIG_KPROBES");

	KUNIT_ASSERT_EQ(test, register_kprobe(&probe), 0);
	probed_function();
	unregister_kprobe(&probe);

	KUNIT_EXPECT_EQ(test, probed_flags, SCALAR);
}

static struct kunit_case simd_test_cases[] = {
	KUNIT_CASE(simd_test_assembled),
	KUNIT_CASE(simd_test_unusual),
	KUNIT_CASE(simd_test_32_bit_mode),
	KUNIT_CASE(simd_test_op),
	KUNIT_CASE(simd_test_truncated),
	KUNIT_CASE(simd_test_exact_length),
	KUNIT_CASE(simd_test_kprobe),
	{ }
};

static struct kunit_suite simd_test_suite = {
	.name = "perf_simd_x86",
	.test_cases = simd_test_cases,
};

kunit_test_suite(simd_test_suite);

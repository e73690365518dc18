// SPDX-License-Identifier: GPL-2.0
/* In loops of known instructions, each spe_sample ip carries the right simd_flags. */
#include <sys/auxv.h>

#include "../kselftest_harness.h"
#include "perf_test_spe.h"

#ifndef HWCAP2_SME
#define HWCAP2_SME	_BITUL(23)
#endif
#ifndef PR_SME_SET_VL
#define PR_SME_SET_VL	63
#endif

#define WANTED		5

#define SVE		PERF_SIMD_ISA_SVE
#define SME		PERF_SIMD_ISA_SME
#define FULL		PERF_SIMD_PRED_FULL
#define PARTIAL		PERF_SIMD_PRED_PARTIAL
#define EMPTY		PERF_SIMD_PRED_EMPTY
#define UNPRED		PERF_SIMD_PRED_NONE
#define HW		PERF_SIMD_SOURCE_HW
#define DECODED		PERF_SIMD_SOURCE_DECODED

SPE_LOOP(add_b_full, "ptrue p0.b", "add z0.b, p0/m, z0.b, z1.b", "");
SPE_LOOP(add_b_partial, "ptrue p0.b, vl1", "add z0.b, p0/m, z0.b, z1.b", "");
SPE_LOOP(add_b_empty, "pfalse p0.b", "add z0.b, p0/m, z0.b, z1.b", "");
SPE_LOOP(add_h_full, "ptrue p0.h", "add z0.h, p0/m, z0.h, z1.h", "");
SPE_LOOP(add_h_partial, "ptrue p0.h, vl1", "add z0.h, p0/m, z0.h, z1.h", "");
SPE_LOOP(add_h_empty, "pfalse p0.b", "add z0.h, p0/m, z0.h, z1.h", "");
SPE_LOOP(fmla_s_full, "ptrue p0.s", "fmla z0.s, p0/m, z1.s, z2.s", "");
SPE_LOOP(fmla_s_partial, "ptrue p0.s, vl1", "fmla z0.s, p0/m, z1.s, z2.s", "");
SPE_LOOP(fmla_s_empty, "pfalse p0.b", "fmla z0.s, p0/m, z1.s, z2.s", "");
SPE_LOOP(add_d_full, "ptrue p0.d", "add z0.d, p0/m, z0.d, z1.d", "");
SPE_LOOP(add_d_partial, "ptrue p0.d, vl1", "add z0.d, p0/m, z0.d, z1.d", "");
SPE_LOOP(add_d_empty, "pfalse p0.b", "add z0.d, p0/m, z0.d, z1.d", "");
SPE_LOOP(ld1w_full, "ptrue p0.s", "ld1w z0.s, p0/z, [x1]", "");
SPE_LOOP(ld1w_partial, "ptrue p0.s, vl1", "ld1w z0.s, p0/z, [x1]", "");
SPE_LOOP(ld1w_empty, "pfalse p0.b", "ld1w z0.s, p0/z, [x1]", "");
SPE_LOOP(st1d_full, "ptrue p0.d", "st1d z0.d, p0, [x1]", "");
SPE_LOOP(st1d_partial, "ptrue p0.d, vl1", "st1d z0.d, p0, [x1]", "");
SPE_LOOP(st1d_empty, "pfalse p0.b", "st1d z0.d, p0, [x1]", "");
/* These two have a governing predicate, but their records have no PRED bit. */
SPE_LOOP(cmpeq_full, "ptrue p0.h", "cmpeq p1.h, p0/z, z0.h, z1.h", "");
SPE_LOOP(cmpeq_partial, "ptrue p0.h, vl1", "cmpeq p1.h, p0/z, z0.h, z1.h", "");
SPE_LOOP(cmpeq_empty, "pfalse p0.b", "cmpeq p1.h, p0/z, z0.h, z1.h", "");
SPE_LOOP(uaddv_full, "ptrue p0.s", "uaddv d0, p0, z1.s", "");
SPE_LOOP(uaddv_partial, "ptrue p0.s, vl1", "uaddv d0, p0, z1.s", "");
SPE_LOOP(uaddv_empty, "pfalse p0.b", "uaddv d0, p0, z1.s", "");

/* The same predicate bits mean something else at another element size. */
SPE_LOOP(every_other_lane, "ptrue p0.d", "add z0.s, p0/m, z0.s, z1.s", "");
SPE_LOOP(between_lanes, "ptrue p1.b\nptrue p2.d\nnot p0.b, p1/z, p2.b",
	 "add z0.d, p0/m, z0.d, z1.d", "");
SPE_LOOP(add_z, "pfalse p0.b", "add z0.s, z0.s, z1.s", "");
SPE_LOOP(ldr_z, "pfalse p0.b", "ldr z0, [x1]", "");

/* Changing modes clears the registers that the caller expects to be kept. */
#define SMSTART	"stp d8, d9, [sp, #-64]!\nstp d10, d11, [sp, #16]\n"	\
		"stp d12, d13, [sp, #32]\nstp d14, d15, [sp, #48]\nsmstart\n"
#define SMSTOP	"smstop\nldp d14, d15, [sp, #48]\nldp d12, d13, [sp, #32]\n" \
		"ldp d10, d11, [sp, #16]\nldp d8, d9, [sp], #64"

SPE_LOOP(fmopa_full, SMSTART "ptrue p0.s", "fmopa za0.s, p0/m, p0/m, z0.s, z1.s", SMSTOP);
SPE_LOOP(fmopa_empty, SMSTART "pfalse p0.b", "fmopa za0.s, p0/m, p0/m, z0.s, z1.s", SMSTOP);
SPE_LOOP(ld1_za, SMSTART "ptrue p0.s, vl1\nmov w12, #0", "ld1w {za0h.s[w12, 0]}, p0/z, [x1]",
	 SMSTOP);
SPE_LOOP(ld1_streaming, SMSTART "ptrue p0.s, vl1", "ld1w z0.s, p0/z, [x1]", SMSTOP);

SPE_LOOP(add_4s, "", "add v0.4s, v0.4s, v1.4s", "");
SPE_LOOP(fadd_2s, "", "fadd v0.2s, v0.2s, v1.2s", "");
SPE_LOOP(ldr_q, "", "ldr q0, [x1]", "");
SPE_LOOP(st1_8b, "", "st1 {v0.8b}, [x1]", "");
SPE_LOOP(add_x, "", "add x2, x2, x1", "");
SPE_LOOP(fadd_d, "", "fadd d0, d0, d1", "");
SPE_LOOP(ldr_d, "", "ldr d0, [x1]", "");

struct loop {
	const char *name;
	void (*run)(long rounds, const void *data);
	const char *ip;
};

#define LOOP(fn) ((struct loop){ #fn, fn, fn##_ip })

static struct ring ring;
static __uint128_t data[256];

static __u64 word(int isa, int pred, int source, int width)
{
	union perf_simd_flags flags = {
		.isa = isa, .pred = pred, .source = source, .width = width,
	};

	return flags.val;
}

static __u64 scalar(int source)
{
	return word(PERF_SIMD_ISA_NONE, PERF_SIMD_PRED_NA, source, 0);
}

static __u64 neon(int source, int width)
{
	return word(PERF_SIMD_ISA_ASIMD, UNPRED, source, source == HW ? 128 : width);
}

/* Whether the hardware marks Advanced SIMD, going by arm_spe_0's raw packets. */
static bool records_have_ase(struct __test_metadata *_metadata)
{
	struct perf_event_attr attr = spe_aux_attr();
	int fd = spe_open(&attr, 0, -1, &ring, 1), others = 0, ase = 0;
	const __u8 *aux;

	ASSERT_LE(0, fd);
	aux = spe_map_aux(&ring, fd, 16);
	ASSERT_NE(NULL, aux);
	ASSERT_EQ(0, event_enable(fd));
	add_4s(spe_rounds(30), data);
	ASSERT_EQ(0, event_disable(fd));

	for (size_t i = 0; i + 1 < ring.page->aux_head;) {
		others += aux[i] == 0x48;
		ase += aux[i] == 0x48 && (aux[i + 1] & 0xfc) == 0x04;
		i += aux[i] < 0x40 ? 1 : 1 + (1 << (aux[i] >> 4 & 3));
	}
	ASSERT_LT(0, others);

	munmap((void *)aux, ring.page->aux_size);
	ring_unmap(&ring);
	close(fd);
	return ase;
}

struct sampler {
	struct perf_event_attr attr;
	int fd;
	/* The source of data processing other than SVE's and SME's. */
	int basic;
};

static void sampler_open(struct __test_metadata *_metadata, struct sampler *spe)
{
	spe->basic = records_have_ase(_metadata) ? HW : DECODED;
	spe->attr = spe_attr(0, PERF_SAMPLE_SIMD_FLAGS);
	spe->fd = spe_open(&spe->attr, 0, -1, &ring, 16);
	ASSERT_LE(0, spe->fd);
}

/* Every sample of the loop's three instructions must be right, under the mask. */
static void check_masked(struct __test_metadata *_metadata, struct sampler *spe,
			 struct loop loop, __u64 want, __u64 mask)
{
	const __u64 wanted[SPE_LOOP_INSNS] = { want, scalar(spe->basic), scalar(HW) };
	int seen = 0, tries = 0;
	struct sample s;

	for (; seen < WANTED && tries < 100; tries++) {
		ASSERT_EQ(0, event_enable(spe->fd));
		loop.run(spe_rounds(2 * WANTED), data);
		ASSERT_EQ(0, event_disable(spe->fd));

		while (ring_next_sample(&ring, &spe->attr, &s)) {
			__u64 n = (s.ip - (unsigned long)loop.ip) / 4;

			if (n >= SPE_LOOP_INSNS)
				continue;
			seen += !n;
			ASSERT_EQ(wanted[n], n ? s.simd.val : s.simd.val & mask)
				TH_LOG("%s+%llu: %#llx", loop.name, n, s.simd.val);
		}
	}
	ASSERT_LE(WANTED, seen) TH_LOG("%s", loop.name);
}

#define CHECK(fn, want) check_masked(_metadata, &self->spe, LOOP(fn), want, ~0ULL)

FIXTURE(sve) {
	struct sampler spe;
};

FIXTURE_VARIANT(sve) {
	int bits;
};

FIXTURE_VARIANT_ADD(sve, vl128) { 128 };
FIXTURE_VARIANT_ADD(sve, vl256) { 256 };
FIXTURE_VARIANT_ADD(sve, vl512) { 512 };
FIXTURE_VARIANT_ADD(sve, vl2048) { 2048 };

FIXTURE_SETUP(sve)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	if (prctl(PR_SVE_SET_VL, variant->bits / 8) != variant->bits / 8)
		SKIP(return, "no SVE with %d bits", variant->bits);
	sampler_open(_metadata, &self->spe);
}

FIXTURE_TEARDOWN(sve)
{
	ring_unmap(&ring);
}

#define CHECK_SVE(fn, pred) CHECK(fn, word(SVE, pred, HW, variant->bits))
#define CHECK_SVE_LOOPS(name) do {		\
	CHECK_SVE(name##_full, FULL);		\
	CHECK_SVE(name##_partial, PARTIAL);	\
	CHECK_SVE(name##_empty, EMPTY);		\
} while (0)

TEST_F(sve, arithmetic)
{
	CHECK_SVE_LOOPS(add_b);
	CHECK_SVE_LOOPS(add_h);
	CHECK_SVE_LOOPS(fmla_s);
	CHECK_SVE_LOOPS(add_d);
	CHECK_SVE(every_other_lane, PARTIAL);
	CHECK_SVE(between_lanes, EMPTY);
	CHECK_SVE(add_z, UNPRED);
}

TEST_F(sve, memory)
{
	CHECK_SVE_LOOPS(ld1w);
	CHECK_SVE_LOOPS(st1d);
	CHECK_SVE(ldr_z, UNPRED);
}

TEST_F(sve, compare_and_reduce)
{
	CHECK_SVE_LOOPS(cmpeq);
	CHECK_SVE_LOOPS(uaddv);
}

FIXTURE(loops) {
	struct sampler spe;
};

FIXTURE_SETUP(loops)
{
	if (!have_spe())
		SKIP(return, "no Statistical Profiling Extension");
	sampler_open(_metadata, &self->spe);
}

FIXTURE_TEARDOWN(loops)
{
	ring_unmap(&ring);
}

TEST_F(loops, neon)
{
	CHECK(add_4s, neon(self->spe.basic, 128));
	CHECK(fadd_2s, neon(self->spe.basic, 64));
	CHECK(ldr_q, neon(DECODED, 128));
	CHECK(st1_8b, neon(DECODED, 64));
}

TEST_F(loops, scalar_integer)
{
	CHECK(add_x, scalar(self->spe.basic));
	CHECK(load, scalar(HW));
}

TEST_F(loops, scalar_fp)
{
	CHECK(fadd_d, scalar(self->spe.basic));
	CHECK(ldr_d, scalar(DECODED));
}

TEST_F(loops, sme)
{
	if (!(getauxval(AT_HWCAP2) & HWCAP2_SME) || prctl(PR_SME_SET_VL, 32) != 32)
		SKIP(return, "no SME with 256 bits");

	CHECK(ld1_streaming, word(SVE, PARTIAL, HW, 256));
	CHECK(ld1_za, word(SME, PARTIAL, HW, 256));
	/* The width of an outer product is the size of its tile. */
	check_masked(_metadata, &self->spe, LOOP(fmopa_full), word(SME, FULL, HW, 0),
		     ~PERF_SIMD_WIDTH_MASK);
	check_masked(_metadata, &self->spe, LOOP(fmopa_empty), word(SME, EMPTY, HW, 0),
		     ~PERF_SIMD_WIDTH_MASK);
}

/* The record of "ldr q0" cannot tell, and the instruction is gone before the drain. */
TEST_F(loops, unmapped_text_is_not_guessed)
{
	size_t size = getpagesize();
	int unknown = 0;
	struct sample s;

	for (int tries = 0; !unknown && tries < 100; tries++) {
		char *text = mmap(NULL, size, PROT_READ | PROT_WRITE,
				  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		ASSERT_NE(MAP_FAILED, text);
		memcpy(text, ldr_q_ip, 4 * (SPE_LOOP_INSNS + 1));
		__builtin___clear_cache(text, text + size);
		ASSERT_EQ(0, mprotect(text, size, PROT_READ | PROT_EXEC));

		ASSERT_EQ(0, event_enable(self->spe.fd));
		((void (*)(long, void *))text)(spe_rounds(WANTED), data);
		ASSERT_EQ(0, munmap(text, size));
		ASSERT_EQ(0, event_disable(self->spe.fd));

		while (ring_next_sample(&ring, &self->spe.attr, &s)) {
			if (sample_at(&s, text) && s.simd.val)
				ASSERT_EQ(neon(DECODED, 128), s.simd.val);
			unknown += sample_at(&s, text) && !s.simd.val;
		}
	}
	EXPECT_LT(0, unknown);
}

TEST_HARNESS_MAIN

// SPDX-License-Identifier: GPL-2.0
/*
 * PERF_SAMPLE_SIMD_FLAGS: classifying an x86 instruction
 *
 * The instruction decoder finds the prefixes, the opcode map and the length.
 * Its attributes do not say which registers an opcode works on, so the tables
 * here add that, under the map and opcode numbers of x86-opcode-map.txt.
 *
 * An instruction is SIMD if it treats a register as a vector. One that computes
 * or moves a single value in the low part of an XMM register is not.
 */
#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/perf_simd.h>

#include <asm/insn.h>
#include <asm/perf_simd.h>

/* Sets of mandatory prefixes. The bit numbers are also the values of VEX.pp. */
#define NP		BIT(0)
#define P66		BIT(INAT_PFX_OPNDSZ)
#define PF3		BIT(INAT_PFX_REPE)
#define PF2		BIT(INAT_PFX_REPNE)
#define ANY		(NP | P66 | PF3 | PF2)
#define PREFIX_BITS	4

#define MAP_0F		1
#define MAP_0F38	2
#define MAP_0F3A	3

/*
 * Legacy encodings: the prefixes under which an opcode works on XMM and on MMX
 * vectors. Whatever is not listed is not SIMD.
 */
#define XMM(prefixes)	(prefixes)
#define MMX(prefixes)	((prefixes) << PREFIX_BITS)
#define PACKED_FP	XMM(NP | P66)
#define PACKED_INT	(MMX(NP) | XMM(P66))

static const u8 legacy_0f[INAT_OPCODE_TABLE_SIZE] = {
	[0x0e ... 0x0f] = MMX(ANY),			/* 3DNow! */
	[0x10 ... 0x11] = PACKED_FP,			/* movups */
	[0x12]		= XMM(ANY),			/* movlps, movddup */
	[0x13 ... 0x15] = PACKED_FP,			/* movlps, unpcklps */
	[0x16]		= PACKED_FP | XMM(PF3),		/* movhps, movshdup */
	[0x17]		= PACKED_FP,			/* movhps */
	[0x28 ... 0x2d] = PACKED_FP,			/* movaps ... cvtps2pi */
	[0x50 ... 0x5a] = PACKED_FP,			/* movmskps ... cvtps2pd */
	[0x5b]		= PACKED_FP | XMM(PF3),		/* cvtdq2ps, cvttps2dq */
	[0x5c ... 0x5f] = PACKED_FP,			/* subps ... maxps */
	[0x60 ... 0x6b] = PACKED_INT,			/* punpcklbw ... packssdw */
	[0x6c ... 0x6d] = XMM(P66),			/* punpcklqdq */
	[0x6e]		= MMX(NP),			/* movd */
	[0x6f]		= PACKED_INT | XMM(PF3),	/* movq, movdqa, movdqu */
	[0x70]		= PACKED_INT | XMM(PF3 | PF2),	/* pshufw, pshufd */
	[0x71 ... 0x76] = PACKED_INT,			/* shifts, pcmpeqb */
	[0x77]		= MMX(NP),			/* emms */
	[0x78 ... 0x79] = XMM(P66 | PF2),		/* extrq, insertq */
	[0x7c ... 0x7d] = XMM(P66 | PF2),		/* haddpd, hsubps */
	[0x7e]		= MMX(NP),			/* movd */
	[0x7f]		= PACKED_INT | XMM(PF3),	/* movq, movdqa, movdqu */
	[0xc2]		= PACKED_FP,			/* cmpps */
	[0xc4 ... 0xc5] = PACKED_INT,			/* pinsrw, pextrw */
	[0xc6]		= PACKED_FP,			/* shufps */
	[0xd0]		= XMM(P66 | PF2),		/* addsubpd */
	[0xd1 ... 0xd5] = PACKED_INT,			/* psrlw ... pmullw */
	[0xd6]		= XMM(PF3 | PF2),		/* movq2dq, movdq2q */
	[0xd7 ... 0xe5] = PACKED_INT,			/* pmovmskb ... pmulhw */
	[0xe6]		= XMM(P66 | PF3 | PF2),		/* cvtdq2pd */
	[0xe7 ... 0xef] = PACKED_INT,			/* movntq ... pxor */
	[0xf0]		= XMM(PF2),			/* lddqu */
	[0xf1 ... 0xfe] = PACKED_INT,			/* psllw ... paddd */
};

static const u8 legacy_0f38[INAT_OPCODE_TABLE_SIZE] = {
	[0x00 ... 0x0b] = PACKED_INT,			/* pshufb ... pmulhrsw */
	[0x10 ... 0x17] = XMM(P66),			/* pblendvb ... ptest */
	[0x1c ... 0x1e] = PACKED_INT,			/* pabsb */
	[0x20 ... 0x41] = XMM(P66),			/* pmovsxbw ... phminposuw */
	[0xc8 ... 0xcd] = XMM(NP),			/* SHA */
	[0xcf]		= XMM(P66),			/* gf2p8mulb */
	[0xd8]		= XMM(PF3),			/* aesencwide128kl */
	[0xdb ... 0xdf] = XMM(P66 | PF3),		/* AES, Key Locker */
};

static const u8 legacy_0f3a[INAT_OPCODE_TABLE_SIZE] = {
	[0x08 ... 0x09] = XMM(P66),			/* roundps */
	[0x0c ... 0x0e] = XMM(P66),			/* blendps */
	[0x0f]		= PACKED_INT,			/* palignr */
	[0x14 ... 0x63] = XMM(P66),			/* pextrb ... pcmpistri */
	[0xcc]		= XMM(NP),			/* sha1rnds4 */
	[0xce ... 0xcf] = XMM(P66),			/* gf2p8affineqb */
	[0xdf]		= XMM(P66),			/* aeskeygenassist */
};

static const u8 * const legacy_maps[INAT_ESC_MAX + 1] = {
	[MAP_0F]	= legacy_0f,
	[MAP_0F38]	= legacy_0f38,
	[MAP_0F3A]	= legacy_0f3a,
};

/*
 * VEX, EVEX and XOP encodings: an opcode works on vectors of the length in its
 * prefix, except under the mandatory prefixes listed here.
 */
enum vex_kind {
	VEX_VECTOR,
	VEX_SCALAR,		/* one value, in an XMM or a general register */
	VEX_OPMASK,		/* k registers only */
	VEX_TILE,
	VEX_NO_OPERAND,
	VEX_MASKED,		/* under VEX, a vector register selects lanes */
	VEX_MASKED_EVEX_SCALAR,	/* the same, but a scalar opcode under EVEX */
};

#define EXCEPT(kind, prefixes)	((kind) << PREFIX_BITS | (prefixes))
#define SCALAR(prefixes)	EXCEPT(VEX_SCALAR, prefixes)
#define SS_SD			SCALAR(PF3 | PF2)
#define OPMASK			EXCEPT(VEX_OPMASK, ANY)
#define TILE			EXCEPT(VEX_TILE, ANY)
#define MASKED			EXCEPT(VEX_MASKED, P66)

static const u8 vex_0f[INAT_OPCODE_TABLE_SIZE] = {
	[0x10 ... 0x11] = SS_SD,			/* vmovss */
	[0x2a]		= SS_SD,			/* vcvtsi2ss */
	[0x2c ... 0x2f] = SCALAR(ANY),			/* vcvtss2si, vcomiss */
	[0x41 ... 0x4b] = OPMASK,			/* kand ... kunpck */
	[0x51 ... 0x5a] = SS_SD,			/* vsqrtss ... vcvtss2sd */
	[0x5c ... 0x5f] = SS_SD,			/* vsubss ... vmaxss */
	[0x6e]		= SCALAR(ANY),			/* vmovd */
	[0x77]		= EXCEPT(VEX_NO_OPERAND, ANY),	/* vzeroupper */
	[0x78 ... 0x79] = SS_SD,			/* vcvtss2usi */
	[0x7b]		= SS_SD,			/* vcvtusi2ss */
	[0x7e]		= SCALAR(ANY),			/* vmovd, vmovq */
	[0x90 ... 0x99] = OPMASK,			/* kmov, kortest */
	[0xae]		= SCALAR(ANY),			/* vldmxcsr */
	[0xc2]		= SS_SD,			/* vcmpss */
	[0xd6]		= SCALAR(ANY),			/* vmovq */
	[0xf7]		= MASKED,			/* vmaskmovdqu */
};

static const u8 vex_0f38[INAT_OPCODE_TABLE_SIZE] = {
	[0x2c]		= MASKED,			/* vmaskmovps */
	/* vmaskmovpd, vscalefss */
	[0x2d]		= EXCEPT(VEX_MASKED_EVEX_SCALAR, P66),
	[0x2e ... 0x2f] = MASKED,			/* vmaskmovps */
	[0x43]		= SCALAR(P66),			/* vgetexpss */
	[0x48 ... 0x4b] = TILE,				/* ldtilecfg, tileloadd */
	[0x4d]		= SCALAR(P66),			/* vrcp14ss */
	[0x4f]		= SCALAR(P66),			/* vrsqrt14ss */
	[0x5c ... 0x5f] = TILE,				/* tdpbf16ps, tdpbssd */
	[0x6b ... 0x6f] = TILE,				/* tcmmimfp16ps */
	[0x8c]		= MASKED,			/* vpmaskmovd */
	[0x8e]		= MASKED,			/* vpmaskmovd */
	[0x90 ... 0x93] = MASKED,			/* gathers */
	[0x99]		= SCALAR(ANY),			/* vfmadd132ss */
	[0x9b]		= SCALAR(ANY),			/* vfmsub132ss */
	[0x9d]		= SCALAR(ANY),			/* vfnmadd132ss */
	[0x9f]		= SCALAR(ANY),			/* vfnmsub132ss */
	[0xa9]		= SCALAR(ANY),			/* vfmadd213ss */
	[0xab]		= SCALAR(ANY),			/* vfmsub213ss */
	[0xad]		= SCALAR(ANY),			/* vfnmadd213ss */
	[0xaf]		= SCALAR(ANY),			/* vfnmsub213ss */
	[0xb9]		= SCALAR(ANY),			/* vfmadd231ss */
	[0xbb]		= SCALAR(ANY),			/* vfmsub231ss */
	[0xbd]		= SCALAR(ANY),			/* vfnmadd231ss */
	[0xbf]		= SCALAR(ANY),			/* vfnmsub231ss */
	[0xcb]		= SCALAR(P66),			/* vrcp28ss */
	[0xcd]		= SCALAR(P66),			/* vrsqrt28ss */
	[0xe0 ... 0xff] = SCALAR(ANY),			/* cmpccxadd, BMI */
};

static const u8 vex_0f3a[INAT_OPCODE_TABLE_SIZE] = {
	[0x07]		= TILE,				/* tilemovrow */
	[0x0a ... 0x0b] = SCALAR(ANY),			/* vroundss */
	[0x27]		= SCALAR(ANY),			/* vgetmantss */
	[0x2f]		= TILE,				/* tilemovcol */
	[0x30 ... 0x33] = OPMASK,			/* kshift */
	[0x51]		= SCALAR(ANY),			/* vrangess */
	[0x53]		= SCALAR(ANY),			/* vminmaxss */
	[0x55]		= SCALAR(ANY),			/* vfixupimmss */
	[0x57]		= SCALAR(ANY),			/* vreducess */
	[0x67]		= SCALAR(ANY),			/* vfpclassss */
	[0x6a ... 0x6b] = SCALAR(P66),			/* FMA4: vfmaddss */
	[0x6e ... 0x6f] = SCALAR(P66),			/* FMA4: vfmsubss */
	[0x77]		= TILE,				/* tcvtrowps2phl */
	[0x7a ... 0x7b] = SCALAR(P66),			/* FMA4: vfnmaddss */
	[0x7e ... 0x7f] = SCALAR(P66),			/* FMA4: vfnmsubss */
	[0x8d]		= TILE,				/* top4mxbf8ps */
	[0x8f]		= TILE,				/* top4mxbssps */
	[0xc2]		= SCALAR(PF3),			/* vcmpsh */
	[0xf0]		= SCALAR(ANY),			/* rorx */
};

static const u8 vex_map5[INAT_OPCODE_TABLE_SIZE] = {
	[0x10 ... 0x11] = SCALAR(PF3),			/* vmovsh */
	[0x1d]		= SCALAR(NP),			/* vcvtss2sh */
	[0x2a ... 0x2f] = SCALAR(ANY),			/* vcvtsi2sh ... vcomish */
	[0x51 ... 0x5a] = SS_SD,			/* vsqrtsh ... vcvtsh2sd */
	[0x5c ... 0x5f] = SCALAR(PF3),			/* vsubsh ... vmaxsh */
	[0x6c ... 0x6d] = SS_SD,			/* vcvttss2sis */
	[0x6e]		= SCALAR(ANY),			/* vmovw */
	[0x78 ... 0x79] = SCALAR(PF3),			/* vcvtsh2usi */
	[0x7b]		= SCALAR(PF3),			/* vcvtusi2sh */
	[0x7e]		= SCALAR(ANY),			/* vmovw */
	[0xf8 ... 0xf9] = TILE,				/* t2rpntlvwz0rs */
	[0xfd]		= TILE,				/* tdpbf8ps */
};

static const u8 vex_map6[INAT_OPCODE_TABLE_SIZE] = {
	[0x13]		= SCALAR(NP),			/* vcvtsh2ss */
	[0x2d]		= SCALAR(ANY),			/* vscalefsh */
	[0x43]		= SCALAR(ANY),			/* vgetexpsh */
	[0x4d]		= SCALAR(ANY),			/* vrcpsh */
	[0x4f]		= SCALAR(ANY),			/* vrsqrtsh */
	[0x57]		= SCALAR(ANY),			/* vfmaddcsh */
	[0x95]		= TILE,				/* bsrmovf */
	[0x99]		= SCALAR(ANY),			/* vfmadd132sh */
	[0x9b]		= SCALAR(ANY),			/* vfmsub132sh */
	[0x9d]		= SCALAR(ANY),			/* vfnmadd132sh */
	[0x9f]		= SCALAR(ANY),			/* vfnmsub132sh */
	[0xa9]		= SCALAR(ANY),			/* vfmadd213sh */
	[0xab]		= SCALAR(ANY),			/* vfmsub213sh */
	[0xad]		= SCALAR(ANY),			/* vfnmadd213sh */
	[0xaf]		= SCALAR(ANY),			/* vfnmsub213sh */
	[0xb9]		= SCALAR(ANY),			/* vfmadd231sh */
	[0xbb]		= SCALAR(ANY),			/* vfmsub231sh */
	[0xbd]		= SCALAR(ANY),			/* vfnmadd231sh */
	[0xbf]		= SCALAR(ANY),			/* vfnmsub231sh */
	[0xd7]		= SCALAR(ANY),			/* vfmulcsh */
};

static const u8 xop_map9[INAT_OPCODE_TABLE_SIZE] = {
	[0x01 ... 0x12] = SCALAR(ANY),			/* TBM, LWP */
	[0x82 ... 0x83] = SCALAR(ANY),			/* vfrczss */
};

static const u8 all_vector[INAT_OPCODE_TABLE_SIZE];

static const u8 all_scalar[INAT_OPCODE_TABLE_SIZE] = {
	[0x00 ... 0xff] = SCALAR(ANY),
};

static const u8 * const vex_maps[X86_VEX_M_MAX + 1] = {
	[MAP_0F]	= vex_0f,
	[MAP_0F38]	= vex_0f38,
	[MAP_0F3A]	= vex_0f3a,
	[4]		= all_scalar,			/* APX */
	[5]		= vex_map5,
	[6]		= vex_map6,
	[7]		= all_scalar,			/* urdmsr */
	[8]		= all_vector,			/* XOP */
	[9]		= xop_map9,
	[10]		= all_scalar,			/* XOP: TBM, LWP */
};

/* The last byte of an EVEX prefix */
#define EVEX_AAA(p2)	((p2) & 0x07)
#define EVEX_B(p2)	((p2) & 0x10)
#define EVEX_LL(p2)	(((p2) >> 5) & 0x03)

#define OPCODE_MASKMOVQ	0xf7

/*
 * Not insn_last_prefix_id(): the CPU lets F2 and F3 win over 66 in any order,
 * and looks past the segment overrides that assemblers use as padding.
 */
static unsigned int mandatory_prefix(const struct insn *insn)
{
	const insn_byte_t *byte = insn->kaddr + insn->prefixes.nbytes;
	unsigned int found = NP;

	while (byte > insn->kaddr) {
		switch (*--byte) {
		case 0xf2:
			return PF2;
		case 0xf3:
			return PF3;
		case 0x66:
			found = P66;
		}
	}

	return found;
}

/*
 * Follow the opcode map's escapes, whose ids are the map numbers.
 * insn_get_opcode() would too, but at twice the cost, and it fails on opcodes
 * that the map lacks.
 */
static u64 classify_legacy(struct insn *insn, const insn_byte_t *opcode)
{
	unsigned int map = 0, prefix, entry, pred;
	insn_attr_t attr;

	if (insn_is_rex2(insn)) {
		if (insn_rex2_m_bit(insn))
			map = MAP_0F;
	} else {
		attr = inat_get_opcode_attribute(*opcode);
		while (inat_is_escape(attr)) {
			if (++opcode == insn->end_kaddr)
				return 0;
			map = inat_escape_id(attr);
			attr = map == MAP_0F ? inat_get_escape_attribute(*opcode, 0, attr) : 0;
		}
	}

	if (!map)
		return PERF_SIMD_SCALAR;

	entry = legacy_maps[map][*opcode];
	if (!entry)
		return PERF_SIMD_SCALAR;

	prefix = mandatory_prefix(insn);
	pred = *opcode == OPCODE_MASKMOVQ ? PERF_SIMD_PRED_NA : PERF_SIMD_PRED_NONE;

	if (entry & XMM(prefix))
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_SSE, pred, 128);
	if (entry & MMX(prefix))
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_MMX, pred, 64);

	return PERF_SIMD_SCALAR;
}

static u64 classify_evex_vector(struct insn *insn, const insn_byte_t *modrm)
{
	insn_byte_t p2 = insn->vex_prefix.bytes[3];
	unsigned int pred = EVEX_AAA(p2) ? PERF_SIMD_PRED_NA : PERF_SIMD_PRED_NONE;
	unsigned int width = 128 << EVEX_LL(p2);

	if (modrm >= insn->end_kaddr)
		return 0;

	/* Between registers, EVEX.b turns the length into a rounding mode. */
	if (EVEX_B(p2) && X86_MODRM_MOD(*modrm) == 3)
		width = 512;

	return width > 512 ? 0 : PERF_SIMD_DECODED(PERF_SIMD_ISA_AVX512, pred, width);
}

static u64 classify_vex(struct insn *insn, const insn_byte_t *opcode)
{
	unsigned int width = X86_VEX_L(insn->vex_prefix.bytes[2]) ? 256 : 128;
	unsigned int map = insn_vex_m_bits(insn);
	unsigned int pred = PERF_SIMD_PRED_NONE;
	enum vex_kind kind = VEX_VECTOR;
	bool evex = insn_is_evex(insn);
	unsigned int entry;

	if (!vex_maps[map])
		return 0;

	entry = vex_maps[map][*opcode];
	if (entry & BIT(insn_vex_p_bits(insn)))
		kind = entry >> PREFIX_BITS;

	switch (kind) {
	case VEX_VECTOR:
		break;
	case VEX_SCALAR:
		return PERF_SIMD_SCALAR;
	case VEX_OPMASK:
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_AVX512, pred, 0);
	case VEX_TILE:
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_AMX, pred, 0);
	case VEX_NO_OPERAND:
		width = 0;
		break;
	case VEX_MASKED_EVEX_SCALAR:
		if (evex)
			return PERF_SIMD_SCALAR;
		fallthrough;
	case VEX_MASKED:
		pred = PERF_SIMD_PRED_NA;
		break;
	}

	if (evex)
		return classify_evex_vector(insn, opcode + 1);

	return PERF_SIMD_DECODED(PERF_SIMD_ISA_AVX, pred, width);
}

/**
 * x86_simd_classify - the simd_flags of an instruction
 * @code: the instruction, and whatever follows it
 * @len: how many bytes of @code could be read
 * @x86_64: it runs in 64-bit mode
 *
 * A pure function. It does not validate: an undefined opcode is classified like
 * its neighbours.
 *
 * Return: A PERF_SIMD_DECODED() word, or 0 if the instruction may be longer
 * than @len, or has a reserved opcode map or vector length.
 */
u64 x86_simd_classify(const u8 *code, int len, bool x86_64)
{
	const insn_byte_t *opcode;
	struct insn insn;
	int err;

	insn_init(&insn, code, len, x86_64);
	err = insn_get_prefixes(&insn);

	/* The decoder skips this prefix, but the CPU runs it: it is a UD2. */
	if (insn_has_emulate_prefix(&insn))
		return PERF_SIMD_SCALAR;

	opcode = insn.next_byte;
	if (err || opcode >= insn.end_kaddr)
		return 0;

	/* Every instruction fits a full buffer, which saves decoding operands. */
	if (len < MAX_INSN_SIZE && insn_get_length(&insn))
		return 0;

	if (insn.vex_prefix.nbytes)
		return classify_vex(&insn, opcode);

	return classify_legacy(&insn, opcode);
}

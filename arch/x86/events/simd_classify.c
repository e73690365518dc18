// SPDX-License-Identifier: GPL-2.0
/*
 * The SIMD words: classifying an x86 instruction
 *
 * The instruction decoder's attributes do not say which registers an opcode
 * works on, or what it does to them. gen-simd-tables.awk reads that from the
 * mnemonics and operands in x86-opcode-map.txt, as one form for each opcode,
 * mandatory prefix and W. The decoder is only asked for a length, which is rarely
 * needed: it takes longer to find the opcode than all of the rest does.
 *
 * An instruction is SIMD if it treats a register as a vector. One that computes
 * or moves a single value in the low part of an XMM register is not.
 */
#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/perf_simd.h>

#include <asm/insn.h>
#include <asm/perf_simd.h>

#include "simd_x87.h"

enum regs {
	REGS_UNKNOWN,		/* no such instruction in the tables */
	REGS_SCALAR,		/* one value, in an XMM or a general register */
	REGS_MMX,
	REGS_VECTOR,		/* XMM, or the length in a VEX or EVEX prefix */
	REGS_OPMASK,		/* k registers only */
	REGS_TILE,
	REGS_ALL,		/* vzeroupper */
};

enum does {
	DOES_NOTHING,
	DOES_FP,
	DOES_FP_FUSED,
	DOES_INT,
	DOES_INT_FUSED,
	DOES_MOVE,
	DOES_MOVE_IN,		/* a load, if ModRM names memory */
	DOES_MOVE_OUT,		/* a store, likewise */
	DOES_STORE,
	DOES_GATHER,
	DOES_SCATTER,
	DOES_CRYPTO,
	DOES_OTHER,
	/* These need more than the opcode. */
	DOES_SHIFT_GROUP,
	DOES_STATE_GROUP,
	DOES_3DNOW,
};

/* How many elements there are. The first four divide the vector length. */
enum lanes {
	LANES_ALL,
	LANES_HALF,
	LANES_QUARTER,
	LANES_EIGHTH,
	LANES_128,		/* those of 128 bits, at any length */
	LANES_ONE,
	LANES_GPR,		/* one, which has 64 bits only in 64-bit mode */
	LANES_UNKNOWN,
};

/**
 * struct form - what an encoding does
 * @regs: enum regs
 * @does: enum does
 * @lanes: enum lanes
 * @order: an element has 2^@order bits; 0 if it has no size
 * @untyped: only an opmask gives the element's size a meaning
 * @selects: a vector register selects the lanes
 */
struct form {
	u8 regs;
	u8 does;
	u8 lanes;
	u8 order;
	bool untyped;
	bool selects;
};

/* The mandatory prefixes, as numbered by VEX.pp */
enum { NP, P66, PF3, PF2, PREFIXES };

enum { LEGACY, VEX, EVEX, ENCODINGS };

#define MAP_0F		1
#define MAP_0F38	2
#define MAP_0F3A	3
#define MAP_XOP		8	/* the first of them */
#define MAP_3DNOW	0	/* its opcode takes the place of an immediate */
#define MAPS		11

/*
 * simd_maps[ENCODINGS][MAPS] has NULL or a table, which gives each opcode its
 * row of simd_forms[][PREFIXES][2].
 */
#include "simd-tables.h"

/* The last byte of an EVEX prefix */
#define EVEX_AAA(p2)	((p2) & 0x07)
#define EVEX_B(p2)	((p2) & 0x10)
#define EVEX_LL(p2)	(((p2) >> 5) & 0x03)

#define OPCODE_EVEX	0x62
#define OPCODE_XOP	0x8f
#define OPCODE_GROUP15	0xae
#define OPCODE_VEX3	0xc4
#define OPCODE_VEX2	0xc5
#define OPCODE_REX2	0xd5

/* ModRM, SIB, a displacement and an immediate */
#define MAX_OPERANDS	10

/**
 * struct decoded - an instruction, as far as its prefixes and opcode tell
 * @form: from the tables
 * @opcode: where its last opcode byte is; ModRM follows
 * @isa: PERF_SIMD_ISA_*, if it works on vectors
 * @width: their length in bits
 * @masked: an opmask selects the lanes
 */
struct decoded {
	struct form form;
	const u8 *opcode;
	unsigned int isa;
	unsigned int width;
	bool masked;
};

/*
 * The CPU lets F2 and F3 win over 66 in any order, and looks past the segment
 * overrides that assemblers use as padding.
 *
 * Return: The mandatory prefix.
 */
static unsigned int skip_prefixes(struct decoded *d, const u8 *end)
{
	enum { IGNORED = PREFIXES };
	static const u8 prefixes[256] = {
		[0x26] = IGNORED, [0x2e] = IGNORED, [0x36] = IGNORED, [0x3e] = IGNORED,
		[0x64] = IGNORED, [0x65] = IGNORED, [0x67] = IGNORED, [0xf0] = IGNORED,
		[0x66] = P66, [0xf3] = PF3, [0xf2] = PF2,
	};
	unsigned int found = NP, prefix;

	for (; d->opcode < end && (prefix = prefixes[*d->opcode]); d->opcode++)
		if (prefix != IGNORED && (prefix != P66 || found == NP))
			found = prefix;

	return found;
}

/* Return: The opcode map, after REX or REX2 and any escapes. */
static unsigned int decode_legacy(struct decoded *d, unsigned int pp, bool x86_64)
{
	unsigned int rex = 0, map = 0;

	if (x86_64 && *d->opcode == OPCODE_REX2) {
		rex = d->opcode[1];
		map = X86_REX2_M(rex) ? MAP_0F : 0;
		d->opcode += 2;
	} else {
		if (x86_64 && (*d->opcode & 0xf0) == 0x40)
			rex = *d->opcode++;

		if (*d->opcode == 0x0f) {
			d->opcode++;
			map = MAP_0F;
			if (*d->opcode == 0x38 || *d->opcode == 0x3a)
				map = *d->opcode++ == 0x38 ? MAP_0F38 : MAP_0F3A;
		}
	}

	if (!map)
		return 0;

	d->form = simd_forms[simd_maps[LEGACY][map][*d->opcode]][pp][!!X86_REX_W(rex)];
	d->isa = PERF_SIMD_ISA_SSE;
	d->width = 128;

	if (d->form.regs == REGS_UNKNOWN) {
		d->form = (struct form){ .regs = REGS_SCALAR, .does = DOES_NOTHING };
	} else if (d->form.regs == REGS_MMX) {
		d->isa = PERF_SIMD_ISA_MMX;
		d->width = 64;
	}

	return map;
}

/* Outside 64-bit mode, these bytes are LES, LDS, BOUND and POP unless ModRM names a register. */
static bool is_vex(const u8 *code, bool x86_64)
{
	if (*code != OPCODE_VEX2 && *code != OPCODE_VEX3 && *code != OPCODE_EVEX &&
	    (*code != OPCODE_XOP || X86_VEX3_M(code[1]) < MAP_XOP))
		return false;

	return x86_64 || X86_MODRM_MOD(code[1]) == 3;
}

/* Return: false for a reserved map or length. */
static bool decode_vex(struct decoded *d)
{
	const u8 *prefix = d->opcode;
	bool evex = *prefix == OPCODE_EVEX;
	unsigned int map, bits;
	const u16 *rows;

	if (*prefix == OPCODE_VEX2) {
		map = MAP_0F;
		bits = prefix[1] & 0x7f;
		d->opcode += 2;
	} else {
		map = evex ? X86_EVEX_M(prefix[1]) : X86_VEX3_M(prefix[1]);
		bits = prefix[2];
		d->opcode += 3 + evex;
	}

	rows = map < MAPS ? simd_maps[evex ? EVEX : VEX][map] : NULL;
	if (!rows)
		return false;

	d->form = simd_forms[rows[*d->opcode]][X86_VEX_P(bits)][!!X86_VEX_W(bits)];

	if (!evex) {
		d->isa = PERF_SIMD_ISA_AVX;
		d->width = X86_VEX_L(bits) ? 256 : 128;
		return true;
	}

	d->isa = PERF_SIMD_ISA_AVX512;
	d->masked = EVEX_AAA(prefix[3]);

	/* Between registers, EVEX.b turns the length into a rounding mode. */
	if (EVEX_B(prefix[3]) && X86_MODRM_MOD(d->opcode[1]) == 3)
		d->width = 512;
	else
		d->width = 128 << EVEX_LL(prefix[3]);

	return d->width <= 512 || (d->form.regs != REGS_VECTOR && d->form.regs != REGS_UNKNOWN);
}

/* Return: The length of the instruction, or 0 if it does not end within @len bytes. */
static noinline int length_of(const u8 *code, const u8 *opcode, int len, bool x86_64)
{
	struct insn insn;

	insn_init(&insn, code, len, x86_64);

	/* The decoder takes a fifth kind of prefix for the opcode. */
	return insn_get_length(&insn) || code + insn.length <= opcode ? 0 : insn.length;
}

static u64 simd_flags(const struct decoded *d)
{
	unsigned int pred = PERF_SIMD_PRED_NONE;

	switch (d->form.regs) {
	case REGS_SCALAR:
		return PERF_SIMD_SCALAR;
	case REGS_OPMASK:
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_AVX512, pred, 0);
	case REGS_TILE:
		return PERF_SIMD_DECODED(PERF_SIMD_ISA_AMX, pred, 0);
	case REGS_ALL:
		return PERF_SIMD_DECODED(d->isa, pred, 0);
	default:
		if (d->masked || d->form.selects)
			pred = PERF_SIMD_PRED_NA;
		return PERF_SIMD_DECODED(d->isa, pred, d->width);
	}
}

/* FXSAVE, XSAVE, LDMXCSR and their kin share two groups with fences and the like. */
static bool moves_state(u8 opcode, u8 modrm)
{
	unsigned int reg = X86_MODRM_REG(modrm);

	if (X86_MODRM_MOD(modrm) == 3)
		return false;

	return opcode == OPCODE_GROUP15 ? reg != 7 : reg >= 3 && reg <= 5;
}

static u64 simd_op(const struct decoded *d, struct form f, bool x86_64)
{
	static const u8 kinds[] = {
		[DOES_FP]		= PERF_SIMD_DOES(FP),
		[DOES_FP_FUSED]		= PERF_SIMD_FUSED(FP),
		[DOES_INT]		= PERF_SIMD_DOES(INT),
		[DOES_INT_FUSED]	= PERF_SIMD_FUSED(INT),
		[DOES_MOVE]		= PERF_SIMD_DOES(MOVE),
		[DOES_MOVE_IN]		= PERF_SIMD_DOES(LOAD),
		[DOES_MOVE_OUT]		= PERF_SIMD_DOES(STORE),
		[DOES_STORE]		= PERF_SIMD_DOES(STORE),
		[DOES_GATHER]		= PERF_SIMD_SCATTERED(LOAD),
		[DOES_SCATTER]		= PERF_SIMD_SCATTERED(STORE),
		[DOES_CRYPTO]		= PERF_SIMD_DOES(CRYPTO),
		[DOES_OTHER]		= PERF_SIMD_DOES(OTHER),
		[DOES_SHIFT_GROUP]	= PERF_SIMD_DOES(INT),
	};
	u8 modrm = d->opcode[1];
	bool masked = d->masked || f.selects;
	unsigned int lanes = 1;

	switch (f.does) {
	case DOES_NOTHING:
		return f.regs == REGS_UNKNOWN ? 0 : PERF_SIMD_DOES(NONE);
	case DOES_STATE_GROUP:
		return moves_state(*d->opcode, modrm) ? PERF_SIMD_DOES(OTHER) :
							PERF_SIMD_DOES(NONE);
	case DOES_SHIFT_GROUP:
		/* PSRLDQ and PSLLDQ move bytes. */
		if (X86_MODRM_REG(modrm) & 1) {
			f.does = DOES_MOVE;
			f.order = 3;
		}
		break;
	case DOES_MOVE_IN:
	case DOES_MOVE_OUT:
		if (X86_MODRM_MOD(modrm) == 3)
			f.does = DOES_MOVE;
		break;
	}

	if (f.untyped && !masked)
		f.order = 0;

	if (!f.order || f.lanes == LANES_UNKNOWN)
		lanes = 0;
	else if (f.lanes <= LANES_EIGHTH)
		lanes = d->width >> f.order >> f.lanes;
	else if (f.lanes == LANES_128)
		lanes = 128 >> f.order;
	else if (f.lanes == LANES_GPR && !x86_64)
		f.order = 5;

	return PERF_SIMD_OP(kinds[f.does], f.order ? 1U << f.order : 0, lanes,
			    masked ? PERF_SIMD_OP_ACTIVE_UNKNOWN : lanes);
}

/* The instruction decoder does not know of every opcode that it has a ModRM byte. */
static bool reads_modrm(const struct decoded *d, bool one_byte)
{
	if (one_byte)
		return (*d->opcode & ~(X87_OPCODES - 1)) == X87_FIRST;

	return d->isa == PERF_SIMD_ISA_AVX512 ||
	       (d->form.does != DOES_NOTHING && d->form.does != DOES_OTHER);
}

/* The last byte of a 3DNow! instruction is its opcode. */
static struct form form_of_3dnow(const u8 *code, const u8 *opcode, int len, bool x86_64)
{
	len = length_of(code, opcode, len, x86_64);

	return simd_forms[len ? simd_maps[LEGACY][MAP_3DNOW][code[len - 1]] : 0][NP][0];
}

/**
 * x86_simd_classify - the SIMD words of an instruction
 * @code: X86_SIMD_BUFFER_SIZE bytes: the instruction, and anything after it
 * @len: how many of them could be read from the text
 * @x86_64: it runs in 64-bit mode
 * @op: NULL, or where to put simd_op unless the result is 0
 *
 * A pure function. It does not validate. A VEX or EVEX opcode that the tables
 * lack is taken to work on vectors, and its simd_op is 0.
 *
 * Return: A PERF_SIMD_DECODED() word, or 0 if the instruction may be longer
 * than @len, or has a reserved opcode map or vector length.
 */
u64 x86_simd_classify(const u8 *code, int len, bool x86_64, u64 *op)
{
	const u8 *end = code + (len < MAX_INSN_SIZE ? len : MAX_INSN_SIZE);
	struct decoded d = { .opcode = code };
	unsigned int pp = skip_prefixes(&d, end);
	bool one_byte = false;

	if (!is_vex(d.opcode, x86_64))
		one_byte = !decode_legacy(&d, pp, x86_64);
	else if (!decode_vex(&d))
		return 0;

	/* Where the longest operands would fit, the length is of no interest. */
	if (unlikely(d.opcode + MAX_OPERANDS >= end) &&
	    (d.opcode + reads_modrm(&d, one_byte) >= end ||
	     (len < MAX_INSN_SIZE && !length_of(code, d.opcode, len, x86_64))))
		return 0;

	if (one_byte) {
		if (op)
			*op = x87_simd_op(d.opcode);
		return PERF_SIMD_SCALAR;
	}

	if (op) {
		struct form form = d.form;

		if (form.does == DOES_3DNOW)
			form = form_of_3dnow(code, d.opcode, len, x86_64);
		*op = simd_op(&d, form, x86_64);
	}

	return simd_flags(&d);
}

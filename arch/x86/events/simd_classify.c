// SPDX-License-Identifier: GPL-2.0
/*
 * The SIMD words: classifying an x86 instruction
 *
 * The instruction decoder finds the prefixes, the opcode map and the length.
 * Its attributes do not say which registers an opcode works on, or what it
 * does to them. gen-simd-tables.awk reads that from the mnemonics and operands
 * in x86-opcode-map.txt, as one form for each opcode, mandatory prefix and W.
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
	u16 regs : 3, does : 4, lanes : 3, order : 3, untyped : 1, selects : 1;
};

/* The mandatory prefixes, as numbered by VEX.pp */
enum { NP, P66, PF3, PF2, PREFIXES };

enum { LEGACY, VEX, EVEX, ENCODINGS };

#define MAP_0F		1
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

#define OPCODE_GROUP15	0xae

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
	const insn_byte_t *opcode;
	unsigned int isa;
	unsigned int width;
	bool masked;
};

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
 *
 * Return: The map, or -1 if the instruction does not end.
 */
static int legacy_map(struct insn *insn, struct decoded *d)
{
	insn_attr_t attr;
	int map = 0;

	if (insn_is_rex2(insn))
		return insn_rex2_m_bit(insn) ? MAP_0F : 0;

	attr = inat_get_opcode_attribute(*d->opcode);
	while (inat_is_escape(attr)) {
		if (++d->opcode == insn->end_kaddr)
			return -1;
		map = inat_escape_id(attr);
		attr = map == MAP_0F ? inat_get_escape_attribute(*d->opcode, 0, attr) : 0;
	}

	return map;
}

static void decode_legacy(struct insn *insn, unsigned int map, struct decoded *d)
{
	unsigned int row = simd_maps[LEGACY][map][*d->opcode];
	bool w = X86_REX_W(insn->rex_prefix.bytes[insn_is_rex2(insn)]);

	d->form = simd_forms[row][row ? mandatory_prefix(insn) : NP][w];
	d->isa = PERF_SIMD_ISA_SSE;
	d->width = 128;

	if (d->form.regs == REGS_UNKNOWN) {
		d->form = (struct form){ .regs = REGS_SCALAR, .does = DOES_NOTHING };
	} else if (d->form.regs == REGS_MMX) {
		d->isa = PERF_SIMD_ISA_MMX;
		d->width = 64;
	}
}

/* Return: false for a reserved map or length, or if the instruction does not end. */
static bool decode_vex(struct insn *insn, struct decoded *d)
{
	const insn_byte_t *prefix = insn->vex_prefix.bytes;
	bool w = insn->vex_prefix.nbytes > 2 && X86_VEX_W(prefix[2]);
	unsigned int map = insn_vex_m_bits(insn);
	bool evex = insn_is_evex(insn);
	const u16 *rows = map < MAPS ? simd_maps[evex ? EVEX : VEX][map] : NULL;

	if (!rows)
		return false;

	d->form = simd_forms[rows[*d->opcode]][insn_vex_p_bits(insn)][w];

	if (!evex) {
		d->isa = PERF_SIMD_ISA_AVX;
		d->width = X86_VEX_L(prefix[2]) ? 256 : 128;
		return true;
	}

	if (d->opcode + 1 >= insn->end_kaddr)
		return false;

	d->isa = PERF_SIMD_ISA_AVX512;
	d->masked = EVEX_AAA(prefix[3]);

	/* Between registers, EVEX.b turns the length into a rounding mode. */
	if (EVEX_B(prefix[3]) && X86_MODRM_MOD(d->opcode[1]) == 3)
		d->width = 512;
	else
		d->width = 128 << EVEX_LL(prefix[3]);

	return d->width <= 512 || (d->form.regs != REGS_VECTOR && d->form.regs != REGS_UNKNOWN);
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
static bool moves_state(insn_byte_t opcode, insn_byte_t modrm)
{
	unsigned int reg = X86_MODRM_REG(modrm);

	if (X86_MODRM_MOD(modrm) == 3)
		return false;

	return opcode == OPCODE_GROUP15 ? reg != 7 : reg >= 3 && reg <= 5;
}

static u64 simd_op(struct insn *insn, const struct decoded *d)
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
	insn_byte_t modrm = d->opcode + 1 < insn->end_kaddr ? d->opcode[1] : 0;
	struct form form = d->form;
	bool masked = d->masked || form.selects;
	unsigned int lanes = 1;

	if (form.does == DOES_3DNOW) {
		if (insn_get_length(insn))
			return 0;
		form = simd_forms[simd_maps[LEGACY][MAP_3DNOW][insn->immediate.bytes[0]]][NP][0];
	}

	switch (form.does) {
	case DOES_NOTHING:
		return form.regs == REGS_UNKNOWN ? 0 : PERF_SIMD_DOES(NONE);
	case DOES_STATE_GROUP:
		return moves_state(*d->opcode, modrm) ? PERF_SIMD_DOES(OTHER) :
							PERF_SIMD_DOES(NONE);
	case DOES_SHIFT_GROUP:
		/* PSRLDQ and PSLLDQ move bytes. */
		if (X86_MODRM_REG(modrm) & 1) {
			form.does = DOES_MOVE;
			form.order = 3;
		}
		break;
	case DOES_MOVE_IN:
	case DOES_MOVE_OUT:
		if (X86_MODRM_MOD(modrm) == 3)
			form.does = DOES_MOVE;
		break;
	}

	if (form.untyped && !masked)
		form.order = 0;

	if (!form.order || form.lanes == LANES_UNKNOWN)
		lanes = 0;
	else if (form.lanes <= LANES_EIGHTH)
		lanes = d->width >> form.order >> form.lanes;
	else if (form.lanes == LANES_128)
		lanes = 128 >> form.order;
	else if (form.lanes == LANES_GPR && !insn->x86_64)
		form.order = 5;

	return PERF_SIMD_OP(kinds[form.does], form.order ? 1U << form.order : 0, lanes,
			    masked ? PERF_SIMD_OP_ACTIVE_UNKNOWN : lanes);
}

/**
 * x86_simd_classify - the SIMD words of an instruction
 * @code: the instruction, and whatever follows it
 * @len: how many bytes of @code could be read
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
	struct decoded d = {};
	struct insn insn;
	int err, map;

	insn_init(&insn, code, len, x86_64);
	err = insn_get_prefixes(&insn);

	/* The decoder skips this prefix, but the CPU runs it: it is a UD2. */
	if (insn_has_emulate_prefix(&insn)) {
		if (op)
			*op = PERF_SIMD_DOES(NONE);
		return PERF_SIMD_SCALAR;
	}

	d.opcode = insn.next_byte;
	if (err || d.opcode >= insn.end_kaddr)
		return 0;

	/* Every instruction fits a full buffer, which saves decoding operands. */
	if (len < MAX_INSN_SIZE && insn_get_length(&insn))
		return 0;

	if (insn.vex_prefix.nbytes) {
		if (!decode_vex(&insn, &d))
			return 0;
	} else {
		map = legacy_map(&insn, &d);
		if (map < 0)
			return 0;

		if (!map) {
			if (op)
				*op = x87_simd_op(d.opcode, insn.end_kaddr);
			return PERF_SIMD_SCALAR;
		}

		decode_legacy(&insn, map, &d);
	}

	if (op)
		*op = simd_op(&insn, &d);

	return simd_flags(&d);
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * PERF_SAMPLE_SIMD_OP for the one-byte opcodes. Only x87 instructions use a
 * floating-point register there, and x86-opcode-map.txt does not list them.
 */
#ifndef _X86_EVENTS_SIMD_X87_H
#define _X86_EVENTS_SIMD_X87_H

#include <linux/perf_simd.h>

#include <asm/insn.h>

#define X87_FIRST	0xd8
#define X87_OPCODES	8

/* The low 16 bits of simd_op. A register has 80 bits, whatever was loaded. */
#define X87(kind, bits)	(PERF_SIMD_DOES(kind) | (bits) << PERF_SIMD_OP_ELEMENT_SHIFT)
#define X87_FP		X87(FP, 80)
#define X87_LD		X87(LOAD, 80)
#define X87_ST(bits)	X87(STORE, bits)
#define X87_MOV		X87(MOVE, 80)
#define X87_CMP		X87(OTHER, 80)
#define X87_CTL		X87(OTHER, 0)
#define X87_ARITHMETIC	{ X87_FP, X87_FP, X87_CMP, X87_CMP, X87_FP, X87_FP, X87_FP, X87_FP }

/* By opcode and ModRM.reg */
static const u16 x87_memory[X87_OPCODES][8] = {
	X87_ARITHMETIC,
	{ X87_LD, 0, X87_ST(32), X87_ST(32), X87_CTL, X87_CTL, X87_CTL, X87_CTL },
	X87_ARITHMETIC,
	{ X87_LD, X87_ST(32), X87_ST(32), X87_ST(32), 0, X87_LD, 0, X87_ST(80) },
	X87_ARITHMETIC,
	{ X87_LD, X87_ST(64), X87_ST(64), X87_ST(64), X87_CTL, 0, X87_CTL, X87_CTL },
	X87_ARITHMETIC,
	{ X87_LD, X87_ST(16), X87_ST(16), X87_ST(16), X87_LD, X87_LD, X87_ST(80), X87_ST(64) },
};

static const u16 x87_register[X87_OPCODES][8] = {
	X87_ARITHMETIC,
	{ X87_MOV, X87_MOV, X87_CTL, X87_MOV, X87_FP, X87_MOV, X87_FP, X87_FP },
	{ X87_MOV, X87_MOV, X87_MOV, X87_MOV, 0, X87_CMP, 0, 0 },
	{ X87_MOV, X87_MOV, X87_MOV, X87_MOV, X87_CTL, X87_CMP, X87_CMP, 0 },
	X87_ARITHMETIC,
	{ X87_CTL, X87_MOV, X87_MOV, X87_MOV, X87_CMP, X87_CMP, 0, 0 },
	X87_ARITHMETIC,
	{ X87_CTL, X87_MOV, X87_MOV, X87_MOV, X87_CTL, X87_CMP, X87_CMP, 0 },
};

static inline u64 x87_simd_op(const u8 *opcode)
{
	unsigned int n = *opcode - X87_FIRST;
	unsigned int modrm, entry, lanes;

	if (n >= X87_OPCODES)
		return PERF_SIMD_DOES(NONE);

	modrm = opcode[1];
	switch (*opcode << 8 | modrm) {
	case 0xd9e4 ... 0xd9e5:		/* ftst, fxam */
		entry = X87_CMP;
		break;
	case 0xd9f6 ... 0xd9f7:		/* fdecstp, fincstp */
		entry = X87_CTL;
		break;
	default:
		entry = X86_MODRM_MOD(modrm) == 3 ? x87_register[n][X86_MODRM_REG(modrm)] :
						    x87_memory[n][X86_MODRM_REG(modrm)];
	}

	lanes = !!(entry & PERF_SIMD_OP_ELEMENT_MASK);
	return PERF_SIMD_OP(entry, 0, lanes, lanes);
}

#endif /* _X86_EVENTS_SIMD_X87_H */

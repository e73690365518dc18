/* SPDX-License-Identifier: GPL-2.0 */
/* Code for run_at(), whose instructions and branches can be counted by eye. */

#define LABEL(name)	.global name; name:

/* A branch that is not taken, and then one of each type: 13 instructions in all. */
LABEL(each_type)
	mov	x4, x30
	cbnz	xzr, each_type
LABEL(at_conditional)
	cbz	xzr, at_direct
	nop
LABEL(at_direct)
	b	at_call
	nop
LABEL(at_call)
	bl	0f
	nop
0:	adr	x5, at_return
LABEL(at_indirect_call)
	blr	x5
	adr	x5, 1f
LABEL(at_indirect)
	br	x5
LABEL(at_return)
	ret
1:	mov	x30, x4
	nop
	svc	#0
LABEL(after_each_type)

/* 100 branches, each to the next. */
LABEL(jumps)
	.rept	100
	b	. + 4
	.endr
	svc	#0

/* Three branches, with 102 and then 2 * X1 + 1 instructions from one to the next. */
LABEL(blocks)
	b	. + 4
	.rept	101
	nop
	.endr
	b	. + 4
0:	subs	x1, x1, #1
	b.ne	0b
	b	. + 4
	svc	#0

/* One load from each of X1 lines. */
LABEL(loads)
	mov	x4, #0x41000000
0:	ldr	x5, [x4], #64
	subs	x1, x1, #1
	b.ne	0b
	svc	#0

LABEL(undefined)
	nop
	udf	#0

LABEL(read_brbidr)
	mrs	x1, s2_1_c9_c2_0
	svc	#0

/* Under VHE, this is BRBCR_EL2. */
LABEL(read_brbcr_el1)
	mrs	x1, s2_1_c9_c0_0
	svc	#0

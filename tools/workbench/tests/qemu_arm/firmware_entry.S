/* SPDX-License-Identifier: GPL-2.0 */
/* Entry at EL3, and running short pieces of code at the levels below it. */
	.arch	armv8.7-a+profile

#define FUNCTION(name)	.global name; name:
#define EC_SVC		0x15
#define EC_SMC		0x17

FUNCTION(_start)
	adr	x0, stack_top
	mov	sp, x0
	adr	x0, vectors1
	msr	vbar_el1, x0
	adr	x0, vectors2
	msr	vbar_el2, x0
	adr	x0, vectors3
	msr	vbar_el3, x0
	bl	main
0:	wfi
	b	0b

/*
 * struct outcome run_at(int el, void (*code)(void), u64 x1). The code ends in
 * SVC and leaves x30 alone. x0 returns the level that any other exception went
 * to, and x1 whatever the code left there.
 */
FUNCTION(run_at)
	msr	elr_el3, x1
	mov	x1, x2
	lsl	x0, x0, #2
	orr	x0, x0, #0x3c0		/* all interrupts masked */
	msr	spsr_el3, x0
	eret

	.macro	vectors el
	.balign	2048
vectors\el:
	.rept	16
	.balign	128
	mrs	x2, esr_el\el
	lsr	x2, x2, #26
	mov	x3, #\el
	.if	\el == 3
	cmp	x2, #EC_SMC
	csel	x0, x0, x3, eq
	ret
	.else
	cmp	x2, #EC_SVC
	csel	x0, xzr, x3, eq
	smc	#0
	.endif
	.endr
	.endm

	vectors	1
	vectors	2
	vectors	3

FUNCTION(count_down)
	subs	x1, x1, #1
	b.ne	count_down
	svc	#0

	.irp	reg, pmscr_el1, pmscr_el12, pmsnevfr_el1, pmbptr_el1, pmbidr_el1
FUNCTION(read_\reg)
	mrs	x1, \reg
	svc	#0
	.endr

	.bss
	.balign	16
	.space	16384
stack_top:

/* SPDX-License-Identifier: GPL-2.0 */
/* Loops of known instructions. Each runs the given number of rounds. */
#ifndef SPE_WORKLOADS_H
#define SPE_WORKLOADS_H

#define SLED_LENGTH	1024

asm(".global sled, mix, syscalls, the_svc, faults");

/* The position of an instruction in the sled tells how many came before it. */
void sled(void *unused, long rounds);
asm("sled:	.rept	1021\n"
"		nop\n"
"		.endr\n"
"		b	1f\n"
"1:		subs	x1, x1, #1\n"
"		b.ne	sled\n"
"		ret\n");

enum { LOAD, UNALIGNED_LOAD, STORE, ATOMIC, NEVER_TAKEN, SUBTRACT, LOOP, MIX_LENGTH };

void mix(void *data, long rounds);
asm(".arch_extension lse\n"
"mix:		ldr	x2, [x0]\n"
"		ldur	x3, [x0, #1]\n"
"		str	x2, [x0]\n"
"		ldadd	x2, x3, [x0]\n"
"		cbz	x0, mix\n"
"		subs	x1, x1, #1\n"
"		b.ne	mix\n"
"		ret\n");

void syscalls(void *unused, long rounds);
extern char the_svc[];
asm("syscalls:	mov	x8, #173\n"	/* getppid */
"the_svc:	svc	#0\n"
"		subs	x1, x1, #1\n"
"		b.ne	syscalls\n"
"		ret\n");

/* The load faults, and a signal handler steps over it. */
void faults(void *address, long rounds);
asm("faults:	ldr	x2, [x0]\n"
"		subs	x1, x1, #1\n"
"		b.ne	faults\n"
"		ret\n");

#endif /* SPE_WORKLOADS_H */

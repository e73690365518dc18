/* SPDX-License-Identifier: GPL-2.0 */
/*
 * x86-64 loops whose branches and block lengths are known.
 *
 * Their work is one chain of dependent multiplications, so a block's cycles
 * follow its length however wide the core is. A far return stands for a branch
 * that software removes: the LBR cannot record system calls, which "any call"
 * includes, without recording every far branch.
 */
#ifndef X86_LBR_LOOPS_H
#define X86_LBR_LOOPS_H

/* One block before each kind of branch. Lengths are multiples of 128. */
void every_branch_loop(unsigned long rounds);
extern const char at_jump[], at_call[], at_return[], at_ind_call[], at_ind_return[],
	at_ind_jump[], at_far_return[], at_cond[];

/* Two equal parts with a far return or a system call between, then a call. */
void far_return_loop(unsigned long rounds, unsigned long part_length);
void syscall_loop(unsigned long rounds, unsigned long part_length);
extern const char at_far_return_loop_call[], at_syscall_loop_call[];

asm(".pushsection .text\n"
"	.macro	work count\n"
"	.rept	\\count\n"
"	imul	%r10d, %r10d\n"
"	.endr\n"
"	.endm\n"

"	.macro	push_far target\n"
"	mov	%cs, %eax\n"
"	push	%rax\n"
"	lea	\\target(%rip), %rax\n"
"	push	%rax\n"
"	.endm\n"

"every_branch_loop:\n"
"	lea	5f(%rip), %rsi\n"
"	lea	2f(%rip), %rdx\n"
"0:	work	128\n"
"at_jump:\n"
"	jmp	1f\n"
"	int3\n"
"1:	work	256\n"
"at_call:\n"
"	call	4f\n"
"	work	512\n"
"at_ind_call:\n"
"	call	*%rsi\n"
"	work	384\n"
"at_ind_jump:\n"
"	jmp	*%rdx\n"
"	int3\n"
"2:	work	768\n"
"	push_far 3f\n"
"at_far_return:\n"
"	lretq\n"
"	int3\n"
"3:	work	896\n"
"	dec	%rdi\n"
"at_cond:\n"
"	jnz	0b\n"
"	ret\n"
"4:	work	384\n"
"at_return:\n"
"	ret\n"
"5:	work	128\n"
"at_ind_return:\n"
"	ret\n"

"	.macro	part\n"
"	mov	%rsi, %rdx\n"
"9:	work	16\n"
"	dec	%rdx\n"
"	jnz	9b\n"
"	.endm\n"

"far_return_loop:\n"
"	part\n"
"	push_far 1f\n"
"	lretq\n"
"1:	part\n"
"at_far_return_loop_call:\n"
"	call	2f\n"
"	dec	%rdi\n"
"	jnz	far_return_loop\n"
"2:	ret\n"

"syscall_loop:\n"
"	part\n"
"	mov	$110, %eax\n"		/* getppid() */
"	syscall\n"
"	part\n"
"at_syscall_loop_call:\n"
"	call	1f\n"
"	dec	%rdi\n"
"	jnz	syscall_loop\n"
"1:	ret\n"
".popsection\n");

#endif /* X86_LBR_LOOPS_H */

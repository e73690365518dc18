/* SPDX-License-Identifier: GPL-2.0 */
/* Code for run_user(), whose instructions and branches can be counted by eye. */
#include "segments.h"

.macro label name
	.globl	\name
\name:
.endm

.macro exit
	int	$VECTOR_EXIT
.endm

.macro spin times
	mov	\times, %ecx
1:	loop	1b
.endm

	.text

/* 10 * ECX + 1 instructions, of which ECX + 1 are branches. */
label work_loop
	.fill	8, 1, 0x90
	dec	%ecx
	jnz	work_loop
	exit

/* Three instructions, whatever ECX is. */
label work_rep
	mov	$0x2000000, %edi
	rep stosb
	exit

/* Six instructions retire; DIV and UD2 do not. */
label work_faults
	xor	%ecx, %ecx
	nop
	div	%ecx
	nop
	ud2
	nop
	pause
	exit

label work_nops
	.fill	100, 1, 0x90
	exit

/* 100 jumps of two bytes each. */
label work_jumps
	.rept	100
	jmp	1f
1:
	.endr
	exit

label work_rdpmc
	rdpmc
	exit

/* ECX returns that no call has announced. */
label work_bad_returns
	push	$1f
	ret
1:	loop	work_bad_returns
	exit

/* One conditional branch that is not taken, then one taken of each kind. */
label work_kinds
	xor	%eax, %eax
	jnz	work_kinds
label from_jcc
	jz	to_jcc
	nop
label to_jcc
label from_call
	call	to_call
	nop
label to_call
	mov	$to_call_ind, %eax
label from_call_ind
	call	*%eax
label to_ret
	mov	$to_jmp_ind, %eax
label from_jmp_ind
	jmp	*%eax
label to_call_ind
label from_ret
	ret
label to_jmp_ind
label from_jmp
	jmp	to_jmp
	nop
label to_jmp
label from_far
	ljmp	$USER_CS, $to_far
label to_far
	exit

/* Exits two calls deep, after one that returned and one of length zero. */
label work_calls
label from_outer
	call	outer
leaf:	ret
outer:	call	leaf
	call	1f
1:	pop	%eax
label from_inner
	call	inner
	nop
inner:	exit

/* Three jumps, with 202 and then ECX + 2 instructions from one to the next. */
label work_blocks
	mov	%ecx, %edx
	jmp	2f
2:	spin	$200
	jmp	2f
2:	spin	%edx
	jmp	2f
2:	exit

/* One load from each of ECX lines, or one store. */
label work_loads
	mov	$DATA, %esi
label at_load
	mov	(%esi), %eax
	add	$64, %esi
	loop	at_load
	exit

label work_stores
	mov	$DATA, %esi
label at_store
	mov	%eax, (%esi)
	add	$64, %esi
	loop	at_store
	exit

/* Nine instructions that leave each register at 100 + its encoding, and only CF set. */
label work_registers
	mov	$100, %eax
	mov	$101, %ecx
	mov	$102, %edx
	mov	$103, %ebx
	mov	$105, %ebp
	mov	$106, %esi
	mov	$107, %edi
	test	%ebx, %ebx
	stc
label after_registers
	exit

/* 30 lines of code, of which most begin inside an instruction. */
	.balign	64
label work_long_nops
	.rept	384
	mov	$0, %eax
	.endr
	exit

/* Four instructions for each increment of user_result, until the host sends a byte; five more. */
label work_until_input
	mov	$0x3fd, %edx
	xor	%esi, %esi
1:	inc	%esi
	in	(%dx), %al
	test	$1, %al
	jz	1b
	mov	%esi, user_result
	nop
	exit

	.section .note.GNU-stack, "", @progbits

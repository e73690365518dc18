/* SPDX-License-Identifier: GPL-2.0 */
/* Multiboot entry, trap entry and the way to ring 3 and back. No paging. */
#include "segments.h"

#define MULTIBOOT_MAGIC	0x1badb002
#define STACK_SIZE	16384

	.section .multiboot, "a"
	.long	MULTIBOOT_MAGIC, 0, -MULTIBOOT_MAGIC

	.text
	.globl	_start, trap_entries, run_user

_start:
	lgdt	gdt_pointer
	ljmp	$KERNEL_CS, $1f
1:	mov	$KERNEL_DS, %eax
	mov	%eax, %ss
	mov	$USER_DS, %eax
	mov	%eax, %ds
	mov	%eax, %es
	mov	$kernel_stack, %esp
	push	16(%ebx)		/* the command line */
	call	start

	.balign	TRAP_ENTRY_SIZE
trap_entries:
	vector = 0
	.rept	VECTORS
	.balign	TRAP_ENTRY_SIZE
	.if	vector == VECTOR_EXIT
	jmp	leave_user
	.else
	.if	vector != 8 && (vector < 10 || vector > 14)
	push	$0			/* in place of an error code */
	.endif
	push	$vector
	jmp	trap_common
	.endif
	vector = vector + 1
	.endr

trap_common:
	pusha
	lea	32(%esp), %eax
	push	%eax
	call	trap
	pop	%eax
	popa
	add	$8, %esp
	iret

/* void run_user(const char *code, u32 ecx) */
run_user:
	mov	4(%esp), %eax
	mov	8(%esp), %ecx
	pusha
	mov	%esp, tss + 4		/* ESP0 */
	push	$USER_DS
	push	$user_stack
	pushf
	push	$USER_CS
	push	%eax
	iret
leave_user:
	mov	tss + 4, %esp
	popa
	ret

	.data
gdt_pointer:
	.word	TSS_SELECTOR + 7
	.long	gdt

	.bss
	.balign	16
	.skip	STACK_SIZE
kernel_stack:
	.skip	STACK_SIZE
user_stack:

	.section .note.GNU-stack, "", @progbits

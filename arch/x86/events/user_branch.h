/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The type of a branch within user space, without the instruction decoder
 *
 * Compilers emit a handful of branch opcodes, with two prefixes at most. One
 * word of text tells those apart. For all else, ask branch_type().
 *
 * Include this after perf_event.h.
 */
#ifndef _X86_EVENTS_USER_BRANCH_H
#define _X86_EVENTS_USER_BRANCH_H

#include <linux/uaccess.h>

#include <asm/insn.h>
#include <asm/tlbflush.h>

/* Return: Whether user_branch_type() may be called. Call user_branches_end() in any case. */
static inline bool user_branches_begin(void)
{
	pagefault_disable();

	return IS_ENABLED(CONFIG_X86_64) && current->mm && nmi_uaccess_okay();
}

static inline void user_branches_end(void)
{
	pagefault_enable();
}

static __always_inline int plain_branch_type(u64 code)
{
	static const u16 by_opcode[256] = {
		[0x70 ... 0x7f] = X86_BR_JCC,
		[0xc2 ... 0xc3] = X86_BR_RET,
		[0xca ... 0xcb] = X86_BR_RET,
		[0xe9] = X86_BR_JMP,
		[0xeb] = X86_BR_JMP,
	};
	u8 opcode = code, next = code >> 8;

	if (by_opcode[opcode])
		return by_opcode[opcode];
	if (opcode == 0xe8)
		return (u32)(code >> 8) ? X86_BR_CALL : X86_BR_ZERO_CALL;
	if (opcode == 0x0f && (next & 0xf0) == 0x80)
		return X86_BR_JCC;
	if (opcode == 0xff && X86_MODRM_REG(next) >= 2 && X86_MODRM_REG(next) <= 5)
		return X86_MODRM_REG(next) <= 3 ? X86_BR_IND_CALL : X86_BR_IND_JMP;

	return X86_BR_NONE;
}

/**
 * user_branch_type - classify the instruction at a user address
 * @from: the address
 * @readable: cleared if the read faults, since the next may well do so too
 *
 * Return: What branch_type() would say, without the privilege level, or
 * X86_BR_NONE to leave it to that.
 */
static __always_inline int user_branch_type(unsigned long from, bool *readable)
{
	u64 code;
	int type;

	if (get_user(code, (const u64 __user *)from)) {
		*readable = false;
		return X86_BR_NONE;
	}

	type = plain_branch_type(code);
	if (likely(type))
		return type;

	/* BND, REP or NOTRACK, and then REX */
	if ((u8)code == 0xf2 || (u8)code == 0xf3 || (u8)code == 0x3e)
		code >>= 8;
	if ((code & 0xf0) == 0x40)
		code >>= 8;

	return plain_branch_type(code);
}

#endif /* _X86_EVENTS_USER_BRANCH_H */

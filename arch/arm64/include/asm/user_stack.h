/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef __ASM_USER_STACK_H
#define __ASM_USER_STACK_H

#include <linux/types.h>

struct pt_regs;

u64 *arm64_stack_save_user(u64 *pcs, u32 room, const struct pt_regs *regs);

#endif /* __ASM_USER_STACK_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: the payloads of the Operation Type and Events packets
 */
#ifndef _ARM_SPE_PACKETS_H
#define _ARM_SPE_PACKETS_H

#include <linux/bits.h>

#define CLASS_OTHER		0
#define CLASS_LDST		1
#define CLASS_BRANCH		2

/* Subclasses of CLASS_OTHER. */
#define OTHER_IS_BASIC(op)	(((op) & 0xf8) == 0x00)
#define OTHER_IS_SVE(op)	(((op) & 0x89) == 0x08)
#define OTHER_IS_SME(op)	(((op) & 0x89) == 0x88)
#define OTHER_ASE		BIT(2)

/* Subclasses of CLASS_LDST. */
#define LDST_STORE		BIT(0)
#define LDST_IS_SCALABLE(op)	(((op) & 0x0a) == 0x08)
#define LDST_IS_EXTENDED(op)	(((op) & 0xe2) == 0x02)
#define LDST_IS_GCS(op)		(((op) & 0xfa) == 0x40)
#define LDST_ATOMIC		BIT(2)
#define LDST_EXCLUSIVE		BIT(3)
#define LDST_GP			0x00
#define LDST_SIMD_FP		0x04
#define LDST_MTE_TAG		0x14
#define LDST_MEMCPY		0x20
#define LDST_MEMSET		0x24
#define LDST_SYSREG		0x30

/* Subclasses of CLASS_BRANCH. The role is 0 on cores that do not record it. */
#define BRANCH_COND		BIT(0)
#define BRANCH_INDIRECT		BIT(1)
#define BRANCH_ROLE(op)		((op) >> 3 & 3)
#define ROLE_CALL		1
#define ROLE_RETURN		2
#define ROLE_NEITHER		3

#define SVE_PRED		BIT(2)
#define SVE_EVL(op)		((op) >> 4 & 7)
#define SVE_EVL_UNBOUNDED	7

#define EV_L1D_ACCESS		BIT_ULL(2)
#define EV_L1D_REFILL		BIT_ULL(3)
#define EV_TLB_ACCESS		BIT_ULL(4)
#define EV_TLB_WALK		BIT_ULL(5)
#define EV_NOT_TAKEN		BIT_ULL(6)
#define EV_MISPREDICTED		BIT_ULL(7)
#define EV_LLC_ACCESS		BIT_ULL(8)
#define EV_LLC_MISS		BIT_ULL(9)
#define EV_REMOTE		BIT_ULL(10)
#define EV_TRANSACTIONAL	BIT_ULL(16)
#define EV_PRED_NOT_FULL	BIT_ULL(17)
#define EV_PRED_EMPTY		BIT_ULL(18)
#define EV_L2D_ACCESS		BIT_ULL(19)
#define EV_L2D_MISS		BIT_ULL(20)
#define EV_MODIFIED		BIT_ULL(21)
#define EV_RECENTLY_FETCHED	BIT_ULL(22)
#define EV_SNOOPED		BIT_ULL(23)

#endif /* _ARM_SPE_PACKETS_H */

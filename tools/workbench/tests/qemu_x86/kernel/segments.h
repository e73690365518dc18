/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SEGMENTS_H
#define SEGMENTS_H

#define KERNEL_CS	0x08
#define KERNEL_DS	0x10
#define USER_CS		0x1b
#define USER_DS		0x23
#define TSS_SELECTOR	0x28

#define VECTOR_DE	0
#define VECTOR_DB	1
#define VECTOR_NMI	2
#define VECTOR_UD	6
#define VECTOR_GP	13
#define VECTOR_TIMER	0x20
/* Ends run_user(). */
#define VECTOR_EXIT	0x21
/* work_loads and work_stores go through it, a line at a time. */
#define DATA		0x2000000

#define VECTORS		0x22

#define TRAP_ENTRY_SIZE	16

#endif

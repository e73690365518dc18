/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs that run at EL3 share. bare_metal.py reads what they print. */
#ifndef FIRMWARE_H
#define FIRMWARE_H

#include <stdbool.h>

#include "firmware_entry.h"

#define BIT(n)		(1UL << (n))
#define MMIO(address)	__atomic_load_n((unsigned int *)(address), __ATOMIC_RELAXED)
#define READ(reg)	({ u64 v_; asm volatile("mrs %0, " #reg : "=r" (v_) : : "memory"); v_; })
#define WRITE(reg, v)	({ asm volatile("msr " #reg ", %0; isb" : : "r" ((u64)(v)) : "memory"); })

#define UART_DATA	0x09000000
#define UART_FLAGS	0x09000018
#define UART_RX_EMPTY	BIT(4)

static inline void print(const char *text)
{
	while (*text)
		__atomic_store_n((unsigned int *)UART_DATA, *text++, __ATOMIC_RELAXED);
}

static inline void check(bool good, const char *name)
{
	print(good ? "ok " : "not ok ");
	print(name);
	print("\n");
}

static inline void ask_host(const char *request)
{
	print(request);
	while (MMIO(UART_FLAGS) & UART_RX_EMPTY)
		;
	MMIO(UART_DATA);
}

#endif /* FIRMWARE_H */

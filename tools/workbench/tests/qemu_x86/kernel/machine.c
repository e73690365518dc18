// SPDX-License-Identifier: GPL-2.0
/* Descriptor tables, traps, the serial port and the local APIC. */
#include "machine.h"

#define COM1		0x3f8
#define COM1_STATUS	0x3fd
#define DEBUG_EXIT	0x501
#define RESET_CONTROL	0xcf9
#define PIC1_MASK	0x21
#define PIC2_MASK	0xa1

#define APIC_BASE	0xfee00000
#define APIC_EOI	0xb0
#define APIC_SPURIOUS	0xf0
#define APIC_LVTT	0x320
#define APIC_COUNT	0x380
#define APIC_DIVIDE	0x3e0

#define CR4_PCE		0x100
#define EFLAGS_IOPL3	0x3000

struct traps traps;
u32 user_result;
u32 tss[26] = { [2] = KERNEL_DS };

u64 gdt[TSS_SELECTOR / 8 + 1] = {
	[KERNEL_CS / 8] = 0x00cf9b000000ffff,
	[KERNEL_DS / 8] = 0x00cf93000000ffff,
	[USER_CS / 8] = 0x00cffb000000ffff,
	[USER_DS / 8] = 0x00cff3000000ffff,
};

static u64 idt[VECTORS];

static void port_write(u32 port, unsigned char value)
{
	asm volatile("outb %0, %w1" : : "a"(value), "d"(port));
}

static unsigned char port_read(u32 port)
{
	unsigned char value;

	asm volatile("inb %w1, %0" : "=a"(value) : "d"(port));
	return value;
}

void print(const char *text)
{
	for (; *text; text++) {
		while (!(port_read(COM1_STATUS) & 0x20))
			;
		port_write(COM1, *text);
	}
}

/* Without libgcc, only base 16 can have more than 32 bits. */
void print_number(u64 value, u32 base)
{
	u64 rest = base == 16 ? value >> 4 : (u32)value / base;
	char digit[2] = { "0123456789abcdef"[(u32)value % base] };

	if (rest)
		print_number(rest, base);
	print(digit);
}

char read_char(void)
{
	while (!(port_read(COM1_STATUS) & 1))
		;
	return port_read(COM1);
}

void machine_exit(void)
{
	port_write(DEBUG_EXIT, 0);
}

void machine_reset(void)
{
	port_write(RESET_CONTROL, 6);
	for (;;)
		asm volatile("hlt");
}

struct cpuid cpuid(u32 leaf)
{
	struct cpuid r;

	asm volatile("cpuid" : "=a"(r.eax), "=b"(r.ebx), "=c"(r.ecx), "=d"(r.edx)
		     : "a"(leaf), "c"(0));
	return r;
}

u64 rdtsc(void)
{
	u64 value;

	asm volatile("rdtsc" : "=A"(value));
	return value;
}

u64 rdmsr(u32 index)
{
	u64 value = ~0ULL;

	asm volatile("rdmsr" : "+A"(value) : "c"(index) : "memory");
	return value;
}

void wrmsr(u32 index, u64 value)
{
	asm volatile("wrmsr" : : "A"(value), "c"(index) : "memory");
}

u64 rdpmc(u32 index)
{
	u64 value = ~0ULL;

	asm volatile("rdpmc" : "+A"(value) : "c"(index) : "memory");
	return value;
}

static bool took_gp(void)
{
	bool took = traps.fault == VECTOR_GP;

	if (took)
		traps.fault = NO_FAULT;
	return took;
}

bool read_faults(u32 index)
{
	rdmsr(index);
	return took_gp();
}

bool write_faults(u32 index, u64 value)
{
	wrmsr(index, value);
	return took_gp();
}

bool rdpmc_faults(u32 index)
{
	rdpmc(index);
	return took_gp();
}

void allow_user_rdpmc(bool allow)
{
	asm volatile("mov %0, %%cr4" : : "r"(allow ? CR4_PCE : 0));
}

u32 apic_read(u32 reg)
{
	u32 value;

	asm volatile("mov (%1), %0" : "=r"(value) : "r"(APIC_BASE + reg) : "memory");
	return value;
}

void apic_write(u32 reg, u32 value)
{
	asm volatile("mov %0, (%1)" : : "r"(value), "r"(APIC_BASE + reg) : "memory");
}

void halt_for(u32 ns)
{
	apic_write(APIC_COUNT, ns);
	asm volatile("sti; hlt; cli" : : : "memory");
}

void trap(struct frame *frame)
{
	switch (frame->vector) {
	case VECTOR_NMI:
		traps.nmis++;
		traps.nmi_eip = frame->eip;
		break;
	case VECTOR_TIMER:
		apic_write(APIC_EOI, 0);
		break;
	case VECTOR_DB:
		break;
	case VECTOR_DE:
	case VECTOR_UD:
	case VECTOR_GP:
		/* All the instructions that are meant to fault have two bytes. */
		traps.fault = frame->vector;
		frame->eip += 2;
		break;
	default:
		print("Bail out! Unexpected vector\n");
		machine_exit();
	}
}

void machine_init(void)
{
	unsigned short idtr[] = { sizeof(idt) - 1, (u32)idt, (u32)idt >> 16 };

	/* Interrupt gates that ring 3 may use. */
	for (u32 i = 0; i < VECTORS; i++) {
		u64 entry = (u32)trap_entries + i * TRAP_ENTRY_SIZE;

		idt[i] = entry >> 16 << 48 | 0xeeULL << 40 | KERNEL_CS << 16 | (entry & 0xffff);
	}
	gdt[TSS_SELECTOR / 8] = 0x89ULL << 40 | (u64)(u32)tss << 16 | (sizeof(tss) - 1);
	asm volatile("lidt %0; ltr %w1" : : "m"(idtr), "r"(TSS_SELECTOR) : "memory");
	asm volatile("push %0; popf" : : "i"(EFLAGS_IOPL3) : "cc");

	port_write(PIC1_MASK, 0xff);
	port_write(PIC2_MASK, 0xff);
	apic_write(APIC_SPURIOUS, 0x1ff);
	apic_write(APIC_DIVIDE, 0xb);
	apic_write(APIC_LVTT, VECTOR_TIMER);
}

/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A 32-bit kernel that checks QEMU's PMU models register by register. Numbers
 * and expected values are from Intel's and AMD's manuals, not from the models.
 */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>

#include "segments.h"

typedef unsigned long long u64;
typedef unsigned int u32;

#define BIT(n)		(1ULL << (n))
#define BITS(high, low)	((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#define ARRAY_SIZE(a)	(sizeof(a) / sizeof(*(a)))

#define MPERF		0xe7
#define APERF		0xe8
#define PERFCTR0	0xc1
#define EVTSEL0		0x186
#define LBR_SELECT	0x1c8
#define LBR_TOS		0x1c9
#define DEBUGCTL	0x1d9
#define LER_FROM	0x1dd
#define FIXED0		0x309
#define CAPABILITIES	0x345
#define FIXED_CTRL	0x38d
#define STATUS		0x38e
#define GLOBAL_CTRL	0x38f
#define STATUS_RESET	0x390
#define STATUS_SET	0x391
#define INUSE		0x392
#define PEBS_ENABLE	0x3f1
#define FULL_PMC0	0x4c1
#define LBR_FROM	0x680
#define LBR_TO		0x6c0
#define LBR_INFO	0xdc0
#define ARCH_LBR_CTL	0x14ce
#define ARCH_LBR_DEPTH	0x14cf
#define ARCH_LBR_FROM	0x1500
#define ARCH_LBR_TO	0x1600
#define ARCH_LBR_INFO	0x1200
#define AMD_LBR_CFG	0xc000010f
#define AMD_STATUS	0xc0000300
#define AMD_GLOBAL_CTL	0xc0000301
#define AMD_STATUS_CLR	0xc0000302
#define IBS_FETCH_CTL	0xc0011030
#define IBS_OP_CTL	0xc0011033
#define K7_EVTSEL0	0xc0010000
#define K7_PERFCTR0	0xc0010004
#define ZEN_EVTSEL0	0xc0010200

#define USR		BIT(16)
#define OS		BIT(17)
#define EDGE		BIT(18)
#define INT		BIT(20)
#define EN		BIT(22)
#define INV		BIT(23)
#define CMASK(n)	((u64)(n) << 24)
#define INSNS		0xc0
#define COUNT_MASK	BITS(47, 0)
#define ALL_COUNTERS	(BITS(3, 0) | BITS(34, 32))

#define APIC_LVTPC	0x340
#define APIC_EILVT0	0x500
#define APIC_NMI	0x400
#define APIC_MASKED	0x10000

struct test {
	const char *name;
	void (*run)(void);
	/* It judges by time, and so runs only under icount. */
	bool timed;
};

/* Each list ends in an empty entry. */
extern const struct test counter_tests[], intel_tests[], lbr_tests[], amd_tests[];
extern const struct test state_tests[], no_pmu_tests[];
extern const struct test cache_tests[], pebs_tests[], skylake_pebs_tests[], adaptive_pebs_tests[];
extern const struct test intel_v5_tests[], arch_lbr_tests[], amd_v2_tests[], ibs_tests[];

/* What the vendors do differently. */
struct vendor {
	u32 counters;
	u32 select;
	u32 counter;
	u32 stride;
	u32 cycles;
	u32 branches;
	u32 misses;
};

extern const struct vendor *vendor;
extern bool intel, zen4, icount;
/* Of the machine: PEBS, version 5 of Intel's counters, Alder Lake, its Atom, and PerfMonV2. */
extern bool pebs, v5, hybrid, atom, amd_v2;

struct traps {
	u32 nmis;
	u32 nmi_eip;
	u32 fault;
};

#define NO_FAULT	0xff
extern struct traps traps;

struct cpuid {
	u32 eax, ebx, ecx, edx;
};

/* machine.c */
void machine_init(void);
void machine_reset(void);
void machine_exit(void);
void print(const char *text);
void print_number(u64 value, u32 base);
char read_char(void);
struct cpuid cpuid(u32 leaf);
u64 rdtsc(void);
/* A fault skips the instruction, and is left in traps.fault. */
u64 rdmsr(u32 index);
void wrmsr(u32 index, u64 value);
u64 rdpmc(u32 index);
bool read_faults(u32 index);
bool write_faults(u32 index, u64 value);
bool rdpmc_faults(u32 index);
void allow_user_rdpmc(bool allow);
u32 apic_read(u32 reg);
void apic_write(u32 reg, u32 value);
void halt_for(u32 ns);

/* main.c */
void check_range(const char *where, const char *what, u64 value, u64 low, u64 high);
void check_equal(const char *where, const char *what, u64 value, u64 wanted);
/* Have the host do something; see bare_metal.py. */
void ask_host(const char *request);
void wait_for_host(void);
void migrate(void);
void start_counter(u32 n, u64 select, u64 value);
u64 read_counter(u32 n);
/* The ring 3 events of one run_user(). */
u64 count(u64 event, const char *code, u32 ecx);

#define QUOTE(x)	#x
#define AT(line)	__FILE_NAME__ ":" QUOTE(line)
#define EXPECT_IN(value, low, high)	check_range(AT(__LINE__), #value, value, low, high)
#define EXPECT_EQ(value, wanted)	check_equal(AT(__LINE__), #value, value, wanted)
#define EXPECT(condition)		check_equal(AT(__LINE__), #condition, !!(condition), 1)

/* start.S and workloads.S */
void run_user(const char *code, u32 ecx);
extern u32 user_result;
extern const char work_loop[], work_rep[], work_faults[], work_nops[], work_jumps[];
extern const char work_rdpmc[], work_bad_returns[], work_kinds[], work_calls[];
extern const char work_blocks[], work_until_input[], work_loads[], work_stores[], work_registers[];
extern const char work_long_nops[], at_load[], at_store[], after_registers[];
extern const char from_jcc[], from_call[], from_call_ind[], from_ret[], from_jmp_ind[];
extern const char from_jmp[], from_far[], from_outer[], from_inner[];
extern const char to_jcc[], to_call[], to_call_ind[], to_ret[], to_jmp_ind[], to_jmp[], to_far[];
extern const char trap_entries[];

/* The taken branches of work_kinds, in the order of their bits in LBR_SELECT. */
struct branch {
	const char *from, *to;
};

#define NR_KINDS	7
extern const struct branch kinds[NR_KINDS];

/* Called from start.S. */
struct frame {
	u32 vector, error, eip, cs, eflags;
};

void start(const char *cmdline);
void trap(struct frame *frame);
extern u64 gdt[];
extern u32 tss[];

#endif

// SPDX-License-Identifier: GPL-2.0
/*
 * The parts of QEMU's SPE model that Linux cannot provoke: buffer faults, the
 * controls of EL2 and EL3, reset and migration. This runs at EL3 on the virt
 * machine, with the MMU off.
 */
#include <stdalign.h>

#include "firmware.h"

#define GICR_ISPENDR0	0x080b0200
#define SPE_INTID	21

/* Blocks of 2 MiB in the EL1&0 regime. None is accessible from EL0. */
#define BLOCK		BIT(21)
#define RAM		0x40000000UL
#define BUFFER		(RAM + 2 * BLOCK)
#define READ_ONLY	(RAM + 3 * BLOCK)
#define UNMAPPED	(RAM + 4 * BLOCK)
#define DEVICE		(RAM + 5 * BLOCK)
/* A word that the image does not cover, so that it survives a reset */
#define KEPT		(*(u64 *)READ_ONLY)

#define SCR_NS_RW_FGT	(BIT(0) | BIT(10) | BIT(27))
#define HCR_VM		BIT(0)
#define HCR_RW		BIT(31)
#define HCR_HOST	(BIT(27) | BIT(34))
#define OWNER(n)	((n) << 12)	/* MDCR_EL2.E2PB and MDCR_EL3.NSPB */
#define TPMS		BIT(14)
#define ENPMSN		BIT(36)
#define FGT_PMBPTR	BIT(24)
#define FGT_NPMSNEVFR	BIT(62)

#define E0SPE		BIT(0)
#define E1SPE		BIT(1)	/* E2SPE in PMSCR_EL2 */
#define CX		BIT(3)
#define TS		BIT(5)
#define PCT_PHYSICAL	BIT(6)

#define SERVICE		BIT(17)
#define EXTERNAL	BIT(18)
#define DATA_LOST	BIT(19)
#define FULL		(SERVICE | 1)
#define STAGE1(fsc)	(SERVICE | 0x24UL << 26 | (fsc))
#define STAGE2(fsc)	(SERVICE | 0x25UL << 26 | (fsc))

#define RECORD_SIZE	64
#define PACKET_PC	0xb0
#define PACKET_CONTEXT1	0x64
#define PACKET_CONTEXT2	0x65
#define PACKET_TIME	0x71
#define ABSENT		(-1UL)

static alignas(4096) u64 level1[512];
static alignas(4096) u64 level2[512];
static alignas(4096) u64 stage2[512];

static bool interrupt_asserted(void)
{
	return MMIO(GICR_ISPENDR0) & BIT(SPE_INTID);
}

static void map_memory(void)
{
	const u64 block = BIT(10) | 1, table = 3, read_only = BIT(7), s2_read = BIT(6);

	level1[1] = (u64)level2 | table;
	level2[1] = (RAM + BLOCK) | block;
	level2[2] = BUFFER | block;
	level2[3] = READ_ONLY | block | read_only;
	level2[5] = UART_DATA | block;
	WRITE(mair_el1, 0xff);
	WRITE(tcr_el1, 25 | BIT(23));
	WRITE(ttbr0_el1, level1);
	WRITE(sctlr_el1, READ(sctlr_el1) | 1);

	/* Stage 2, while it is on, makes all RAM read-only. */
	stage2[1] = RAM | block | s2_read | 0xf << 2;
	WRITE(vtcr_el2, 25 | BIT(6) | 2 << 16);
	WRITE(vttbr_el2, stage2);
}

static void set_hcr(u64 bits)
{
	WRITE(hcr_el2, HCR_RW | bits);
	asm volatile("tlbi alle1; tlbi alle2; dsb sy; isb");
}

/* Give Non-secure EL1 an empty buffer of one page, with no profiling enabled. */
static void prepare(u64 pointer)
{
	WRITE(scr_el3, SCR_NS_RW_FGT);
	WRITE(mdcr_el3, OWNER(3) | ENPMSN);
	WRITE(mdcr_el2, OWNER(3));
	WRITE(hdfgrtr_el2, FGT_NPMSNEVFR);
	set_hcr(0);
	WRITE(pmscr_el1, 0);
	WRITE(pmscr_el2, 0);
	WRITE(pmsirr_el1, 256);
	WRITE(pmsicr_el1, 0);
	WRITE(pmbptr_el1, pointer);
	WRITE(pmblimitr_el1, ((pointer + 4096 + 4095) & ~4095UL) | 1);
	WRITE(pmbsr_el1, 0);
}

/* Run ten sampling intervals at this level. Returns the number of records. */
static u64 profile(int el)
{
	u64 before = READ(pmbptr_el1);

	run_at(el, count_down, 10 * 257 / 2);
	return (READ(pmbptr_el1) - before) / RECORD_SIZE;
}

/* The payload of a packet of the buffer's first record. */
static u64 payload(unsigned char header)
{
	for (const unsigned char *p = (void *)BUFFER; *p > 1;) {
		int bytes = 1 << (*p >> 4 & 3);
		u64 value = 0;

		for (int i = 0; i < bytes; i++)
			value |= (u64)p[1 + i] << 8 * i;
		if (*p == header)
			return value;
		p += 1 + bytes;
	}
	return ABSENT;
}

static void test_full_buffer(void)
{
	u64 count;

	prepare(BUFFER);
	WRITE(pmscr_el1, E0SPE);
	check(profile(1) == 0 && profile(0) == 10 && !READ(pmbsr_el1) && !interrupt_asserted(),
	      "el0_writes_to_a_privileged_buffer");

	run_at(0, count_down, 100000);
	check(READ(pmbsr_el1) == FULL && READ(pmbptr_el1) == BUFFER + 4096 && interrupt_asserted(),
	      "full_buffer_interrupts");

	count = READ(pmsicr_el1);
	WRITE(pmbptr_el1, BUFFER);
	check(profile(0) == 0 && READ(pmsicr_el1) == count, "full_buffer_freezes_the_counter");
	WRITE(pmbsr_el1, 0);
	check(!interrupt_asserted() && profile(0) == 10, "clearing_the_status_resumes");

	WRITE(pmbptr_el1, BUFFER + 4096 - 8);
	check(profile(0) == 0 && READ(pmbsr_el1) == FULL, "nothing_is_written_past_the_limit");
}

static void test_faults(void)
{
	static const struct {
		const char *name;
		u64 pointer, hcr, status, stops_at;
	} faults[] = {
		{ "translation_fault", UNMAPPED, 0, STAGE1(0x06), UNMAPPED },
		{ "permission_fault", READ_ONLY, 0, STAGE1(0x0e), READ_ONLY },
		{ "fault_inside_a_record", READ_ONLY - 8, 0, STAGE1(0x0e) | DATA_LOST, READ_ONLY },
		{ "stage_2_fault", BUFFER, HCR_VM, STAGE2(0x0d), BUFFER },
		{ "external_abort", DEVICE, 0, STAGE1(0x10) | EXTERNAL | DATA_LOST, DEVICE },
	};

	for (int i = 0; i < sizeof(faults) / sizeof(*faults); i++) {
		prepare(faults[i].pointer);
		set_hcr(faults[i].hcr);
		WRITE(pmscr_el1, E1SPE);
		check(!run_at(1, count_down, 2000).trapped_to && interrupt_asserted() &&
		      READ(pmbsr_el1) == faults[i].status && READ(pmbptr_el1) == faults[i].stops_at,
		      faults[i].name);
	}
}

static void test_traps(void)
{
	static const struct {
		const char *name;
		int el;
		void (*code)(void);
		u64 mdcr_el2, mdcr_el3, fgt_flip, trapped_to;
	} traps[] = {
		{ "el1_may_access", 1, read_pmbptr_el1, OWNER(3), OWNER(3), 0, 0 },
		{ "el0_may_not", 0, read_pmbptr_el1, OWNER(3), OWNER(3), 0, 1 },
		{ "e2pb_traps_buffer", 1, read_pmbptr_el1, OWNER(2), OWNER(3), 0, 2 },
		{ "e2pb_spares_sampling", 1, read_pmscr_el1, OWNER(2), OWNER(3), 0, 0 },
		{ "tpms_traps_sampling", 1, read_pmscr_el1, OWNER(3) | TPMS, OWNER(3), 0, 2 },
		{ "tpms_spares_buffer", 1, read_pmbptr_el1, OWNER(3) | TPMS, OWNER(3), 0, 0 },
		{ "nspb_traps_el2", 2, read_pmbptr_el1, OWNER(3), OWNER(2), 0, 3 },
		{ "secure_owner_traps", 1, read_pmscr_el1, OWNER(3), OWNER(1), 0, 3 },
		{ "enpmsn_traps", 1, read_pmsnevfr_el1, OWNER(3), OWNER(3), 0, 3 },
		{ "enpmsn_allows", 1, read_pmsnevfr_el1, OWNER(3), OWNER(3) | ENPMSN, 0, 0 },
		{ "fine_grained_trap", 1, read_pmbptr_el1, OWNER(3), OWNER(3), FGT_PMBPTR, 2 },
		{ "inverted_fine_grained_trap", 1, read_pmsnevfr_el1, OWNER(3), OWNER(3) | ENPMSN,
		  FGT_NPMSNEVFR, 2 },
	};

	for (int i = 0; i < sizeof(traps) / sizeof(*traps); i++) {
		prepare(BUFFER);
		WRITE(mdcr_el2, traps[i].mdcr_el2);
		WRITE(mdcr_el3, traps[i].mdcr_el3);
		WRITE(hdfgrtr_el2, FGT_NPMSNEVFR ^ traps[i].fgt_flip);
		check(run_at(traps[i].el, traps[i].code, 0).trapped_to == traps[i].trapped_to,
		      traps[i].name);
	}
}

static bool programming_allowed(int el)
{
	return !(run_at(el, read_pmbidr_el1, 0).x1 & BIT(4));
}

static void test_owners(void)
{
	prepare(BUFFER);
	WRITE(pmscr_el2, E1SPE);
	check(profile(2) == 0 && programming_allowed(1), "el1_buffer_never_profiles_el2");
	WRITE(mdcr_el2, OWNER(0));
	check(profile(2) == 10 && (payload(PACKET_PC) >> 61) == (4 | 2) &&
	      programming_allowed(2) && !programming_allowed(1), "el2_owns_the_buffer");
	WRITE(mdcr_el3, OWNER(1));
	check(profile(2) == 0 && !programming_allowed(2), "secure_state_owns_the_buffer");

	prepare(BUFFER);
	WRITE(mdcr_el2, OWNER(0));
	set_hcr(HCR_HOST);
	WRITE(pmscr_el1, E1SPE | TS);
	WRITE(pmscr_el2, E0SPE);
	check(run_at(2, read_pmscr_el1, 0).x1 == E0SPE &&
	      run_at(2, read_pmscr_el12, 0).x1 == (E1SPE | TS) && profile(0) == 10,
	      "host_uses_pmscr_el2");
}

/* Profile EL1 with these controls. Returns a payload of the first record. */
static u64 collected(u64 pmscr_el1, u64 pmscr_el2, unsigned char header)
{
	prepare(BUFFER);
	WRITE(pmscr_el1, E1SPE | pmscr_el1);
	WRITE(pmscr_el2, pmscr_el2);
	profile(1);
	return payload(header);
}

static void test_collection(void)
{
	const u64 offset = BIT(40);
	u64 start = READ(cntpct_el0), time;

	WRITE(contextidr_el1, 0x11223344);
	WRITE(contextidr_el2, 0x55667788);
	check(collected(CX, 0, PACKET_CONTEXT1) == 0x11223344 && payload(PACKET_CONTEXT2) == ABSENT,
	      "context_of_el1");
	check(collected(0, CX, PACKET_CONTEXT2) == 0x55667788 && payload(PACKET_CONTEXT1) == ABSENT,
	      "context_of_el2");

	WRITE(cntvoff_el2, offset);
	time = collected(TS, PCT_PHYSICAL, PACKET_TIME) + offset;
	check(time > start && time <= READ(cntpct_el0), "virtual_timestamp");
	time = collected(TS | PCT_PHYSICAL, PCT_PHYSICAL, PACKET_TIME);
	check(time > start && time <= READ(cntpct_el0), "physical_timestamp");
	time = collected(TS | PCT_PHYSICAL, 0, PACKET_TIME) + offset;
	check(time > start && time <= READ(cntpct_el0), "el2_withholds_the_physical_count");
}

/* A digest of two runs with jitter. It depends on every bit of the model's state. */
static u64 digest_around(void (*interruption)(void))
{
	u64 digest = 0;

	prepare(BUFFER);
	WRITE(pmsirr_el1, 256 | 1);
	WRITE(pmscr_el1, E0SPE);
	profile(0);
	interruption();
	profile(0);
	for (const u64 *word = (u64 *)BUFFER; (u64)word < READ(pmbptr_el1); word++)
		digest = digest * 31 + *word;
	return digest * 31 + READ(pmsicr_el1);
}

static void carry_on(void)
{
}

static void change_host(void)
{
	u64 cycles, ticks;

	WRITE(pmcr_el0, BIT(6) | 1);
	WRITE(pmcntenset_el0, BIT(31));
	ask_host("host: frequency 700000000\n");
	cycles = READ(pmccntr_el0);
	ticks = READ(cntpct_el0);

	ask_host("host: migrate\n");
	run_at(1, count_down, 1000000);

	cycles = READ(pmccntr_el0) - cycles;
	ticks = READ(cntpct_el0) - ticks;
	cycles -= ticks * 700000000 / READ(cntfrq_el0);
	check(cycles + 100 < 200, "cycles_and_their_frequency_migrate");
}

int main(void)
{
	map_memory();

	if (!KEPT) {
		KEPT = digest_around(carry_on);
		test_full_buffer();
		test_traps();
		test_owners();
		test_collection();
		/* This leaves profiling enabled and the interrupt asserted. */
		test_faults();
		ask_host("host: reset\n");
	}

	check(!READ(pmblimitr_el1) && !READ(pmbsr_el1) && !READ(pmscr_el1) && !interrupt_asserted(),
	      "reset_stops_profiling");
	check(digest_around(change_host) == KEPT, "profile_is_the_same_across_migration");
	print("done\n");
	return 0;
}

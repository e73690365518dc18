// SPDX-License-Identifier: GPL-2.0
/* The events that Linux has behind its generic names for caches and TLBs. */
#include "machine.h"

#define OFFCORE_0	0x1a6
/* In lines: 4 KiB, 128 KiB, 1 MiB and 16 MiB. */
#define FITS_L1		64
#define FITS_L2		2048
#define FITS_L3		16384
#define FITS_NONE	262144

static u64 second_pass(u64 event, const char *code, u32 lines)
{
	count(event, code, lines);
	return count(event, code, lines);
}

static void accesses_are_exact(void)
{
	u64 loads = intel ? 0x81d0 : 0x0129, stores = intel ? 0x82d0 : 0x0229;

	EXPECT_EQ(count(loads, work_loads, 1000), 1000);
	EXPECT_EQ(count(loads, work_stores, 1000), 0);
	EXPECT_EQ(count(stores, work_stores, 1000), 1000);
	EXPECT_EQ(count(stores, work_rep, 1000), 1000);
	EXPECT_EQ(count(INSNS, work_loads, 1000), 3002);
}

static void overflow_follows_the_access(void)
{
	start_counter(0, (intel ? 0x81d0 : 0x0129) | USR | INT, -37);
	run_user(work_loads, 100);
	EXPECT_EQ(traps.nmis, 1);
	EXPECT_EQ(traps.nmi_eip, (u32)at_load + 2);
}

static void first_level(void)
{
	u64 misses = !intel ? 0xc860 : v5 ? 0xe124 : 0x0151;

	if (atom)
		return;
	EXPECT_EQ(second_pass(misses, work_loads, FITS_L1), 0);
	EXPECT_EQ(second_pass(misses, work_loads, FITS_L2), FITS_L2);
}

/* On Zen, that is the second. */
static void last_level(void)
{
	u64 misses = intel ? 0x412e : 0x0964;

	EXPECT_EQ(second_pass(misses, work_loads, intel ? FITS_L3 : FITS_L2), 0);
	EXPECT_EQ(second_pass(misses, work_loads, FITS_NONE), FITS_NONE);
	EXPECT_EQ(second_pass(intel ? 0x4f2e : 0xff60, work_stores, FITS_L3), FITS_L3);
}

static void offcore_responses(void)
{
	u64 event = v5 && !atom ? 0x012a : 0x01b7;

	if (!intel)
		return;
	wrmsr(OFFCORE_0, BIT(0) | BIT(16));
	EXPECT_EQ(second_pass(event, work_loads, FITS_L3), FITS_L3);
	EXPECT_EQ(second_pass(event, work_stores, FITS_L3), 0);
	wrmsr(OFFCORE_0, BIT(1) | BIT(26));
	EXPECT_EQ(second_pass(event, work_stores, FITS_L3), 0);
	EXPECT_EQ(second_pass(event, work_stores, FITS_NONE), FITS_NONE);
}

static void page_walks(void)
{
	u64 walks = !intel ? 0xf045 : v5 && !atom ? 0x0e12 : 0x0e08;

	EXPECT_EQ(second_pass(walks, work_loads, FITS_L3), 0);
	EXPECT_EQ(second_pass(walks, work_loads, FITS_NONE), FITS_NONE / 64);
}

static void fetches(void)
{
	u64 misses = !intel ? 0x0081 : atom ? 0x0280 : v5 ? 0xe424 : 0x0283;

	/* The caches start cold. */
	migrate();
	EXPECT_EQ(count(misses, work_long_nops, 0), 31);
	EXPECT_EQ(count(misses, work_long_nops, 0), 0);
}

const struct test cache_tests[] = {
	{ "cache_accesses_are_exact", accesses_are_exact },
	{ "cache_overflow_follows_the_access", overflow_follows_the_access },
	{ "cache_first_level", first_level },
	{ "cache_last_level", last_level },
	{ "cache_offcore_responses", offcore_responses },
	{ "cache_page_walks", page_walks },
	{ "cache_fetches", fetches },
	{}
};

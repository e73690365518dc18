// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: where a sampled load or store found its data
 *
 * The words are those that the perf tool decodes from the same bytes in a trace.
 * Like it, they call the last-level cache L3.
 */
#include <linux/kernel.h>
#include <linux/types.h>
#include <uapi/linux/perf_event.h>

#include "arm_spe_packets.h"
#include "arm_spe_record.h"

#define LEVEL(lvl, num, result) \
	(PERF_MEM_S(LVL, lvl) | PERF_MEM_S(LVLNUM, num) | PERF_MEM_S(LVL, result))
#define NO_LEVEL	LEVEL(NA, NA, NA)
#define AT(lvl)		(PERF_MEM_LVL_##lvl << PERF_MEM_LVL_SHIFT | \
			 (u64)PERF_MEM_LVLNUM_##lvl << PERF_MEM_LVLNUM_SHIFT)
#define HIT(lvl)	(AT(lvl) | PERF_MEM_S(LVL, HIT))
#define MISS(lvl)	(AT(lvl) | PERF_MEM_S(LVL, MISS))
#define SNOOP(result)	PERF_MEM_S(SNOOP, result)
#define PEER		PERF_MEM_S(SNOOPX, PEER)
#define REMOTE		PERF_MEM_S(REMOTE, REMOTE)
#define LOCAL_RAM	(LEVEL(LOC_RAM, RAM, HIT) | SNOOP(NONE))
#define OTHER_SOCKET	(PERF_MEM_S(LVL, REM_CCE2) | PERF_MEM_S(LVLNUM, ANY_CACHE) | REMOTE)

#define SNOOP_FIELD	(SNOOP(NA) | SNOOP(NONE) | SNOOP(HIT) | SNOOP(HITM))

/* The values of the Data Source packet are IMPLEMENTATION DEFINED. */
static const u64 sources[ARM_SPE_ENCODINGS][19] = {
	[ARM_SPE_ENCODING_ARM] = {
		[0x0] = HIT(L1) | SNOOP(NONE),
		[0x8] = HIT(L2) | SNOOP(NONE),
		[0x9] = HIT(L2) | PEER,			/* another core */
		[0xa] = HIT(L3) | PEER,			/* this cluster */
		[0xb] = HIT(L3) | SNOOP(HIT),		/* the system cache */
		[0xc] = HIT(L3) | PEER,			/* another cluster */
		[0xd] = NO_LEVEL | REMOTE | PEER,
		[0xe] = LOCAL_RAM,
	},
	[ARM_SPE_ENCODING_AMPERE] = {
		[0x0] = HIT(L2) | PEER,			/* a cache or device of this chip */
		[0x3] = HIT(L3) | SNOOP(HIT),
		[0x5] = NO_LEVEL | REMOTE | PEER,
		[0x7] = LOCAL_RAM,
		[0x8] = HIT(L1) | SNOOP(NONE),
		[0x9] = HIT(L2) | SNOOP(NONE),
	},
	[ARM_SPE_ENCODING_HISI] = {
		[0] = HIT(L2) | PEER,
		[1] = HIT(L2) | PEER | SNOOP(HITM),
		[2] = HIT(L3) | SNOOP(HIT),
		[3] = HIT(L3) | SNOOP(HITM),
		[4] = LEVEL(REM_CCE1, L3, HIT) | PEER,
		[5] = LEVEL(REM_CCE1, L3, HIT) | PEER | SNOOP(HITM),
		[6] = OTHER_SOCKET | PEER,
		[7] = OTHER_SOCKET | PEER | SNOOP(HITM),
		[8] = LOCAL_RAM,
		[9] = LEVEL(REM_RAM1, RAM, HIT) | REMOTE,
		[13] = HIT(IO) | SNOOP(NONE),
		[16] = HIT(L2) | SNOOP(NONE),
		[17] = HIT(L2) | SNOOP(HITM),
		[18] = HIT(L1) | SNOOP(NONE),
	},
};

/* The nearest level that hit, or else the farthest that is known to have missed. */
static u64 load_level(u64 events)
{
	if ((events & (EV_L1D_ACCESS | EV_L1D_REFILL)) == EV_L1D_ACCESS)
		return HIT(L1);
	if (events & EV_RECENTLY_FETCHED)
		return HIT(LFB);
	if ((events & (EV_L2D_ACCESS | EV_L2D_MISS)) == EV_L2D_ACCESS)
		return HIT(L2);
	if (events & (EV_LLC_ACCESS | EV_LLC_MISS))
		return events & EV_LLC_MISS ? MISS(L3) : HIT(L3);
	if (events & EV_L2D_MISS)
		return MISS(L2);

	return events & EV_L1D_REFILL ? MISS(L1) : NO_LEVEL;
}

/* The farthest level that it reached. */
static u64 store_level(u64 events)
{
	if (events & (EV_LLC_ACCESS | EV_LLC_MISS))
		return events & EV_LLC_MISS ? MISS(L3) : HIT(L3);
	if (events & (EV_L2D_ACCESS | EV_L2D_MISS))
		return events & EV_L2D_MISS ? MISS(L2) : HIT(L2);
	if (events & (EV_L1D_ACCESS | EV_L1D_REFILL))
		return events & EV_L1D_REFILL ? MISS(L1) : HIT(L1);

	return NO_LEVEL;
}

static u64 load_source(const struct arm_spe_record *rec, enum arm_spe_encoding encoding)
{
	if ((rec->has & ARM_SPE_HAS_SOURCE) && rec->source < ARRAY_SIZE(sources[0]) &&
	    sources[encoding][rec->source])
		return sources[encoding][rec->source];

	return load_level(rec->events);
}

static u64 snoop(u64 events)
{
	if (!(events & EV_SNOOPED))
		return SNOOP(NA);

	return events & EV_MODIFIED ? SNOOP(HITM) : SNOOP(HIT);
}

/**
 * arm_spe_record_data_src - the PERF_SAMPLE_DATA_SRC word of a record
 * @rec: the record
 * @encoding: that of the CPU's Data Source packets
 *
 * Return: The word; every field is "not available" unless memory was accessed.
 */
u64 arm_spe_record_data_src(const struct arm_spe_record *rec, enum arm_spe_encoding encoding)
{
	u64 events = rec->events;
	u64 src;

	if (rec->op_class != CLASS_LDST)
		return PERF_MEM_S(OP, NA) | NO_LEVEL | SNOOP(NA) | PERF_MEM_S(LOCK, NA) |
		       PERF_MEM_S(TLB, NA);

	if (!(rec->op & LDST_STORE))
		src = PERF_MEM_S(OP, LOAD) | load_source(rec, encoding);
	else if (encoding == ARM_SPE_ENCODING_UNKNOWN)
		src = PERF_MEM_S(OP, STORE) | store_level(events);
	else	/* On the known cores, a store's record does not tell. */
		src = PERF_MEM_S(OP, STORE) | NO_LEVEL | SNOOP(NA);

	if (!(src & SNOOP_FIELD))
		src |= snoop(events);

	if (events & EV_REMOTE)
		src |= REMOTE;

	if (LDST_IS_EXTENDED(rec->op) && (rec->op & (LDST_ATOMIC | LDST_EXCLUSIVE)))
		src |= PERF_MEM_S(LOCK, LOCKED);

	if (events & EV_TLB_WALK)
		src |= PERF_MEM_S(TLB, WK) | PERF_MEM_S(TLB, MISS);
	else if (events & EV_TLB_ACCESS)
		src |= PERF_MEM_S(TLB, WK) | PERF_MEM_S(TLB, HIT);
	else
		src |= PERF_MEM_S(TLB, NA);

	return src;
}

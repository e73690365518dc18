// SPDX-License-Identifier: GPL-2.0-only
/*
 * Arm SPE: decoding one record of the profiling buffer
 *
 * The functions here are pure: they touch no register and keep no state. The
 * format is that of "Statistical Profiling Extension Sample Record
 * Specification" in the Arm ARM (DDI 0487).
 *
 * A record is a run of packets that ends with an End or a Timestamp packet.
 * The first byte of a packet gives its shape, also for kinds yet to be defined:
 *
 *   000x xxxx              no payload
 *   001x xxxx  <header>    extended: the second byte is read like a first one
 *   01ss xxxx  <payload>   2^ss bytes, little-endian
 *   1xss xxxx  <payload>   likewise
 */
#include <linux/bits.h>
#include <linux/errno.h>
#include <linux/types.h>
#include <linux/unaligned.h>
#include <uapi/linux/perf_event.h>

#include "arm_spe_record.h"

#define HDR_PADDING		0x00
#define HDR_END			0x01
#define HDR_FIRST_EXTENDED	0x20
#define HDR_FIRST_PAYLOAD	0x40
#define HDR_EVENTS(ss)		(0x42 | (ss) << 4)
#define HDR_OP(class)		(0x48 | (class))
#define HDR_TIMESTAMP		0x71
#define HDR_TOTAL_LATENCY	0x98
#define HDR_PC			0xb0
#define HDR_DATA_ADDR		0xb2
#define HDR_PAYLOAD_SIZE(hdr)	(1U << ((hdr) >> 4 & 3))

/* The extended form of Address and Counter packets with an index below 8. */
#define HDR_EXTENDED_INDEX0	0x20
#define HDR_IS_ADDRESS(hdr)	(((hdr) & 0xf8) == 0xb0)
#define HDR_IS_COUNTER(hdr)	(((hdr) & 0xf8) == 0x98)
/* First version of the architecture only: 0010 nnnn 0000 0000. */
#define HDR_IS_ALIGNMENT(h0, h1) (((h0) & 0xf0) == 0x20 && !(h1))
#define HDR_ALIGNMENT(h0)	(2UL << ((h0) & 0xf))

#define PC_EL(payload)		((payload) >> 61 & 3)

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

#define SVE_PRED		BIT(2)
#define SVE_EVL(op)		((op) >> 4 & 7)
#define SVE_EVL_UNBOUNDED	7

#define EV_L1D_ACCESS		BIT_ULL(2)
#define EV_L1D_REFILL		BIT_ULL(3)
#define EV_TLB_ACCESS		BIT_ULL(4)
#define EV_TLB_WALK		BIT_ULL(5)
#define EV_LLC_ACCESS		BIT_ULL(8)
#define EV_LLC_MISS		BIT_ULL(9)
#define EV_REMOTE		BIT_ULL(10)
#define EV_PRED_NOT_FULL	BIT_ULL(17)
#define EV_PRED_EMPTY		BIT_ULL(18)
#define EV_L2D_ACCESS		BIT_ULL(19)
#define EV_L2D_MISS		BIT_ULL(20)
#define EV_MODIFIED		BIT_ULL(21)
#define EV_RECENTLY_FETCHED	BIT_ULL(22)
#define EV_SNOOPED		BIT_ULL(23)

/* Byte 7 of an address holds attributes or a tag; bit 55 selects the half. */
static u64 virtual_address(u64 payload)
{
	return (s64)(payload << 8) >> 8;
}

/* Cores pad each record to a fixed size, so there is much of it. */
static size_t skip_padding(const u8 *buf, size_t len, size_t pos)
{
	while (len - pos >= sizeof(u64) && !get_unaligned_le64(buf + pos))
		pos += sizeof(u64);
	while (pos < len && buf[pos] == HDR_PADDING)
		pos++;

	return pos;
}

static void decode_payload(u8 hdr, const u8 *payload, struct arm_spe_record *rec)
{
	switch (hdr) {
	case HDR_PC:
		rec->pc = virtual_address(get_unaligned_le64(payload));
		rec->el = PC_EL(get_unaligned_le64(payload));
		rec->has |= ARM_SPE_HAS_PC;
		break;
	case HDR_DATA_ADDR:
		rec->addr = virtual_address(get_unaligned_le64(payload));
		break;
	case HDR_TOTAL_LATENCY:
		rec->latency = get_unaligned_le16(payload);
		break;
	case HDR_OP(0) ... HDR_OP(3):
		rec->op_class = hdr - HDR_OP(0);
		rec->op = *payload;
		rec->has |= ARM_SPE_HAS_OP;
		break;
	case HDR_EVENTS(0):
		rec->events = *payload;
		break;
	case HDR_EVENTS(1):
		rec->events = get_unaligned_le16(payload);
		break;
	case HDR_EVENTS(2):
		rec->events = get_unaligned_le32(payload);
		break;
	case HDR_EVENTS(3):
		rec->events = get_unaligned_le64(payload);
		break;
	}
}

/**
 * arm_spe_record_decode - decode the next record
 * @buf: the profiling buffer; Alignment packets count from here
 * @len: its length
 * @pos: where to start, at most @len; moved past what was consumed
 * @rec: the result
 *
 * Packets that a sample has no use for, or that are unknown, are skipped. Any
 * bytes are valid input: no byte is read outside [*@pos, @len).
 *
 * Return: 0 for a whole record. Otherwise *@pos is @len, and the result is
 * -ENODATA if only padding was left or -EBADMSG if a record was cut short.
 */
int arm_spe_record_decode(const u8 *buf, size_t len, size_t *pos,
			  struct arm_spe_record *rec)
{
	bool started = false;
	size_t at = *pos;

	*rec = (struct arm_spe_record){};

	while (at < len) {
		u8 hdr = buf[at++];
		bool wanted = true;
		size_t size;

		if (hdr < HDR_FIRST_PAYLOAD) {
			u8 first = hdr;

			if (hdr == HDR_PADDING) {
				at = skip_padding(buf, len, at);
				continue;
			}

			if (hdr == HDR_END) {
				*pos = at;
				return 0;
			}

			if (hdr < HDR_FIRST_EXTENDED || at == len) {
				started = true;
				continue;
			}

			hdr = buf[at++];
			if (HDR_IS_ALIGNMENT(first, hdr)) {
				at += -at & (HDR_ALIGNMENT(first) - 1);
				continue;
			}

			if (hdr < HDR_FIRST_PAYLOAD) {
				started = true;
				continue;
			}

			wanted = first == HDR_EXTENDED_INDEX0 &&
				 (HDR_IS_ADDRESS(hdr) || HDR_IS_COUNTER(hdr));
		}

		started = true;
		size = HDR_PAYLOAD_SIZE(hdr);
		if (size > len - at)
			break;

		if (wanted && hdr == HDR_TIMESTAMP) {
			rec->timestamp = get_unaligned_le64(buf + at);
			rec->has |= ARM_SPE_HAS_TIMESTAMP;
			*pos = at + size;
			return 0;
		}

		if (wanted)
			decode_payload(hdr, buf + at, rec);
		at += size;
	}

	*pos = len;
	return started ? -EBADMSG : -ENODATA;
}

static u64 simd_word(u64 isa, u64 pred, u64 width)
{
	if (width > PERF_SIMD_WIDTH_MASK >> PERF_SIMD_WIDTH_SHIFT)
		width = 0;

	return isa << PERF_SIMD_ISA_SHIFT | pred << PERF_SIMD_PRED_SHIFT |
	       PERF_SIMD_SOURCE_HW << PERF_SIMD_SOURCE_SHIFT |
	       width << PERF_SIMD_WIDTH_SHIFT;
}

#define SIMD_ISA(word)	(((word) & PERF_SIMD_ISA_MASK) >> PERF_SIMD_ISA_SHIFT)
#define SIMD_PRED(word)	(((word) & PERF_SIMD_PRED_MASK) >> PERF_SIMD_PRED_SHIFT)
#define SIMD_SCALAR	simd_word(PERF_SIMD_ISA_NONE, PERF_SIMD_PRED_NA, 0)

static bool is_scalable(u64 word)
{
	return SIMD_ISA(word) == PERF_SIMD_ISA_SVE || SIMD_ISA(word) == PERF_SIMD_ISA_SME;
}

static unsigned int recorded_pred(const struct arm_spe_record *rec, bool pred_bit)
{
	/* An empty predicate sets both events. */
	if (rec->events & EV_PRED_EMPTY)
		return PERF_SIMD_PRED_EMPTY;
	if (rec->events & EV_PRED_NOT_FULL)
		return PERF_SIMD_PRED_PARTIAL;

	return pred_bit ? PERF_SIMD_PRED_FULL : PERF_SIMD_PRED_NA;
}

/*
 * Compares, reductions and SME operations have a governing predicate but no
 * PRED bit. With neither event, only the instruction tells full from none.
 */
static unsigned int full_or_none(u64 insn)
{
	if (!is_scalable(insn))
		return PERF_SIMD_PRED_NA;

	return SIMD_PRED(insn) == PERF_SIMD_PRED_NONE ? PERF_SIMD_PRED_NONE : PERF_SIMD_PRED_FULL;
}

static unsigned int sve_width(u8 op)
{
	return SVE_EVL(op) == SVE_EVL_UNBOUNDED ? 0 : 32U << SVE_EVL(op);
}

/* The vector length or tile size, from the ETS field in bits 6:4 and 2. */
static unsigned int sme_width(u8 op)
{
	return 128U << (2 * SVE_EVL(op) + !!(op & BIT(2)));
}

static u64 other_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			    arm_spe_insn_fn *read_insn, void *arg)
{
	bool sve = OTHER_IS_SVE(rec->op);

	if (sve || OTHER_IS_SME(rec->op)) {
		unsigned int pred = recorded_pred(rec, sve && (rec->op & SVE_PRED));

		if (pred == PERF_SIMD_PRED_NA)
			pred = full_or_none(read_insn(rec, arg));

		return sve ? simd_word(PERF_SIMD_ISA_SVE, pred, sve_width(rec->op)) :
			     simd_word(PERF_SIMD_ISA_SME, pred, sme_width(rec->op));
	}

	if (!OTHER_IS_BASIC(rec->op) || !(cpu_caps & ARM_SPE_CPU_FPF))
		return read_insn(rec, arg);

	if (rec->op & OTHER_ASE)
		return simd_word(PERF_SIMD_ISA_ASIMD, PERF_SIMD_PRED_NONE, 128);

	if ((cpu_caps & ARM_SPE_CPU_SME) && !(cpu_caps & ARM_SPE_CPU_SPE_SME))
		return read_insn(rec, arg);

	return SIMD_SCALAR;
}

static u64 ldst_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			   arm_spe_insn_fn *read_insn, void *arg)
{
	unsigned int isa = PERF_SIMD_ISA_SVE;
	u64 insn;

	if (LDST_IS_SCALABLE(rec->op)) {
		unsigned int pred = recorded_pred(rec, rec->op & SVE_PRED);

		/* SVE and SME share this subclass. */
		if (cpu_caps & ARM_SPE_CPU_SME) {
			insn = read_insn(rec, arg);
			if (!is_scalable(insn))
				return 0;
			isa = SIMD_ISA(insn);
		}

		/* Every load and store with a governing predicate has the PRED bit. */
		if (pred == PERF_SIMD_PRED_NA)
			pred = PERF_SIMD_PRED_NONE;

		return simd_word(isa, pred, sve_width(rec->op));
	}

	if (LDST_IS_EXTENDED(rec->op) || LDST_IS_GCS(rec->op))
		return SIMD_SCALAR;

	switch (rec->op & ~LDST_STORE) {
	case LDST_GP:
	case LDST_MTE_TAG:
	case LDST_MEMCPY:
	case LDST_MEMSET:
	case LDST_SYSREG:
		return SIMD_SCALAR;
	case LDST_SIMD_FP:
		/* Both "ldr q0" and "ldr d0". Anything scalable is not what ran. */
		insn = read_insn(rec, arg);
		return is_scalable(insn) ? 0 : insn;
	default:
		return read_insn(rec, arg);
	}
}

/**
 * arm_spe_record_simd_flags - the PERF_SAMPLE_SIMD_FLAGS word of a record
 * @rec: the record
 * @cpu_caps: ARM_SPE_CPU_* of the CPU that wrote it
 * @read_insn: called, at most once, if the record alone cannot tell
 * @arg: passed to @read_insn
 *
 * Return: The word; 0 if neither the record nor the instruction tells the ISA.
 */
u64 arm_spe_record_simd_flags(const struct arm_spe_record *rec, unsigned int cpu_caps,
			      arm_spe_insn_fn *read_insn, void *arg)
{
	if (!(rec->has & ARM_SPE_HAS_OP))
		return read_insn(rec, arg);

	switch (rec->op_class) {
	case CLASS_OTHER:
		return other_simd_flags(rec, cpu_caps, read_insn, arg);
	case CLASS_LDST:
		return ldst_simd_flags(rec, cpu_caps, read_insn, arg);
	case CLASS_BRANCH:
		return SIMD_SCALAR;
	default:
		return read_insn(rec, arg);
	}
}

#define LEVEL(lvl, num, result) \
	(PERF_MEM_S(LVL, lvl) | PERF_MEM_S(LVLNUM, num) | PERF_MEM_S(LVL, result))

/*
 * The nearest level that hit, or else the farthest that is known to have
 * missed. perf's own SPE decoder also calls the last-level cache L3.
 */
static u64 memory_level(u64 events)
{
	if ((events & (EV_L1D_ACCESS | EV_L1D_REFILL)) == EV_L1D_ACCESS)
		return LEVEL(L1, L1, HIT);
	if (events & EV_RECENTLY_FETCHED)
		return LEVEL(LFB, LFB, HIT);
	if ((events & (EV_L2D_ACCESS | EV_L2D_MISS)) == EV_L2D_ACCESS)
		return LEVEL(L2, L2, HIT);
	if (events & EV_LLC_MISS)
		return LEVEL(L3, L3, MISS);
	if (events & EV_LLC_ACCESS)
		return LEVEL(L3, L3, HIT);
	if (events & EV_L2D_MISS)
		return LEVEL(L2, L2, MISS);
	if (events & EV_L1D_REFILL)
		return LEVEL(L1, L1, MISS);

	return LEVEL(NA, NA, NA);
}

/**
 * arm_spe_record_data_src - the PERF_SAMPLE_DATA_SRC word of a record
 * @rec: the record
 *
 * Only architected events are used: the encoding of the Data Source packet is
 * IMPLEMENTATION DEFINED.
 *
 * Return: The word; every field is "not available" unless memory was accessed.
 */
u64 arm_spe_record_data_src(const struct arm_spe_record *rec)
{
	u64 events = rec->events;
	u64 src;

	if (rec->op_class != CLASS_LDST)
		return PERF_MEM_S(OP, NA) | LEVEL(NA, NA, NA) | PERF_MEM_S(SNOOP, NA) |
		       PERF_MEM_S(LOCK, NA) | PERF_MEM_S(TLB, NA);

	src = rec->op & LDST_STORE ? PERF_MEM_S(OP, STORE) : PERF_MEM_S(OP, LOAD);
	src |= memory_level(events);

	if (events & EV_REMOTE)
		src |= PERF_MEM_S(REMOTE, REMOTE);

	if (!(events & EV_SNOOPED))
		src |= PERF_MEM_S(SNOOP, NA);
	else
		src |= events & EV_MODIFIED ? PERF_MEM_S(SNOOP, HITM) : PERF_MEM_S(SNOOP, HIT);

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

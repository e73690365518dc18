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

#include "arm_spe_record.h"

#define HDR_PADDING		0x00
#define HDR_END			0x01
#define HDR_FIRST_EXTENDED	0x20
#define HDR_FIRST_PAYLOAD	0x40
#define HDR_EVENTS(ss)		(0x42 | (ss) << 4)
#define HDR_DATA_SOURCE(ss)	(0x43 | (ss) << 4)
#define HDR_OP(class)		(0x48 | (class))
#define HDR_TIMESTAMP		0x71
#define HDR_TOTAL_LATENCY	0x98
#define HDR_PC			0xb0
#define HDR_TARGET		0xb1
#define HDR_DATA_ADDR		0xb2
#define HDR_PHYS_ADDR		0xb3
#define HDR_PAYLOAD_SIZE(hdr)	(1U << ((hdr) >> 4 & 3))

/* The extended form of Address and Counter packets with an index below 8. */
#define HDR_EXTENDED_INDEX0	0x20
#define HDR_IS_ADDRESS(hdr)	(((hdr) & 0xf8) == 0xb0)
#define HDR_IS_COUNTER(hdr)	(((hdr) & 0xf8) == 0x98)
/* First version of the architecture only: 0010 nnnn 0000 0000. */
#define HDR_IS_ALIGNMENT(h0, h1) (((h0) & 0xf0) == 0x20 && !(h1))
#define HDR_ALIGNMENT(h0)	(2UL << ((h0) & 0xf))

#define PC_EL(payload)		((payload) >> 61 & 3)
#define ADDRESS_BITS		GENMASK_ULL(55, 0)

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
	case HDR_TARGET:
		rec->target = virtual_address(get_unaligned_le64(payload));
		rec->has |= ARM_SPE_HAS_TARGET;
		break;
	case HDR_PHYS_ADDR:
		rec->phys_addr = get_unaligned_le64(payload) & ADDRESS_BITS;
		break;
	case HDR_DATA_SOURCE(0):
		rec->source = *payload;
		rec->has |= ARM_SPE_HAS_SOURCE;
		break;
	case HDR_DATA_SOURCE(1):
		rec->source = get_unaligned_le16(payload);
		rec->has |= ARM_SPE_HAS_SOURCE;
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

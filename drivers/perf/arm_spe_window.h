/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: from a number of records to a size of buffer
 *
 * The hardware interrupts once a record of the largest size would no longer fit.
 * On Neoverse cores all records have that size. HiSilicon's have a third of it.
 */
#ifndef _ARM_SPE_WINDOW_H
#define _ARM_SPE_WINDOW_H

#include <linux/align.h>
#include <linux/minmax.h>
#include <linux/sizes.h>
#include <linux/types.h>

/* These bound the work of one interrupt. */
#define ARM_SPE_WINDOW_RECORDS	64U
#define ARM_SPE_WINDOW_MAX	SZ_4K

/* The packets of every record: address, operation type, events and total latency. */
#define ARM_SPE_RECORD_BODY	(9 + 2 + 2 + 3)
/* It ends with one of these. */
#define ARM_SPE_RECORD_END	1
#define ARM_SPE_RECORD_TIME	9

/**
 * arm_spe_window_size - the bytes that are full after at most so many records
 * @records: how many; 0 counts as 1
 * @max_size: the size of the largest record
 * @align: each record is padded to a multiple of this
 * @timestamps: records have a Timestamp packet
 *
 * Return: A multiple of @align, with room for one record at least.
 */
static inline size_t arm_spe_window_size(unsigned int records, unsigned int max_size,
					 unsigned int align, bool timestamps)
{
	unsigned int end = timestamps ? ARM_SPE_RECORD_TIME : ARM_SPE_RECORD_END;
	size_t least = ALIGN(ARM_SPE_RECORD_BODY + end, align);

	records = clamp(records, 1U, ARM_SPE_WINDOW_RECORDS);

	return min_t(size_t, (records - 1) * least + ALIGN(max_size, align), ARM_SPE_WINDOW_MAX);
}

#endif /* _ARM_SPE_WINDOW_H */

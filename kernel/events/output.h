/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _KERNEL_EVENTS_OUTPUT_H
#define _KERNEL_EVENTS_OUTPUT_H

#include <linux/perf_event.h>
#include <linux/string.h>

static __always_inline void
__perf_output_field(struct perf_output_handle *handle, const void *field, unsigned int len)
{
	/* A field that ends at the end of the page has to turn the page too. */
	if (unlikely(len >= handle->size)) {
		perf_output_copy(handle, field, len);
		return;
	}

	memcpy(handle->addr, field, len);
	handle->addr += len;
	handle->size -= len;
}

/*
 * As perf_output_put(), but inline, where the constant size makes the copy a
 * store or two. It costs text, so it is for the fields that most samples have.
 */
#define perf_output_field(handle, x)	__perf_output_field((handle), &(x), sizeof(x))

#endif /* _KERNEL_EVENTS_OUTPUT_H */

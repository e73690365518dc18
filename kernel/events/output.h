/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Writing a run of small fields, for one test of the page's end in all.
 *
 * The fields go straight into the ring buffer if the longest possible run fits
 * its current page. Otherwise they are gathered in an array of the caller's, the
 * spill, and copied from there.
 */
#ifndef _KERNEL_EVENTS_OUTPUT_H
#define _KERNEL_EVENTS_OUTPUT_H

#include <linux/perf_event.h>
#include <linux/string.h>

/* Return where to write a run of up to @size bytes, which is the size of @spill. */
static __always_inline void *
perf_output_run_begin(struct perf_output_handle *handle, void *spill, size_t size)
{
	/* A run that ends at the end of the page has to turn the page too. */
	return likely(size < handle->size) ? handle->addr : spill;
}

#define perf_output_run_put(pos, x)		\
do {						\
	typeof(x) *__x = &(x);			\
	void **__pos = &(pos);			\
						\
	memcpy(*__pos, __x, sizeof(*__x));	\
	*__pos += sizeof(*__x);			\
} while (0)

/* End the run that perf_output_run_begin() put at @start, and that got as far as @pos. */
static __always_inline void
perf_output_run_end(struct perf_output_handle *handle, void *start, void *pos)
{
	if (unlikely(start != handle->addr)) {
		perf_output_copy(handle, start, pos - start);
		return;
	}

	handle->addr = pos;
	handle->size -= pos - start;
}

#endif /* _KERNEL_EVENTS_OUTPUT_H */

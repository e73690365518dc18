/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Storing many frames of a call chain, for one test of its limits in all
 */
#ifndef _LINUX_PERF_CALLCHAIN_H
#define _LINUX_PERF_CALLCHAIN_H

#include <linux/perf_event.h>

/* Where the next frame goes. */
static inline u64 *perf_callchain_next(struct perf_callchain_entry_ctx *ctx)
{
	return &ctx->entry->ip[ctx->entry->nr];
}

/* How many frames perf_callchain_store() would still take. */
static inline u32 perf_callchain_room(struct perf_callchain_entry_ctx *ctx)
{
	return ctx->contexts_maxed ? 0 : ctx->max_stack - ctx->nr;
}

/* Frames have been written from perf_callchain_next() up to @end. */
static inline void perf_callchain_stored(struct perf_callchain_entry_ctx *ctx, const u64 *end)
{
	u32 frames = end - perf_callchain_next(ctx);

	ctx->entry->nr += frames;
	ctx->nr += frames;
}

#endif /* _LINUX_PERF_CALLCHAIN_H */

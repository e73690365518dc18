// SPDX-License-Identifier: GPL-2.0
/* The part of an OpenTelemetry library that has the thread-local variable. */
#ifndef PADDING
#define PADDING 24
#endif

__thread char padding[PADDING] = { 1 };
__thread void *otel_thread_ctx_v1;

void attach(void *context)
{
	__atomic_store_n(&otel_thread_ctx_v1, context, __ATOMIC_RELEASE);
}

/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_OPEN_CALL_H
#define __PERF_OPEN_CALL_H

#include <sys/types.h>
#include <linux/capability.h>
#include <linux/types.h>

struct open_call;

/* The C library has it, but only libcap declares it. */
int capset(cap_user_header_t header, cap_user_data_t data);

struct open_call *open_call__new(pid_t tid, const __u64 *args);
void open_call__explain(struct open_call *call, int err);

#endif /* __PERF_OPEN_CALL_H */

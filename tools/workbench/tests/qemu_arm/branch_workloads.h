/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BRANCH_WORKLOADS_H
#define BRANCH_WORKLOADS_H

void each_type(void);
void jumps(void);
void blocks(void);
void loads(void);
void undefined(void);
void read_brbidr(void);
void read_brbcr_el1(void);

extern const char at_conditional[], at_direct[], at_call[], at_indirect_call[], at_indirect[];
extern const char at_return[], after_each_type[];

#endif

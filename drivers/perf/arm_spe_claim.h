/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm SPE: keeping arm_spe_N and spe_sample_N off each other's CPU
 */
#ifndef _ARM_SPE_CLAIM_H
#define _ARM_SPE_CLAIM_H

struct perf_event;

#ifdef CONFIG_ARM_SPE_SAMPLE
int arm_spe_reserve(struct perf_event *event);
int arm_spe_claim_cpu(struct perf_event *event);
void arm_spe_release_cpu(void);
#else
static inline int arm_spe_reserve(struct perf_event *event) { return 0; }
static inline int arm_spe_claim_cpu(struct perf_event *event) { return 0; }
static inline void arm_spe_release_cpu(void) { }
#endif

#endif /* _ARM_SPE_CLAIM_H */

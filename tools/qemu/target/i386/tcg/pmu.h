/*
 * x86 performance monitoring under TCG: what the rest of the target calls
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef I386_TCG_PMU_H
#define I386_TCG_PMU_H

#include "cpu.h"

#define X86_CORE_FREQ_MIN     (1000 * 1000ULL)
#define X86_CORE_FREQ_MAX     (10 * 1000 * 1000 * 1000ULL)
#define X86_CORE_FREQ_DEFAULT (1500 * 1000 * 1000ULL)

#if defined(CONFIG_TCG) && !defined(CONFIG_USER_ONLY)
#define x86_pmu_supported()  tcg_enabled()
#define x86_pmu_enabled(env) unlikely((env)->pmu != NULL)
#else
#define x86_pmu_supported()  false
#define x86_pmu_enabled(env) false
#endif

/* These need x86_pmu_supported(). */

/* The bits of word @w that the PMU adds to what TCG implements. */
uint64_t x86_pmu_features(X86CPU *cpu, FeatureWord w);
/* Turn those bits on, except where the user has chosen. */
void x86_pmu_expand_features(X86CPU *cpu);
bool x86_pmu_realize(X86CPU *cpu, Error **errp);

/* These need x86_pmu_enabled(). */

/* Have CPUID describe the caches whose events the PMU counts. */
void x86_pmu_describe_caches(CPUX86State *env);
void x86_pmu_unrealize(CPUX86State *env);
/* For RESET only: INIT leaves the PMU as it is. */
void x86_pmu_reset(CPUX86State *env);
/* Takes effect before it returns.  Call with the BQL held. */
void x86_pmu_set_core_freq(CPUX86State *env, uint64_t hz);
void x86_pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                   uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx);

void x86_pmu_exec_enter(CPUX86State *env);
void x86_pmu_exec_exit(CPUX86State *env);
/* The CPU has entered SMM or left an SVM guest. */
void x86_pmu_mode_changed(CPUX86State *env);
/* An interrupt or exception is about to be delivered. */
void x86_pmu_before_interrupt(CPUX86State *env);
/* An interrupt or exception that came at @from has been delivered. */
void x86_pmu_interrupt(CPUX86State *env, target_ulong from, int intno,
                       bool is_int, bool is_hw);

/* They may raise #GP.  False means that the MSR is not the PMU's. */
bool x86_pmu_rdmsr(CPUX86State *env, uint32_t index, uint64_t *val,
                   uintptr_t ra);
bool x86_pmu_wrmsr(CPUX86State *env, uint32_t index, uint64_t val,
                   uintptr_t ra);
uint64_t x86_pmu_rdpmc(CPUX86State *env, uint32_t index, uintptr_t ra);

extern const VMStateDescription vmstate_x86_tcg_pmu;

#endif /* I386_TCG_PMU_H */

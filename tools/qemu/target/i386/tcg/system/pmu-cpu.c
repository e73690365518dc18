/*
 * x86 performance monitoring under TCG: features, reset and migration
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/error-report.h"
#include "cpu.h"
#include "migration/vmstate.h"
#include "system/cpu-timers.h"
#include "pmu-internal.h"

#define CPUID_6_ECX_APERFMPERF BIT(0)

static GSList *pmu_models;

void x86_pmu_register_model(const X86PMUModel *model)
{
    pmu_models = g_slist_prepend(pmu_models, (void *)model);
}

static unsigned cpu_family(CPUX86State *env)
{
    unsigned family = extract32(env->cpuid_version, 8, 4);

    return family + (family == 0xf ? extract32(env->cpuid_version, 20, 8) : 0);
}

static unsigned cpu_model(CPUX86State *env)
{
    return extract32(env->cpuid_version, 16, 4) << 4 |
           extract32(env->cpuid_version, 4, 4);
}

static const X86PMUModel *pmu_find_model(X86CPU *cpu)
{
    CPUX86State *env = &cpu->env;

    for (GSList *l = pmu_models; l && cpu->enable_pmu; l = l->next) {
        const X86PMUModel *model = l->data;

        if (model->matches(cpu_family(env), cpu_model(env), env)) {
            return model;
        }
    }
    return NULL;
}

uint64_t x86_pmu_features(X86CPU *cpu, FeatureWord w)
{
    const X86PMUModel *model = pmu_find_model(cpu);

    return model ? model->features[w] | model->optional_features[w] : 0;
}

void x86_pmu_expand_features(X86CPU *cpu)
{
    const X86PMUModel *model = pmu_find_model(cpu);
    CPUX86State *env = &cpu->env;

    if (!model) {
        return;
    }
    for (FeatureWord w = 0; w < FEATURE_WORDS; w++) {
        env->features[w] |= model->features[w] & ~env->user_features[w];
    }

    /* Without icount the TSC is the host's, whose rate only the user knows. */
    if (IS_INTEL_CPU(env) && icount_enabled()) {
        env->cpuid_min_level = MAX(env->cpuid_min_level, 0x16);
    } else if (IS_INTEL_CPU(env) && env->user_tsc_khz) {
        env->cpuid_min_level = MAX(env->cpuid_min_level, 0x15);
    }
}

bool x86_pmu_realize(X86CPU *cpu, Error **errp)
{
    const X86PMUModel *model = pmu_find_model(cpu);
    CPUX86State *env = &cpu->env;

    if (!model) {
        /* "max" turns the property on by itself. */
        if (cpu->enable_pmu && !cpu->max_features) {
            warn_report_once("TCG has no PMU for this CPU model, "
                             "ignoring pmu=on");
        }
        return true;
    }

    env->pmu = g_new(X86PMU, 1);
    *env->pmu = (X86PMU) {
        .env = env,
        .model = model,
        .model_id = model->id,
        .cpu_family = cpu_family(env),
        .cpu_model = cpu_model(env),
        .slots_per_cycle = 6,
    };
    if (model->realize && !model->realize(env->pmu, errp)) {
        x86_pmu_unrealize(env);
        return false;
    }
    x86_pmu_reset(env);
    return true;
}

static CPUCacheInfo *as_modelled(CPUCacheInfo *own, const CPUCacheInfo *named,
                                 uint32_t size)
{
    *own = *named;
    own->size = size;
    own->line_size = BIT(CACHE_LINE_BITS);
    own->associativity = CACHE_WAYS;
    own->partitions = 1;
    own->sets = size / CACHE_WAYS >> CACHE_LINE_BITS;
    return own;
}

void x86_pmu_describe_caches(CPUX86State *env)
{
    CPUCaches *c = IS_AMD_CPU(env) ? &env->cache_info_amd :
                   &env->cache_info_cpuid4;
    CPUCacheInfo *own = env->pmu->cache_info;

    c->l1d_cache = as_modelled(own++, c->l1d_cache, CACHE_L1_SIZE);
    c->l1i_cache = as_modelled(own++, c->l1i_cache, CACHE_L1_SIZE);
    c->l2_cache = as_modelled(own++, c->l2_cache, CACHE_L2_SIZE);
    c->l3_cache = as_modelled(own++, c->l3_cache, CACHE_LLC_SIZE);
    env->cache_info_cpuid2 = *c;
    env->cache_info_amd.l2_cache = as_modelled(
        own, env->cache_info_amd.l2_cache, CACHE_L2_SIZE);
}

void x86_pmu_unrealize(CPUX86State *env)
{
    g_free(env->pmu->caches);
    g_clear_pointer(&env->pmu, g_free);
}

/* Ticks have no meaning across a reset or a migration. */
static void pmu_restart(X86PMU *pmu)
{
    pmu->lbr.last_tick = LBR_TICK_SETTLED;
    pmu->ticks = pmu->env->pmu_ticks;
    pmu->rep_ticks = pmu->env->pmu_rep_ticks;
    x86_pmu_update(pmu);
}

void x86_pmu_reset(CPUX86State *env)
{
    X86PMU *pmu = env->pmu;
    size_t start = offsetof(X86PMU, start_reset_fields);

    memset((char *)pmu + start, 0, sizeof(*pmu) - start);
    g_clear_pointer(&pmu->caches, g_free);
    pmu->lbr.depth = X86_LBR_DEPTH;
    if (pmu->model->reset) {
        pmu->model->reset(pmu);
    }
    pmu_restart(pmu);
}

static void pmu_do_set_core_freq(CPUState *cs, run_on_cpu_data data)
{
    X86CPU *cpu = X86_CPU(cs);

    x86_pmu_sync(cpu->env.pmu, false);
    cpu->core_freq = *(uint64_t *)data.host_ptr;
}

void x86_pmu_set_core_freq(CPUX86State *env, uint64_t hz)
{
    run_on_cpu(env_cpu(env), pmu_do_set_core_freq, RUN_ON_CPU_HOST_PTR(&hz));
}

void x86_pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                   uint32_t *eax, uint32_t *ebx, uint32_t *ecx, uint32_t *edx)
{
    if (leaf == 6) {
        *ecx |= CPUID_6_ECX_APERFMPERF;
    } else if (env->pmu->model->cpuid) {
        env->pmu->model->cpuid(env->pmu, leaf, subleaf,
                               (X86CPUIDRegs) { eax, ebx, ecx, edx });
    }
}

static const VMStateDescription vmstate_pmu_counter = {
    .name = "x86-pmu-counter",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(value, X86PMUCounter),
        VMSTATE_UINT64(select, X86PMUCounter),
        VMSTATE_BOOL(asserted, X86PMUCounter),
        VMSTATE_BOOL(armed, X86PMUCounter),
        VMSTATE_END_OF_LIST()
    }
};

/*
 * A vCPU syncs and samples as it stops, and the clocks migrate along with it.
 * The caches start cold.
 */
static const VMStateDescription vmstate_pmu = {
    .name = "x86-pmu",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT32_EQUAL(model_id, X86PMU, "The PMU models differ"),
        VMSTATE_STRUCT_ARRAY(counter, X86PMU, X86_PMU_COUNTERS, 1,
                             vmstate_pmu_counter, X86PMUCounter),
        VMSTATE_UINT64(aperf, X86PMU),
        VMSTATE_UINT64(mperf, X86PMU),
        VMSTATE_UINT64(global_ctrl, X86PMU),
        VMSTATE_UINT64(global_status, X86PMU),
        VMSTATE_UINT64(debugctl, X86PMU),
        VMSTATE_STRUCT(lbr, X86PMU, 1, vmstate_x86_lbr, X86LBR),
        VMSTATE_UINT64_ARRAY(reg, X86PMU, X86_PMU_REGS),
        VMSTATE_BOOL(running, X86PMU),
        VMSTATE_INT64(ns, X86PMU),
        VMSTATE_UINT64(tsc, X86PMU),
        VMSTATE_UINT32(cycle_fraction, X86PMU),
        VMSTATE_UINT32(pmi_hold, X86PMU),
        VMSTATE_BRANCH_PREDICTOR(predictor, X86PMU),
        VMSTATE_END_OF_LIST()
    }
};

static bool pmu_needed(void *opaque)
{
    X86CPU *cpu = opaque;

    return x86_pmu_enabled(&cpu->env);
}

static int pmu_pre_load(void *opaque)
{
    if (!pmu_needed(opaque)) {
        error_report("The source has an emulated PMU, and this CPU has none");
        return -EINVAL;
    }
    return 0;
}

static int pmu_post_load(void *opaque, int version_id)
{
    X86CPU *cpu = opaque;
    X86PMU *pmu = cpu->env.pmu;

    if (cpu->core_freq < X86_CORE_FREQ_MIN ||
        cpu->core_freq > X86_CORE_FREQ_MAX ||
        pmu->cycle_fraction >= NANOSECONDS_PER_SECOND ||
        pmu->lbr.depth > X86_LBR_DEPTH) {
        cpu->core_freq = X86_CORE_FREQ_DEFAULT;
        return -EINVAL;
    }
    for (unsigned i = 0; i < X86_PMU_COUNTERS; i++) {
        pmu->counter[i].value &= X86_PMU_COUNT_MASK;
    }
    pmu_restart(pmu);
    return 0;
}

const VMStateDescription vmstate_x86_tcg_pmu = {
    .name = "cpu/tcg_pmu",
    .version_id = 2,
    .minimum_version_id = 2,
    .needed = pmu_needed,
    .pre_load = pmu_pre_load,
    .post_load = pmu_post_load,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(core_freq, X86CPU),
        VMSTATE_STRUCT_POINTER(env.pmu, X86CPU, vmstate_pmu, X86PMU),
        VMSTATE_END_OF_LIST()
    }
};

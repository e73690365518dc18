/*
 * Intel's PMUs: PEBS records of format 3, and adaptive ones
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "tcg/seg_helper.h"
#include "pmu-intel.h"

#define MSR_IA32_PEBS_ENABLE    0x3f1
#define MSR_PEBS_DATA_CFG       0x3f2
#define MSR_PEBS_LD_LAT         0x3f6
#define MSR_PEBS_FRONTEND       0x3f7
#define MSR_IA32_DS_AREA        0x600

/* Offsets in the debug store.  The reset values go by X86PMU::counter. */
#define DS_PEBS_INDEX           0x28
#define DS_PEBS_MAXIMUM         0x30
#define DS_PEBS_THRESHOLD       0x38
#define DS_PEBS_RESET           0x40

#define DATA_CFG_MEMORY         BIT_ULL(0)
#define DATA_CFG_GPRS           BIT_ULL(1)
#define DATA_CFG_XMMS           BIT_ULL(2)
#define DATA_CFG_LBRS           BIT_ULL(3)
#define DATA_CFG_LBRS_SHIFT     24
#define DATA_CFG_VALID          (MAKE_64BIT_MASK(0, 4) | \
                                 MAKE_64BIT_MASK(DATA_CFG_LBRS_SHIFT, 8))
#define RECORD_SIZE_SHIFT       48

#define SOURCE_STORE_L1_HIT     BIT(0)

#define NUM_REGS                16
/* Basic, memory, flags and IP, registers, XMM registers and branches. */
#define MAX_WORDS       (4 + 4 + 2 + NUM_REGS * 3 + X86_LBR_DEPTH * 3)

typedef struct PEBSRecord {
    unsigned words;
    uint64_t word[MAX_WORDS];
} PEBSRecord;

static void put(PEBSRecord *record, uint64_t val)
{
    record->word[record->words++] = cpu_to_le64(val);
}

/* The PMU has the kernel's rights at any CPL, and never faults. */
static void *ds_word(CPUX86State *env, uint64_t addr, MMUAccessType type)
{
    void *host = NULL;

    if (QEMU_IS_ALIGNED(addr, 8)) {
        probe_access_flags(env, addr, 8, type, cpu_mmu_index_kernel(env), true,
                           &host, 0);
    }
    return host;
}

static uint64_t ds_read(CPUX86State *env, uint64_t addr)
{
    void *host = ds_word(env, addr, MMU_DATA_LOAD);

    return host ? ldq_le_p(host) : 0;
}

static bool ds_write(CPUX86State *env, uint64_t addr, const uint64_t *words,
                     unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        void *host = ds_word(env, addr + 8 * i, MMU_DATA_STORE);

        if (!host) {
            return false;
        }
        stq_he_p(host, words[i]);
    }
    return true;
}

static void put_register(PEBSRecord *record, CPUX86State *env, unsigned reg)
{
    put(record, reg < CPU_NB_REGS ? env->regs[reg] : 0);
}

/* Address, source and latency.  Only a memory event has them. */
static void put_memory(PEBSRecord *record, X86PMU *pmu, X86PMUCounter *c)
{
    const IntelCore *core = pmu->intel;
    const CacheAccess *access = &c->op.access;
    const uint8_t sources[CACHE_LEVELS] = { 1, 3, 4, core->source_peer, 0xa };
    uint64_t addr = 0, source = 0, latency = 0;
    uint16_t code = c->select;

    if (c->event.source == X86_PMU_ACCESSES && access->type != MMU_INST_FETCH) {
        addr = access->addr;
        if (code == core->load_latency || code == core->store_latency) {
            source = sources[access->level] |
                     (access->tlb == CACHE_TLB_WALK ? core->source_stlb_miss
                                                    : 0);
            latency = cache_latency(access->level) +
                      cache_tlb_latency(access->tlb);
        } else if (access->type == MMU_DATA_STORE) {
            source = access->level == CACHE_L1 ? SOURCE_STORE_L1_HIT : 0;
        }
    }
    if (latency && intel_is_v5(pmu)) {
        /* The instruction's in the low half, and the cache's in the high. */
        latency |= (uint64_t)cache_latency(access->level) << 32;
    }
    put(record, addr);
    put(record, source);
    put(record, latency);
}

static void fill_format_3(PEBSRecord *record, X86PMU *pmu, unsigned n)
{
    static const uint8_t order[] = {
        R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP,
    };
    CPUX86State *env = pmu->env;

    put(record, cpu_compute_eflags(env));
    put(record, env->eip);
    for (unsigned i = 0; i < NUM_REGS; i++) {
        put_register(record, env, i < ARRAY_SIZE(order) ? order[i] : i);
    }
    put(record, intel_global_bits(BIT(n)));
    put_memory(record, pmu, &pmu->counter[n]);
    put(record, pmu->counter[n].op.ip);
    /* TSX */
    put(record, 0);
    put(record, pmu->tsc + env->tsc_offset);
}

static void fill_adaptive(PEBSRecord *record, X86PMU *pmu, unsigned n,
                          uint64_t cfg)
{
    unsigned branches = MIN((cfg >> DATA_CFG_LBRS_SHIFT) + 1, X86_LBR_DEPTH);
    CPUX86State *env = pmu->env;

    put(record, 0);
    put(record, pmu->counter[n].op.ip);
    put(record, intel_global_bits(BIT(n)));
    put(record, pmu->tsc + env->tsc_offset);
    if (cfg & DATA_CFG_MEMORY) {
        put_memory(record, pmu, &pmu->counter[n]);
        /* TSX */
        put(record, 0);
    }
    if (cfg & DATA_CFG_GPRS) {
        put(record, cpu_compute_eflags(env));
        put(record, env->eip);
        for (unsigned i = 0; i < NUM_REGS; i++) {
            put_register(record, env, i);
        }
    }
    for (unsigned i = 0; (cfg & DATA_CFG_XMMS) && i < NUM_REGS; i++) {
        put(record, i < CPU_NB_REGS ? env->xmm_regs[i].ZMM_Q(0) : 0);
        put(record, i < CPU_NB_REGS ? env->xmm_regs[i].ZMM_Q(1) : 0);
    }
    for (unsigned age = 0; (cfg & DATA_CFG_LBRS) && age < branches; age++) {
        unsigned slot = x86_lbr_slot(&pmu->lbr, age);

        put(record, pmu->lbr.from[slot]);
        put(record, pmu->lbr.to[slot]);
        put(record, pmu->lbr.info[slot]);
    }
    record->word[0] = cpu_to_le64(cfg | record->words * 8ULL
                                        << RECORD_SIZE_SHIFT);
}

bool intel_pebs_record(X86PMU *pmu, unsigned n, bool adaptive)
{
    CPUX86State *env = pmu->env;
    uint64_t ds = pmu->reg[INTEL_DS_AREA];
    uint64_t index = ds_read(env, ds + DS_PEBS_INDEX);
    PEBSRecord record;
    uint64_t next;

    record.words = 0;
    if (intel_is_v5(pmu)) {
        fill_adaptive(&record, pmu, n,
                      adaptive ? pmu->reg[INTEL_PEBS_DATA_CFG] : 0);
    } else {
        fill_format_3(&record, pmu, n);
    }

    next = index + record.words * 8;
    if (next <= ds_read(env, ds + DS_PEBS_MAXIMUM) &&
        ds_write(env, index, record.word, record.words)) {
        index = next;
        next = cpu_to_le64(next);
        ds_write(env, ds + DS_PEBS_INDEX, &next, 1);
    }
    x86_pmu_reload(pmu, n, ds_read(env, ds + DS_PEBS_RESET + 8 * n));
    return index && index >= ds_read(env, ds + DS_PEBS_THRESHOLD);
}

bool intel_pebs_find_msr(X86PMU *pmu, uint32_t index, X86PMUMsr *msr)
{
    uint64_t gp = MAKE_64BIT_MASK(0, pmu->intel->num_gp);

    if (!intel_has_pebs(pmu)) {
        return false;
    }

    switch (index) {
    case MSR_IA32_DS_AREA:
        msr->reg = &pmu->reg[INTEL_DS_AREA];
        msr->address = true;
        return true;
    case MSR_IA32_PEBS_ENABLE:
        /* The high half is for fixed counters, or else for load latency. */
        msr->reg = &pmu->reg[INTEL_PEBS_ENABLE];
        msr->reserved = intel_is_v5(pmu) ?
                        ~intel_global_bits(intel_counters(pmu)) :
                        ~(gp | gp << 32);
        return true;
    case MSR_PEBS_DATA_CFG:
        msr->reg = &pmu->reg[INTEL_PEBS_DATA_CFG];
        msr->reserved = ~DATA_CFG_VALID;
        msr->absent = !intel_is_v5(pmu);
        return true;
    case MSR_PEBS_LD_LAT:
        msr->reg = &pmu->reg[INTEL_PEBS_LD_LAT];
        msr->ignored = ~MAKE_64BIT_MASK(0, 16);
        return true;
    case MSR_PEBS_FRONTEND:
        msr->reg = &pmu->reg[INTEL_PEBS_FRONTEND];
        return true;
    default:
        return false;
    }
}

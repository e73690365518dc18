/*
 * Arm Statistical Profiling Extension: records and the profiling buffer
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/main-loop.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "internals.h"
#include "spe-internal.h"

/* Packet headers, without the size in bits 5:4 and the index below it */
#define PACKET_END          0x01
#define PACKET_TIMESTAMP    0x41
#define PACKET_EVENTS       0x42
#define PACKET_DATA_SOURCE  0x43
#define PACKET_CONTEXT      0x44
#define PACKET_OP_TYPE      0x48
#define PACKET_ADDRESS      0x80
#define PACKET_COUNTER      0x88

/* Indices of the Counter packet */
enum {
    COUNTER_TOTAL,
    COUNTER_ISSUE,
    COUNTER_TRANSLATION,
};

/* PMBSR_EL1.EC */
enum {
    PMBSR_EC_OTHER = 0x00,
    PMBSR_EC_GPC = 0x1e,
    PMBSR_EC_STAGE1 = 0x24,
    PMBSR_EC_STAGE2 = 0x25,
};

/* PMBSR_EL1.MSS */
#define PMBSR_BSC_FULL      0x01
#define PMBSR_FSC_EXTERNAL  0x10
#define PMBSR_FSC_MASK      0x3f

static uint8_t *put_packet(uint8_t *p, uint8_t header, MemOp size,
                           uint64_t payload)
{
    *p++ = header | size << 4;
    stn_le_p(p, memop_size(size), payload);
    return p + memop_size(size);
}

/* An absent packet takes no room, or with @keep leaves padding in its place. */
static uint8_t *put_if(uint8_t *p, bool present, bool keep, uint8_t header,
                       MemOp size, uint64_t payload)
{
    if (present) {
        return put_packet(p, header, size, payload);
    }
    return keep ? p + 1 + memop_size(size) : p;
}

static uint8_t *put_address(uint8_t *p, const SPESample *s, SPEAddress index,
                            bool keep)
{
    return put_if(p, s->has_address & BIT(index), keep, PACKET_ADDRESS | index,
                  MO_64, s->address[index]);
}

static uint8_t *put_translation(uint8_t *p, const SPESample *s, bool keep)
{
    return put_if(p, s->op.events & SPE_EV_TLB_ACCESS, keep,
                  PACKET_COUNTER | COUNTER_TRANSLATION, MO_16,
                  SPE_LATENCY_TRANSLATION + cache_tlb_latency(s->tlb));
}

static uint8_t *put_data_source(uint8_t *p, const SPESample *s, bool keep)
{
    static const uint8_t sources[CACHE_LEVELS] = { 0x0, 0x8, 0xb, 0x9, 0xe };

    return put_if(p, (s->op.type & R_PMSFCR_LD_MASK) &&
                  (s->op.events & SPE_EV_L1D_ACCESS), keep,
                  PACKET_DATA_SOURCE, MO_8, sources[s->level]);
}

/* On a Neoverse V1 each packet has its place, and the last ends the record. */
static uint8_t *put_v1_addresses(uint8_t *p, const SPESample *s)
{
    p = put_address(p, s, s->op.class == SPE_CLASS_BRANCH ? SPE_ADDR_TARGET :
                    SPE_ADDR_DATA_VA, true);
    p = put_translation(p, s, true);
    p = put_address(p, s, SPE_ADDR_DATA_PA, true);
    p = put_data_source(p, s, true);
    return s->has_timestamp ? p : p + sizeof(uint64_t);
}

/*
 * The longest record is that of a load with everything enabled: three
 * addresses, three counters, two contexts, a data source and a timestamp, in
 * 64 bytes. @record is zeroed, which is the Padding packet.
 */
static void format_record(CPUARMState *env, const SPESample *s, uint8_t *record)
{
    bool v1 = env_archcpu(env)->prop_spe_v1;
    uint8_t *p = put_address(record, s, SPE_ADDR_PC, v1);

    for (int i = 0; i < ARRAY_SIZE(s->context); i++) {
        p = put_if(p, s->has_context[i], v1, PACKET_CONTEXT | i, MO_32,
                   s->context[i]);
    }

    p = put_packet(p, PACKET_OP_TYPE | s->op.class, MO_8, s->op.subclass);
    p = put_packet(p, PACKET_EVENTS, MO_32, s->op.events);
    p = put_packet(p, PACKET_COUNTER | COUNTER_ISSUE, MO_16, SPE_LATENCY_ISSUE);
    p = put_packet(p, PACKET_COUNTER | COUNTER_TOTAL, MO_16, s->op.latency);

    if (v1) {
        p = put_v1_addresses(p, s);
    } else {
        p = put_translation(p, s, false);
        for (int i = SPE_ADDR_PC + 1; i < SPE_NUM_ADDRS; i++) {
            p = put_address(p, s, i, false);
        }
        if (spe_has_data_source(env_archcpu(env))) {
            p = put_data_source(p, s, false);
        }
    }

    if (s->has_timestamp) {
        put_packet(p, PACKET_TIMESTAMP, MO_64,
                   gt_get_countervalue(env) - s->timestamp_offset);
    } else {
        *p = PACKET_END;
    }
}

/* Stop profiling and assert the interrupt. @flags are EA and DL. */
static void management_event(CPUARMState *env, int ec, int mss, uint64_t flags)
{
    uint64_t pmbsr = env->spe.pmbsr | R_PMBSR_S_MASK | flags;

    pmbsr = FIELD_DP64(pmbsr, PMBSR, EC, ec);
    env->spe.pmbsr = FIELD_DP64(pmbsr, PMBSR, MSS, mss);
    arm_rebuild_hflags(env);

    BQL_LOCK_GUARD();
    spe_update_irq(env);
}

static void external_abort(CPUARMState *env)
{
    management_event(env, PMBSR_EC_STAGE1, PMBSR_FSC_EXTERNAL,
                     R_PMBSR_EA_MASK | R_PMBSR_DL_MASK);
}

/* The write pointer does not lead to writable RAM: report why. */
static void write_fault(CPUARMState *env, ARMMMUIdx mmu_idx, bool partial)
{
    uint64_t flags = partial ? R_PMBSR_DL_MASK : 0;
    GetPhysAddrResult res = {};
    ARMMMUFaultInfo fi = {};
    int ec;

    if (!get_phys_addr(env, env->spe.pmbptr, MMU_DATA_STORE, 0, mmu_idx,
                       &res, &fi)) {
        external_abort(env);
        return;
    }

    if (fi.gpcf != GPCF_None && fi.gpcf != GPCF_Fail) {
        management_event(env, PMBSR_EC_GPC, 0, flags);
        return;
    }
    ec = fi.stage2 ? PMBSR_EC_STAGE2 : PMBSR_EC_STAGE1;
    management_event(env, ec, arm_fi_to_lfsc(&fi) & PMBSR_FSC_MASK, flags);
}

ARMMMUIdx spe_mmu_idx(CPUARMState *env, int el)
{
    ARMMMUIdx mmu_idx = arm_mmu_idx_el(env, el);

    switch (mmu_idx) {
    case ARMMMUIdx_E10_1_PAN:
        return ARMMMUIdx_E10_1;
    case ARMMMUIdx_E20_2_PAN:
        return ARMMMUIdx_E20_2;
    default:
        return mmu_idx;
    }
}

/* Only a pointer that software has misaligned makes a record span pages. */
static bool write_record(CPUARMState *env, const uint8_t *record)
{
    ARMMMUIdx mmu_idx = spe_mmu_idx(env, spe_buffer_owner(env));
    int done = 0;

    while (done < SPE_RECORD_SIZE) {
        uint64_t ptr = env->spe.pmbptr;
        int len = MIN(SPE_RECORD_SIZE - done, -(ptr | TARGET_PAGE_MASK));
        void *host;

        probe_access_full_mmu(env, ptr, len, MMU_DATA_STORE,
                              arm_to_core_mmu_idx(mmu_idx), &host, NULL);
        if (!host) {
            write_fault(env, mmu_idx, done > 0);
            return false;
        }
        memcpy(host, record + done, len);
        env->spe.pmbptr += len;
        done += len;
    }
    return true;
}

/* Compare SPEBufferIsFull(). */
static bool buffer_is_full(CPUARMState *env)
{
    uint64_t limit = env->spe.pmblimitr & R_PMBLIMITR_LIMIT_MASK;

    return env->spe.pmbptr >= limit ||
           limit - env->spe.pmbptr < SPE_RECORD_SIZE;
}

void spe_buffer_write(CPUARMState *env, const SPESample *sample)
{
    uint8_t record[SPE_RECORD_SIZE] = {};
    ARMCPU *cpu = env_archcpu(env);

    if (cpu->prop_spe_fault_every &&
        ++cpu->spe->records % cpu->prop_spe_fault_every == 0) {
        external_abort(env);
        return;
    }

    /* Software must leave room for a record. If it did not, write nothing. */
    if (!buffer_is_full(env)) {
        format_record(env, sample, record);
        if (!write_record(env, record)) {
            return;
        }
    }
    if (buffer_is_full(env)) {
        management_event(env, PMBSR_EC_OTHER, PMBSR_BSC_FULL, 0);
    }
}

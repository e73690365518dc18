/*
 * Arm Statistical Profiling Extension: shared by the parts of the model
 *
 * translate-spe.c  counts instructions down in generated code
 * spe-sample.c     selects one, follows it to its end and filters it
 * spe-classify.c   tells what the instruction is about to do
 * spe-buffer.c     formats the record and writes it to guest memory
 * spe-regs.c       holds the system registers, and who may profile where
 *
 * Chapters and pseudocode named here are those of the Arm ARM (DDI 0487).
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_SPE_INTERNAL_H
#define TARGET_ARM_SPE_INTERNAL_H

#include "accel/tcg/cache-model.h"
#include "hw/registerfields.h"
#include "target/arm/spe.h"

/* PMSCR_EL2 has the same layout, with E0HSPE and E2SPE in bits 0 and 1. */
FIELD(PMSCR, E0SPE, 0, 1)
FIELD(PMSCR, E1SPE, 1, 1)
FIELD(PMSCR, CX, 3, 1)
FIELD(PMSCR, PA, 4, 1)
FIELD(PMSCR, TS, 5, 1)
FIELD(PMSCR, PCT, 6, 2)

FIELD(PMSICR, COUNT, 0, 32)

FIELD(PMSIRR, RND, 0, 1)
FIELD(PMSIRR, INTERVAL, 8, 24)

FIELD(PMSFCR, FE, 0, 1)
FIELD(PMSFCR, FT, 1, 1)
FIELD(PMSFCR, FL, 2, 1)
FIELD(PMSFCR, FNE, 3, 1)
FIELD(PMSFCR, B, 16, 1)
FIELD(PMSFCR, LD, 17, 1)
FIELD(PMSFCR, ST, 18, 1)
#define PMSFCR_TYPE_MASK (R_PMSFCR_B_MASK | R_PMSFCR_LD_MASK | R_PMSFCR_ST_MASK)

FIELD(PMSLATFR, MINLAT, 0, 12)

FIELD(PMBLIMITR, E, 0, 1)
FIELD(PMBLIMITR, FM, 1, 2)
FIELD(PMBLIMITR, LIMIT, 12, 52)
#define PMBLIMITR_FM_DISCARD    2

FIELD(PMBSR, MSS, 0, 16)
FIELD(PMBSR, COLL, 16, 1)
FIELD(PMBSR, S, 17, 1)
FIELD(PMBSR, EA, 18, 1)
FIELD(PMBSR, DL, 19, 1)
FIELD(PMBSR, EC, 26, 6)

/* The smallest value of PMSIRR_EL1.INTERVAL, in instructions */
#define SPE_MIN_INTERVAL        256

/* Every record is padded to this size, as on Neoverse cores. */
#define SPE_RECORD_SIZE_LOG2    6
#define SPE_RECORD_SIZE         (1 << SPE_RECORD_SIZE_LOG2)

/* Events packet */
#define SPE_EV_EXCEPTION        BIT(0)
#define SPE_EV_RETIRED          BIT(1)
#define SPE_EV_L1D_ACCESS       BIT(2)
#define SPE_EV_L1D_REFILL       BIT(3)
#define SPE_EV_TLB_ACCESS       BIT(4)
#define SPE_EV_TLB_WALK         BIT(5)
#define SPE_EV_NOT_TAKEN        BIT(6)
#define SPE_EV_MISPREDICTED     BIT(7)
#define SPE_EV_LLC_ACCESS       BIT(8)
#define SPE_EV_LLC_MISS         BIT(9)
#define SPE_EV_MISALIGNED       BIT(11)
#define SPE_EV_NOT_FULL         BIT(17)
#define SPE_EV_EMPTY            BIT(18)
#define SPE_EV_STREAMING        BIT(24)

/* Operation Type packet */
typedef enum SPEClass {
    SPE_CLASS_OTHER,
    SPE_CLASS_LDST,
    SPE_CLASS_BRANCH,
} SPEClass;

/* Indices of the Address packet */
typedef enum SPEAddress {
    SPE_ADDR_PC,
    SPE_ADDR_TARGET,
    SPE_ADDR_DATA_VA,
    SPE_ADDR_DATA_PA,
    SPE_NUM_ADDRS,
} SPEAddress;

/* TCG has no pipeline, so every latency is a nominal number of cycles. */
#define SPE_LATENCY_ISSUE       1
#define SPE_LATENCY_TRANSLATION 1

/* What an instruction does, as far as it is known before it executes */
typedef struct SPEOp {
    SPEClass class;
    uint8_t subclass;
    /* The bits of PMSFCR_TYPE_MASK that let it pass */
    uint32_t type;
    uint32_t events;
    /* Total latency */
    uint16_t latency;
    /* For a load or store: the first access, and whether MTE applies */
    uint64_t vaddr;
    bool taggable;
} SPEOp;

typedef struct SPESample {
    SPEOp op;
    uint64_t pc;
    /* Payloads of the Address packets, and a mask of the valid ones */
    uint64_t address[SPE_NUM_ADDRS];
    uint8_t has_address;
    /* CONTEXTIDR_EL1 and CONTEXTIDR_EL2 */
    uint32_t context[2];
    bool has_context[2];
    /* What to subtract from the physical count */
    uint64_t timestamp_offset;
    bool has_timestamp;
    /* Where its first access was served, if the caches have seen it */
    bool has_outcome;
    CacheLevel level;
    CacheTLBLevel tlb;
} SPESample;

/* State that neither generated code nor migration needs to see */
struct ARMSPE {
    /* Valid while CPUARMState::spe.in_flight is set */
    SPESample sample;
    uint64_t count[ARM_SPE_NUM_COUNTS];
    /* PMSICR_EL1 when count[ARM_SPE_COUNT_POP] was last brought up to date */
    uint64_t counted_pmsicr;
    /* For spe-fault-every */
    uint32_t records;
};

/* spe-regs.c */

/* Return the Exception level whose translation regime holds the buffer. */
int spe_buffer_owner(CPUARMState *env);
bool spe_buffer_enabled(CPUARMState *env);
void spe_update_irq(CPUARMState *env);

/* spe-sample.c */

/* Load the interval counter, keeping count of the instructions so far. */
void spe_set_counter(CPUARMState *env, uint32_t count);
void spe_pre_el_change(ARMCPU *cpu, void *opaque);
void spe_post_el_change(ARMCPU *cpu, void *opaque);

/* spe-classify.c */

/*
 * Describe @insn, which is about to execute at @pc. A memory copy is
 * described by its load if @copy_as_load, else by its store.
 */
SPEOp spe_classify(CPUARMState *env, uint64_t pc, uint32_t insn,
                   bool copy_as_load);

/* spe-buffer.c */

/* Return the index for accesses as @el, which PSTATE.PAN does not restrict. */
ARMMMUIdx spe_mmu_idx(CPUARMState *env, int el);

/* Append a record, and raise a buffer management event if one is due. */
void spe_buffer_write(CPUARMState *env, const SPESample *sample);

/* Arm's own cores have the packet, and software knows them by their MIDR. */
static inline bool spe_has_data_source(ARMCPU *cpu)
{
    return cpu->prop_spe_v1 ||
           FIELD_EX64(cpu->midr, MIDR_EL1, IMPLEMENTER) == 'A';
}

#endif /* TARGET_ARM_SPE_INTERNAL_H */

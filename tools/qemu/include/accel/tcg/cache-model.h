/*
 * Caches and TLBs for emulated performance counters
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_CACHE_MODEL_H
#define ACCEL_TCG_CACHE_MODEL_H

#include "exec/hwaddr.h"
#include "exec/mmu-access-type.h"
#include "exec/vaddr.h"
#include "qemu/units.h"

#define CACHE_LINE_BITS 6
#define CACHE_WAYS      8
#define CACHE_L1_SIZE   (32 * KiB)
#define CACHE_L2_SIZE   (256 * KiB)
#define CACHE_LLC_SIZE  (4 * MiB)

/* Where a line was found. */
typedef enum CacheLevel {
    CACHE_L1,
    CACHE_L2,
    CACHE_LLC,
    /* Another CPU had modified it. */
    CACHE_PEER,
    CACHE_RAM,
    CACHE_LEVELS
} CacheLevel;

typedef enum CacheTLBLevel {
    CACHE_TLB_L1,
    CACHE_TLB_L2,
    CACHE_TLB_WALK,
    CACHE_TLB_LEVELS
} CacheTLBLevel;

typedef struct CacheAccess {
    vaddr addr;
    MMUAccessType type;
    uint8_t lg_size;
    /* Set by cache_model_access(). */
    uint8_t lg_page_size;
    hwaddr phys;
    CacheLevel level;
    CacheTLBLevel tlb;
} CacheAccess;

/*
 * The outcome of an access is its type, its level and its TLB level, as one
 * number.  An event is a bitmap of outcomes, made of the sets below.
 */
#define CACHE_OUTCOMES      (3 * CACHE_LEVELS * CACHE_TLB_LEVELS)
#define CACHE_OF_TYPE(type) (0x7fffULL << 15 * (type))
#define CACHE_AT(level)     (0x40008001ULL * 7 << 3 * (level))
#define CACHE_TLB_AT(tlb)   (0x40008001ULL * 0x1249 << (tlb))

#define CACHE_LOADS         CACHE_OF_TYPE(MMU_DATA_LOAD)
#define CACHE_STORES        CACHE_OF_TYPE(MMU_DATA_STORE)
#define CACHE_FETCHES       CACHE_OF_TYPE(MMU_INST_FETCH)
#define CACHE_DATA          (CACHE_LOADS | CACHE_STORES)
#define CACHE_LLC_HITS      (CACHE_AT(CACHE_LLC) | CACHE_AT(CACHE_PEER))
#define CACHE_LLC_MISSES    CACHE_AT(CACHE_RAM)
#define CACHE_L2_MISSES     (CACHE_LLC_HITS | CACHE_LLC_MISSES)
#define CACHE_L1_MISSES     (CACHE_AT(CACHE_L2) | CACHE_L2_MISSES)
#define CACHE_WALKS         CACHE_TLB_AT(CACHE_TLB_WALK)
#define CACHE_TLB_L1_MISSES (CACHE_TLB_AT(CACHE_TLB_L2) | CACHE_WALKS)

static inline unsigned cache_outcome(const CacheAccess *access)
{
    return (access->type * CACHE_LEVELS + access->level) * CACHE_TLB_LEVELS +
           access->tlb;
}

/* Nominal cycles.  They are reported, and take no time. */
unsigned cache_latency(CacheLevel level);
unsigned cache_tlb_latency(CacheTLBLevel tlb);
/* The outcomes whose two latencies add up to more than @cycles. */
uint64_t cache_slower_than(unsigned cycles);

typedef struct CacheModel CacheModel;

/* The empty caches of one CPU.  Free them with g_free(). */
CacheModel *cache_model_new(CPUState *cpu);

/* Returns false, and does nothing, if the address is not mapped. */
bool cache_model_access(CacheModel *model, int mmu_idx, CacheAccess *access);

#endif /* ACCEL_TCG_CACHE_MODEL_H */

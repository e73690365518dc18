/*
 * Caches and TLBs for emulated performance counters
 *
 * They hold tags and no data, so they only tell where an access would have
 * been served.  QEMU's own TLB cannot stand in, for it resizes itself.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/atomic.h"
#include "qemu/bitops.h"
#include "qemu/units.h"
#include "accel/tcg/cache-model.h"
#include "exec/exec-all.h"

QEMU_BUILD_BUG_ON(CACHE_LEVELS != 5 || CACHE_TLB_LEVELS != 3);

#define LINES(bytes)    ((bytes) >> CACHE_LINE_BITS)

/* Each set has its most recently used tag first.  0 is no tag. */
struct CacheModel {
    uint64_t l1[2][LINES(CACHE_L1_SIZE)];
    uint64_t l2[LINES(CACHE_L2_SIZE)];
    uint64_t llc[LINES(CACHE_LLC_SIZE)];
    uint64_t tlb1[2][64];
    uint64_t tlb2[1024];
    CPUState *cpu;
    uint32_t cpu_bit;
};

/*
 * Lines that some CPU has written: the low bits of a tag, and the CPUs that
 * have the line's present contents.  Updates may race, which costs one wrong
 * outcome.  CPUs whose numbers differ by SHARERS pass for one.
 */
#define SHARERS         15
#define MODIFIED        BIT(SHARERS)
#define STATE_BITS      (SHARERS + 1)
static uint32_t written[64 * KiB];

unsigned cache_latency(CacheLevel level)
{
    static const uint8_t cycles[CACHE_LEVELS] = { 5, 14, 44, 90, 200 };

    return cycles[level];
}

unsigned cache_tlb_latency(CacheTLBLevel tlb)
{
    static const uint8_t cycles[CACHE_TLB_LEVELS] = { 0, 7, 30 };

    return cycles[tlb];
}

uint64_t cache_slower_than(unsigned cycles)
{
    uint64_t outcomes = 0;

    for (CacheLevel level = 0; level < CACHE_LEVELS; level++) {
        for (CacheTLBLevel tlb = 0; tlb < CACHE_TLB_LEVELS; tlb++) {
            if (cache_latency(level) + cache_tlb_latency(tlb) > cycles) {
                outcomes |= CACHE_AT(level) & CACHE_TLB_AT(tlb);
            }
        }
    }
    return outcomes;
}

CacheModel *cache_model_new(CPUState *cpu)
{
    CacheModel *model = g_new0(CacheModel, 1);

    model->cpu = cpu;
    model->cpu_bit = BIT(cpu->cpu_index % SHARERS);
    return model;
}

/* Put @key first in its set, and return whether it was there. */
static inline bool touch(uint64_t *tags, size_t size, uint64_t key)
{
    uint64_t *set = &tags[key % (size / CACHE_WAYS) * CACHE_WAYS];
    uint64_t tag = ~key, moved = tag;

    for (unsigned way = 0; way < CACHE_WAYS; way++) {
        uint64_t old = set[way];

        set[way] = moved;
        if (old == tag) {
            return true;
        }
        moved = old;
    }
    return false;
}

#define TOUCH(tags, key) touch(tags, ARRAY_SIZE(tags), key)

/* Return @level, unless this CPU's copy is older than another CPU's write. */
static CacheLevel snoop(CacheModel *model, uint64_t line, bool store,
                        CacheLevel level)
{
    uint32_t *entry = &written[line % ARRAY_SIZE(written)];
    uint32_t tag = line / ARRAY_SIZE(written) << STATE_BITS;
    uint32_t old = qatomic_read(entry), new = old;

    if (old && !((old ^ tag) >> STATE_BITS) && !(old & model->cpu_bit)) {
        level = old & MODIFIED ? CACHE_PEER : MAX(level, CACHE_LLC);
        new = (old & ~MODIFIED) | model->cpu_bit;
    }
    if (store) {
        new = tag | MODIFIED | model->cpu_bit;
    }
    if (new != old) {
        qatomic_set(entry, new);
    }
    return level;
}

static void look_up(CacheModel *model, CacheAccess *access)
{
    bool fetch = access->type == MMU_INST_FETCH;
    uint64_t line = access->phys >> CACHE_LINE_BITS;
    /* With the frame in the tag, a changed mapping misses without a flush. */
    uint64_t page = access->addr >> access->lg_page_size ^
                    access->phys >> access->lg_page_size << 32;
    CacheLevel level;

    access->tlb = TOUCH(model->tlb1[fetch], page) ? CACHE_TLB_L1 :
                  TOUCH(model->tlb2, page) ? CACHE_TLB_L2 : CACHE_TLB_WALK;

    level = TOUCH(model->l1[fetch], line) ? CACHE_L1 :
            TOUCH(model->l2, line) ? CACHE_L2 :
            TOUCH(model->llc, line) ? CACHE_LLC : CACHE_RAM;
    access->level = snoop(model, line, access->type == MMU_DATA_STORE, level);
}

bool cache_model_access(CacheModel *model, int mmu_idx, CacheAccess *access)
{
    /* What is writable is readable, and a probe for a store would dirty it. */
    MMUAccessType probe = access->type == MMU_INST_FETCH ? MMU_INST_FETCH :
                          MMU_DATA_LOAD;
    CPUTLBEntryFull *full;

    if (probe_access_full_mmu(cpu_env(model->cpu), access->addr, 0, probe,
                              mmu_idx, NULL, &full) & TLB_INVALID_MASK) {
        return false;
    }
    access->phys = full->phys_addr | (access->addr & ~TARGET_PAGE_MASK);
    access->lg_page_size = full->lg_page_size;
    look_up(model, access);
    return true;
}

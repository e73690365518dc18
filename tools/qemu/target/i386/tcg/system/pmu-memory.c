/*
 * x86 performance monitoring under TCG: loads, stores and fetches
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "exec/cpu_ldst.h"
#include "exec/helper-proto.h"
#include "pmu-internal.h"

static void count_access(X86PMU *pmu, target_ulong ip, int mmu_idx,
                         CacheAccess *access)
{
    unsigned outcome;

    if (!cache_model_access(pmu->caches, mmu_idx, access)) {
        return;
    }

    outcome = cache_outcome(access);
    pmu->accesses[outcome]++;
    if ((pmu->limited_outcomes & BIT_ULL(outcome)) && !--pmu->accesses_left) {
        x86_pmu_sync_soon(pmu);
    }
    if (unlikely(pmu->waiting)) {
        x86_pmu_note_access(pmu, ip, access);
    }
}

void helper_pmu_access(CPUX86State *env, target_ulong ip, uint64_t addr,
                       uint32_t oi, uint32_t type)
{
    CacheAccess access = {
        .addr = addr, .type = type, .lg_size = get_memop(oi) & MO_SIZE,
    };

    count_access(env->pmu, ip, get_mmuidx(oi), &access);
}

/* A fetch starts at a branch's target or a line, even inside an instruction. */
static void fetch(X86PMU *pmu, target_ulong ip, vaddr addr)
{
    CacheAccess access = { .addr = addr, .type = MMU_INST_FETCH };
    vaddr line = (addr >> CACHE_LINE_BITS) + 1;

    if (line != pmu->fetched) {
        pmu->fetched = line;
        count_access(pmu, ip, cpu_mmu_index(env_cpu(pmu->env), true), &access);
    }
}

void helper_pmu_fetch(CPUX86State *env, target_ulong ip, uint32_t length)
{
    vaddr first = env->hflags & HF_CS64_MASK ? ip :
                  (uint32_t)(env->segs[R_CS].base + ip);
    vaddr last_line = ROUND_DOWN(first + length - 1, BIT_ULL(CACHE_LINE_BITS));

    fetch(env->pmu, ip, first);
    fetch(env->pmu, ip, last_line);
}

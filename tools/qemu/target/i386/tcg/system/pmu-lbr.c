/*
 * x86 performance monitoring under TCG: the last branch record stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "migration/vmstate.h"
#include "pmu-lbr.h"

#define AMD_FROM_MISPRED    BIT_ULL(63)
#define AMD_TO_ADDRESS      MAKE_64BIT_MASK(0, 61)
/* Valid and speculative: the branch was on the correct path. */
#define AMD_TO_RETIRED      MAKE_64BIT_MASK(62, 2)

uint8_t x86_lbr_kinds(X86LBR *lbr, bool user)
{
    if (!lbr->recording ||
        (lbr->select & (user ? LBR_SELECT_CPL_NEQ_0 : LBR_SELECT_CPL_EQ_0))) {
        return 0;
    }
    return extract64(~lbr->select, LBR_SELECT_KIND_SHIFT, X86_BR_FAR + 1);
}

void x86_lbr_configure(X86LBR *lbr, bool recording, bool user)
{
    lbr->recording = recording;
    lbr->timed &= recording;
    lbr->capture = x86_lbr_kinds(lbr, user);
}

/*
 * Both ends are rounded, and not their distance, so that the cycles of
 * consecutive spans add up.  @rate is in cycles per tick, times 2^32.
 */
static uint64_t lbr_cycles_at(uint64_t ticks, uint64_t rate)
{
    uint64_t low, high;

    mulu64(&low, &high, ticks, rate);
    return (high << 32) + (low >> 32) + extract64(low, 31, 1);
}

static uint64_t lbr_rate(uint64_t ticks, uint64_t cycles)
{
    uint64_t low = cycles << 32, high = cycles >> 32;

    if (!ticks) {
        return 0;
    }
    divu128(&low, &high, ticks);
    return high ? UINT64_MAX : low;
}

static uint64_t lbr_record_cycles(X86LBR *lbr, unsigned i, uint64_t start,
                                  uint64_t rate)
{
    uint64_t cycles = lbr_cycles_at(lbr->end_tick[i] - start, rate);

    if (lbr->start_tick[i] != LBR_TICK_SETTLED) {
        cycles -= lbr_cycles_at(lbr->start_tick[i] - start, rate);
    } else if (lbr->timed) {
        cycles += lbr->cycles;
    } else {
        /* Zero means "unknown". */
        return 0;
    }
    return MIN(MAX(cycles, 1), LBR_INFO_CYCLES) |
           (lbr->format == X86_LBR_ARCH ? LBR_INFO_CYCLES_VALID : 0);
}

void x86_lbr_settle(X86LBR *lbr, uint64_t start, uint64_t end, uint64_t cycles)
{
    if (lbr->last_tick != LBR_TICK_SETTLED) {
        uint64_t rate = lbr_rate(end - start, cycles);

        for (unsigned i = 0; i < X86_LBR_DEPTH; i++) {
            if (lbr->start_tick[i]) {
                lbr->info[i] |= lbr_record_cycles(lbr, i, start, rate);
                lbr->start_tick[i] = 0;
            }
        }
        cycles -= MIN(lbr_cycles_at(lbr->last_tick - start, rate), cycles);
        lbr->cycles = 0;
        lbr->timed = true;
        lbr->last_tick = LBR_TICK_SETTLED;
    }
    lbr->cycles = MIN(lbr->cycles + cycles, LBR_INFO_CYCLES);
}

void x86_lbr_convert(X86LBR *lbr, X86BranchKind kind)
{
    static const uint64_t arch_types[] = {
        [X86_BR_JCC] = 0, [X86_BR_JMP_IND] = 1, [X86_BR_JMP] = 2,
        [X86_BR_CALL_IND] = 3, [X86_BR_CALL] = 4, [X86_BR_RET] = 5,
        [X86_BR_FAR] = 8,
    };
    unsigned i = x86_lbr_slot(lbr, 0);

    if (lbr->format == X86_LBR_ARCH) {
        lbr->info[i] |= arch_types[kind] << LBR_INFO_TYPE_SHIFT;
    } else {
        lbr->from[i] = (lbr->from[i] & ~AMD_FROM_MISPRED) | lbr->info[i];
        lbr->to[i] = (lbr->to[i] & AMD_TO_ADDRESS) | AMD_TO_RETIRED;
    }
    if (lbr->depth < X86_LBR_DEPTH) {
        x86_lbr_clear(lbr, x86_lbr_slot(lbr, lbr->depth));
    }
}

void x86_lbr_repeat(X86LBR *lbr)
{
    unsigned old = x86_lbr_slot(lbr, 0), new = x86_lbr_slot(lbr, -1);

    lbr->tos = new;
    lbr->from[new] = lbr->from[old];
    lbr->to[new] = lbr->to[old];
    lbr->info[new] = (lbr->info[old] & ~LBR_INFO_CYCLES) | MAX(lbr->cycles, 1);
}

void x86_lbr_save_exception(X86LBR *lbr)
{
    if (lbr->recording) {
        lbr->ler_from = lbr->from[lbr->tos % X86_LBR_DEPTH];
        lbr->ler_to = lbr->to[lbr->tos % X86_LBR_DEPTH];
    }
}

/* The stack of a stopped CPU is settled. */
const VMStateDescription vmstate_x86_lbr = {
    .name = "x86-lbr",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(depth, X86LBR),
        VMSTATE_UINT64(select, X86LBR),
        VMSTATE_UINT64(tos, X86LBR),
        VMSTATE_UINT64_ARRAY(from, X86LBR, X86_LBR_DEPTH),
        VMSTATE_UINT64_ARRAY(to, X86LBR, X86_LBR_DEPTH),
        VMSTATE_UINT64_ARRAY(info, X86LBR, X86_LBR_DEPTH),
        VMSTATE_UINT64(ler_from, X86LBR),
        VMSTATE_UINT64(ler_to, X86LBR),
        VMSTATE_BOOL(timed, X86LBR),
        VMSTATE_UINT16(cycles, X86LBR),
        VMSTATE_END_OF_LIST()
    }
};

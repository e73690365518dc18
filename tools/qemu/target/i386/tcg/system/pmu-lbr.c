/*
 * x86 performance monitoring under TCG: the last branch record stack
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/host-utils.h"
#include "migration/vmstate.h"
#include "pmu-lbr.h"

void x86_lbr_configure(X86LBR *lbr, bool recording)
{
    uint8_t kinds = 0;

    if (recording) {
        kinds = extract64(~lbr->select, LBR_SELECT_KIND_SHIFT, X86_BR_FAR + 1);
    } else {
        lbr->timed = false;
        lbr->cycles = 0;
    }
    lbr->capture[0] = lbr->select & LBR_SELECT_CPL_EQ_0 ? 0 : kinds;
    lbr->capture[1] = lbr->select & LBR_SELECT_CPL_NEQ_0 ? 0 : kinds;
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

void x86_lbr_settle(X86LBR *lbr, uint64_t start, uint64_t end, uint64_t cycles)
{
    if (lbr->timed) {
        uint64_t rate = lbr_rate(end - start, cycles);

        for (; lbr->unsettled; lbr->unsettled &= lbr->unsettled - 1) {
            unsigned i = ctz32(lbr->unsettled);
            uint64_t span = (lbr->info[i] & LBR_INFO_CYCLES) +
                            lbr_cycles_at(lbr->end_tick[i] - start, rate) -
                            lbr_cycles_at(lbr->start_tick[i] - start, rate);

            /* Zero would mean "unknown". */
            lbr->info[i] &= ~LBR_INFO_CYCLES;
            lbr->info[i] |= MIN(MAX(span, 1), LBR_INFO_CYCLES);
        }
        cycles -= MIN(lbr_cycles_at(lbr->last_tick - start, rate), cycles);
        lbr->cycles = MIN(lbr->cycles + cycles, LBR_INFO_CYCLES);
    }
    lbr->last_tick = end;
}

void x86_lbr_save_exception(X86LBR *lbr)
{
    if (lbr->capture[0] | lbr->capture[1]) {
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

/*
 * Arm Branch Record Buffer Extension
 *
 * Pseudocode named here is that of the Arm ARM (DDI 0487).
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "migration/vmstate.h"
#include "cpu.h"
#include "cpregs.h"
#include "cpu-features.h"
#include "internals.h"
#include "events-internal.h"

/* BRBCR_EL2 has the same layout, with E0HBRE and E2BRE in bits 0 and 1. */
FIELD(BRBCR, E0BRE, 0, 1)
FIELD(BRBCR, E1BRE, 1, 1)
FIELD(BRBCR, CC, 3, 1)
FIELD(BRBCR, MPRED, 4, 1)
FIELD(BRBCR, TS, 5, 2)
FIELD(BRBCR, FZP, 8, 1)
FIELD(BRBCR, ERTN, 22, 1)
FIELD(BRBCR, EXCEPTION, 23, 1)
#define BRBCR_ENABLES   (R_BRBCR_E0BRE_MASK | R_BRBCR_E1BRE_MASK)
#define BRBCR_VALID     (BRBCR_ENABLES | R_BRBCR_CC_MASK | \
                         R_BRBCR_MPRED_MASK | R_BRBCR_TS_MASK | \
                         R_BRBCR_FZP_MASK | R_BRBCR_ERTN_MASK | \
                         R_BRBCR_EXCEPTION_MASK)
#define BRBCR_TS_PHYSICAL 3

FIELD(BRBFCR, PAUSED, 7, 1)
FIELD(BRBFCR, ENI, 16, 1)
FIELD(BRBFCR, TYPES, 17, 6)
FIELD(BRBFCR, BANK, 28, 2)
#define BRBFCR_VALID    (R_BRBFCR_PAUSED_MASK | R_BRBFCR_ENI_MASK | \
                         R_BRBFCR_TYPES_MASK | R_BRBFCR_BANK_MASK)

FIELD(BRBINF, TARGET_VALID, 0, 1)
FIELD(BRBINF, SOURCE_VALID, 1, 1)
FIELD(BRBINF, MPRED, 5, 1)
FIELD(BRBINF, EL, 6, 2)
FIELD(BRBINF, TYPE, 8, 6)
FIELD(BRBINF, CC, 32, 14)
FIELD(BRBINF, CCU, 46, 1)

FIELD(MDCR_EL3, SBRBE, 32, 2)

/* A cycle counter of 20 bits, and format 0 */
#define BRBIDR0_VALUE   (0x5000 | BRBE_RECORDS)
#define CYCLE_BITS      20
#define MANTISSA_BITS   8
#define BANK_SIZE       32

static ARMBRBE *buffer_of(CPUARMState *env)
{
    return &env_archcpu(env)->events->brbe;
}

static unsigned slot(const ARMBRBE *brbe, unsigned age)
{
    return (brbe->newest - age) % BRBE_RING;
}

bool brbe_in_use(CPUARMState *env)
{
    return (env->brbe.brbcr_el1 | env->brbe.brbcr_el2) & BRBCR_ENABLES;
}

static bool el3_permits(CPUARMState *env)
{
    unsigned sbrbe = FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, SBRBE);

    return !arm_feature(env, ARM_FEATURE_EL3) ||
           (sbrbe && (sbrbe != 1 || (env->cp15.scr_el3 & SCR_NS)));
}

/* Compare BranchRecordAllowed(). */
static bool allowed(CPUARMState *env, int el)
{
    uint64_t brbcr;

    if (el < 0 || el == 3 || FIELD_EX64(env->brbe.brbfcr, BRBFCR, PAUSED) ||
        !el3_permits(env)) {
        return false;
    }
    brbcr = el == 2 || (el == 0 && (arm_hcr_el2_eff(env) & HCR_TGE)) ?
            env->brbe.brbcr_el2 : env->brbe.brbcr_el1;
    return brbcr & (el ? R_BRBCR_E1BRE_MASK : R_BRBCR_E0BRE_MASK);
}

/* Cycles and mispredictions take the consent of both levels. */
static bool both_ask(CPUARMState *env, uint64_t bit)
{
    return (env->brbe.brbcr_el1 & bit) &&
           (!arm_feature(env, ARM_FEATURE_EL2) || (env->brbe.brbcr_el2 & bit));
}

/* Compare ShouldBRBEFreeze(). The cycle counter never freezes it. */
static void freeze_on_overflow(CPUARMState *env, int el)
{
    uint64_t counters = MAKE_64BIT_MASK(0, 31), watched = 0, low = counters;

    if (!(env->cp15.c9_pmovsr & counters) || !allowed(env, el)) {
        return;
    }
    if (arm_feature(env, ARM_FEATURE_EL2)) {
        low = BIT_ULL(env->cp15.mdcr_el2 & MDCR_HPMN) - 1;
        watched = FIELD_EX64(env->brbe.brbcr_el2, BRBCR, FZP) ? ~low : 0;
    }
    watched |= FIELD_EX64(env->brbe.brbcr_el1, BRBCR, FZP) ? low : 0;
    if (env->cp15.c9_pmovsr & counters & watched) {
        env->brbe.brbfcr |= R_BRBFCR_PAUSED_MASK;
        env->brbe.freezing = true;
    }
}

/* Compare FilterBranchRecord(), BRBEException() and BRBEExceptionReturn(). */
static bool selected(CPUARMState *env, const ARMBranch *b)
{
    static const uint8_t filter_bit[] = {
        [ARM_BR_DIRECT] = 0, [ARM_BR_INDIRECT] = 1, [ARM_BR_RETURN] = 2,
        [ARM_BR_INDIRECT_CALL] = 3, [ARM_BR_CALL] = 4, [ARM_BR_CONDITIONAL] = 5,
    };
    bool is_return = b->type == ARM_BR_ERET;

    if (is_return || b->type >= ARM_BR_SYSTEM_CALL) {
        int el = is_return ? b->from_el : b->to_el;
        uint64_t brbcr = el == 2 ? env->brbe.brbcr_el2 : env->brbe.brbcr_el1;

        return el != 3 &&
               (brbcr & (is_return ? R_BRBCR_ERTN_MASK
                                   : R_BRBCR_EXCEPTION_MASK));
    }
    return extract64(env->brbe.brbfcr,
                     R_BRBFCR_TYPES_SHIFT + filter_bit[b->type], 1) !=
           FIELD_EX64(env->brbe.brbfcr, BRBFCR, ENI);
}

static void push(ARMBRBE *brbe, uint64_t info, uint64_t source, uint64_t target)
{
    unsigned i = ++brbe->newest % BRBE_RING;

    brbe->info[i] = info;
    brbe->source[i] = FIELD_EX64(info, BRBINF, SOURCE_VALID) ? source : 0;
    brbe->target[i] = FIELD_EX64(info, BRBINF, TARGET_VALID) ? target : 0;
}

void brbe_branch(CPUARMState *env, const ARMBranch *b)
{
    ARMBRBE *brbe = buffer_of(env);
    bool source, target;
    uint64_t info = 0;

    if (!brbe_in_use(env)) {
        return;
    }
    freeze_on_overflow(env, b->from_el);
    source = allowed(env, b->from_el);
    target = b->to_el == b->from_el ? source : allowed(env, b->to_el);

    if ((source || target) && selected(env, b)) {
        bool counts = both_ask(env, R_BRBCR_CC_MASK);

        info = FIELD_DP64(info, BRBINF, SOURCE_VALID, source);
        info = FIELD_DP64(info, BRBINF, TARGET_VALID, target);
        info = FIELD_DP64(info, BRBINF, MPRED,
                          b->missed && both_ask(env, R_BRBCR_MPRED_MASK));
        info = FIELD_DP64(info, BRBINF, EL, target ? b->to_el : 0);
        info = FIELD_DP64(info, BRBINF, TYPE, b->type);
        info = FIELD_DP64(info, BRBINF, CCU, !(counts && brbe->timed));
        push(brbe, info, b->from, b->to);
        brbe->retired[slot(brbe, 0)] = env->events.retired;
        brbe->unsettled = MIN(brbe->unsettled + 1, BRBE_RING);
        brbe->timed = counts;
    }
    brbe->timed &= target;
}

/* Compare BranchEncCycleCount(): a mantissa with a hidden bit, rounded down. */
static unsigned encode_cycles(uint64_t cycles)
{
    unsigned shift;

    if (cycles >> CYCLE_BITS) {
        return R_BRBINF_CC_MASK >> R_BRBINF_CC_SHIFT;
    }
    if (!(cycles >> MANTISSA_BITS)) {
        return cycles;
    }
    shift = 63 - clz64(cycles) - MANTISSA_BITS;
    return (shift + 1) << MANTISSA_BITS |
           extract64(cycles, shift, MANTISSA_BITS);
}

void brbe_settle(CPUARMState *env)
{
    ARMBRBE *brbe = buffer_of(env);
    uint64_t now, cycles, insns, before = -brbe->age;

    if (!cpu_isar_feature(aa64_brbe, env_archcpu(env))) {
        return;
    }
    now = arm_core_clock_cycles(env_archcpu(env));
    cycles = now - MIN(brbe->settled_cycles, now);
    insns = MAX(env->events.retired - brbe->settled_retired, 1);

    while (brbe->unsettled) {
        unsigned i = slot(brbe, --brbe->unsettled);
        uint64_t low, high;

        mulu64(&low, &high, brbe->retired[i] - brbe->settled_retired, cycles);
        divu128(&low, &high, insns);
        if (!FIELD_EX64(brbe->info[i], BRBINF, CCU)) {
            brbe->info[i] = FIELD_DP64(brbe->info[i], BRBINF, CC,
                                       encode_cycles(low - before));
        }
        before = low;
    }
    brbe->age = cycles - before;
    brbe->settled_cycles = now;
    brbe->settled_retired = env->events.retired;

    if (env->brbe.freezing) {
        unsigned ts = FIELD_EX64(env->brbe.brbcr_el2, BRBCR, TS) ?:
                      FIELD_EX64(env->brbe.brbcr_el1, BRBCR, TS);

        env->brbe.freezing = false;
        env->brbe.brbts = gt_get_countervalue(env) -
                          (ts == BRBCR_TS_PHYSICAL ? 0 : env->cp15.cntvoff_el2);
    }
}

static CPAccessResult access_brbe(CPUARMState *env, const ARMCPRegInfo *ri,
                                  bool isread)
{
    unsigned sbrbe = FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, SBRBE);

    if (arm_current_el(env) < 3 && arm_feature(env, ARM_FEATURE_EL3) &&
        (env->cp15.scr_el3 & SCR_NS ? !(sbrbe & 1) : sbrbe != 3)) {
        return CP_ACCESS_TRAP_EL3;
    }
    return CP_ACCESS_OK;
}

static void catch_up(CPUARMState *env)
{
    freeze_on_overflow(env, arm_current_el(env));
    brbe_settle(env);
}

static uint64_t stored_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return CPREG_FIELD64(env, ri);
}

static uint64_t control_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    catch_up(env);
    return stored_read(env, ri);
}

static void control_write(CPUARMState *env, const ARMCPRegInfo *ri,
                          uint64_t value)
{
    catch_up(env);
    raw_write(env, ri, value);
    buffer_of(env)->timed &= allowed(env, arm_current_el(env));
}

static void brbcr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    control_write(env, ri, value & BRBCR_VALID);
}

static void brbfcr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t value)
{
    control_write(env, ri, value & BRBFCR_VALID);
}

/* op2 has the register of a record, and the top bit of its number. */
static uint64_t record_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    ARMBRBE *brbe = buffer_of(env);
    const uint64_t *regs[] = { brbe->info, brbe->source, brbe->target };
    unsigned age = FIELD_EX64(env->brbe.brbfcr, BRBFCR, BANK) * BANK_SIZE +
                   (ri->opc2 >> 2) * 16 + ri->crm;

    catch_up(env);
    return age < BRBE_RECORDS ? regs[ri->opc2 & 3][slot(brbe, age)] : 0;
}

static void invalidate_all(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    ARMBRBE *brbe = buffer_of(env);

    catch_up(env);
    for (unsigned i = 0; i < BRBE_RECORDS; i++) {
        push(brbe, 0, 0, 0);
    }
    brbe->timed = false;
}

static void inject(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    catch_up(env);
    push(buffer_of(env), env->brbe.infinj, env->brbe.srcinj, env->brbe.tgtinj);
}

#define BRBE_REG(reg_name, op1, m, op2) \
    .name = reg_name, .state = ARM_CP_STATE_AA64, .accessfn = access_brbe, \
    .opc0 = 2, .opc1 = op1, .crn = 9, .crm = m, .opc2 = op2

#define BRBE_INSN(insn_name, op2) \
    .name = insn_name, .state = ARM_CP_STATE_AA64, .accessfn = access_brbe, \
    .opc0 = 1, .opc1 = 1, .crn = 7, .crm = 2, .opc2 = op2, \
    .access = PL1_W, .type = ARM_CP_IO | ARM_CP_NO_RAW

static const ARMCPRegInfo brbe_reginfo[] = {
    { BRBE_REG("BRBCR_EL1", 1, 0, 0), .access = PL1_RW, .type = ARM_CP_IO,
      .fgt = FGT_NBRBCTL, .nv2_redirect_offset = 0x8e0 | NV2_REDIR_NV1,
      .writefn = brbcr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, brbe.brbcr_el1) },
    { BRBE_REG("BRBCR_EL2", 4, 0, 0), .access = PL2_RW, .type = ARM_CP_IO,
      .writefn = brbcr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, brbe.brbcr_el2) },
    { BRBE_REG("BRBFCR_EL1", 1, 0, 1), .access = PL1_RW, .type = ARM_CP_IO,
      .fgt = FGT_NBRBCTL,
      .readfn = control_read, .raw_readfn = stored_read,
      .writefn = brbfcr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, brbe.brbfcr) },
    { BRBE_REG("BRBTS_EL1", 1, 0, 2), .access = PL1_RW, .type = ARM_CP_IO,
      .fgt = FGT_NBRBDATA,
      .readfn = control_read, .raw_readfn = stored_read,
      .writefn = control_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, brbe.brbts) },
    { BRBE_REG("BRBINFINJ_EL1", 1, 1, 0), .access = PL1_RW, .fgt = FGT_NBRBDATA,
      .fieldoffset = offsetof(CPUARMState, brbe.infinj) },
    { BRBE_REG("BRBSRCINJ_EL1", 1, 1, 1), .access = PL1_RW, .fgt = FGT_NBRBDATA,
      .fieldoffset = offsetof(CPUARMState, brbe.srcinj) },
    { BRBE_REG("BRBTGTINJ_EL1", 1, 1, 2), .access = PL1_RW, .fgt = FGT_NBRBDATA,
      .fieldoffset = offsetof(CPUARMState, brbe.tgtinj) },
    { BRBE_REG("BRBIDR0_EL1", 1, 2, 0), .access = PL1_R, .type = ARM_CP_CONST,
      .fgt = FGT_NBRBIDR, .resetvalue = BRBIDR0_VALUE },
    { BRBE_INSN("BRB_IALL", 4), .fgt = FGT_NBRBIALL,
      .writefn = invalidate_all },
    { BRBE_INSN("BRB_INJ", 5), .fgt = FGT_NBRBINJ, .writefn = inject },
};

void brbe_realize(ARMCPU *cpu)
{
    static const char *const names[] = { "INF", "SRC", "TGT" };

    if (!cpu->prop_brbe) {
        return;
    }
    cpu->isar.id_aa64dfr0 = FIELD_DP64(cpu->isar.id_aa64dfr0, ID_AA64DFR0,
                                       BRBE, 1);
    define_arm_cp_regs(cpu, brbe_reginfo);

    for (unsigned n = 0; n < BANK_SIZE; n++) {
        for (unsigned i = 0; i < ARRAY_SIZE(names); i++) {
            g_autofree char *name = g_strdup_printf("BRB%s%u_EL1", names[i], n);
            ARMCPRegInfo ri = {
                .name = name, .state = ARM_CP_STATE_AA64,
                .opc0 = 2, .opc1 = 1, .crn = 8, .crm = n % 16,
                .opc2 = n / 16 << 2 | i,
                .access = PL1_R, .accessfn = access_brbe, .fgt = FGT_NBRBDATA,
                .type = ARM_CP_IO | ARM_CP_NO_RAW, .readfn = record_read,
            };

            define_one_arm_cp_reg(cpu, &ri);
        }
    }
}

/* A stopped CPU has settled. The next record's cycles will be unknown. */
const VMStateDescription vmstate_arm_brbe = {
    .name = "arm-brbe",
    .version_id = 1,
    .minimum_version_id = 1,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64_ARRAY(info, ARMBRBE, BRBE_RING),
        VMSTATE_UINT64_ARRAY(source, ARMBRBE, BRBE_RING),
        VMSTATE_UINT64_ARRAY(target, ARMBRBE, BRBE_RING),
        VMSTATE_UINT32(newest, ARMBRBE),
        VMSTATE_END_OF_LIST()
    }
};

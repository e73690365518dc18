/*
 * Arm Statistical Profiling Extension: system registers
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "hw/irq.h"
#include "hw/qdev-properties.h"
#include "migration/vmstate.h"
#include "cpu.h"
#include "cpregs.h"
#include "cpu-features.h"
#include "internals.h"
#include "spe-internal.h"

#define PMSVER_V1P1 2
#define PMSVER_V1P2 3

FIELD(PMSIDR, FE, 0, 1)
FIELD(PMSIDR, FT, 1, 1)
FIELD(PMSIDR, FL, 2, 1)
FIELD(PMSIDR, ARCHINST, 3, 1)
FIELD(PMSIDR, LDS, 4, 1)
FIELD(PMSIDR, FNE, 6, 1)
FIELD(PMSIDR, MAXSIZE, 12, 4)
FIELD(PMSIDR, COUNTSIZE, 16, 4)
FIELD(PMSIDR, FPF, 27, 1)
FIELD(PMSIDR, SME, 32, 1)
#define PMSIDR_COUNTSIZE_12_BIT 2

FIELD(PMBIDR, ALIGN, 0, 4)
FIELD(PMBIDR, P, 4, 1)
FIELD(PMBIDR, F, 5, 1)

/* In E2PB and NSPB, the low bit lets the owner access the registers. */
FIELD(MDCR_EL2, E2PB, 12, 2)
FIELD(MDCR_EL2, TPMS, 14, 1)
FIELD(MDCR_EL3, NSPBE, 11, 1)
FIELD(MDCR_EL3, NSPB, 12, 2)

/* Does the Security state below EL3 own the profiling buffer? */
static bool security_state_owns(CPUARMState *env)
{
    uint64_t mdcr = env->cp15.mdcr_el3;
    bool ns = FIELD_EX64(mdcr, MDCR_EL3, NSPB) & 2;
    bool nse = FIELD_EX64(mdcr, MDCR_EL3, NSPBE) &&
               cpu_isar_feature(aa64_rme, env_archcpu(env));

    return !arm_feature(env, ARM_FEATURE_EL3) ||
           (ns == !!(env->cp15.scr_el3 & SCR_NS) &&
            nse == !!(env->cp15.scr_el3 & SCR_NSE));
}

int spe_buffer_owner(CPUARMState *env)
{
    return arm_is_el2_enabled(env) &&
           !FIELD_EX64(env->cp15.mdcr_el2, MDCR_EL2, E2PB) ? 2 : 1;
}

/* Compare ProfilingBufferEnabled(). */
bool spe_buffer_enabled(CPUARMState *env)
{
    return FIELD_EX64(env->spe.pmblimitr, PMBLIMITR, E) &&
           !FIELD_EX64(env->spe.pmbsr, PMBSR, S) &&
           security_state_owns(env) &&
           arm_el_is_aa64(env, spe_buffer_owner(env));
}

/* Compare StatisticalProfilingEnabled(). */
bool arm_spe_enabled(CPUARMState *env, int el)
{
    uint64_t pmscr;
    bool tge;
    int owner;

    if (!spe_buffer_enabled(env) || !is_a64(env)) {
        return false;
    }

    tge = arm_hcr_el2_eff(env) & HCR_TGE;
    owner = spe_buffer_owner(env);
    if (el > owner || (tge && owner == 1)) {
        return false;
    }

    pmscr = el == 2 || tge ? env->spe.pmscr_el2 : env->spe.pmscr_el1;
    return pmscr & (el ? R_PMSCR_E1SPE_MASK : R_PMSCR_E0SPE_MASK);
}

void spe_update_irq(CPUARMState *env)
{
    qemu_set_irq(env_archcpu(env)->spe_interrupt,
                 FIELD_EX64(env->spe.pmbsr, PMBSR, S));
}

static CPAccessResult access_el3(CPUARMState *env)
{
    if (arm_current_el(env) < 3 && arm_feature(env, ARM_FEATURE_EL3) &&
        (!security_state_owns(env) ||
         !(FIELD_EX64(env->cp15.mdcr_el3, MDCR_EL3, NSPB) & 1))) {
        return CP_ACCESS_TRAP_EL3;
    }
    return CP_ACCESS_OK;
}

static CPAccessResult access_sampling(CPUARMState *env, const ARMCPRegInfo *ri,
                                      bool isread)
{
    if (arm_current_el(env) == 1 &&
        FIELD_EX64(arm_mdcr_el2_eff(env), MDCR_EL2, TPMS)) {
        return CP_ACCESS_TRAP_EL2;
    }
    return access_el3(env);
}

static CPAccessResult access_pmsnevfr(CPUARMState *env, const ARMCPRegInfo *ri,
                                      bool isread)
{
    CPAccessResult ret = access_sampling(env, ri, isread);

    if (env_archcpu(env)->prop_spe_v1) {
        return CP_ACCESS_UNDEFINED;
    }
    if (ret == CP_ACCESS_OK && arm_current_el(env) < 3 &&
        arm_feature(env, ARM_FEATURE_EL3) &&
        !(env->cp15.mdcr_el3 & MDCR_EL3_ENPMSN)) {
        return CP_ACCESS_TRAP_EL3;
    }
    return ret;
}

static CPAccessResult access_buffer(CPUARMState *env, const ARMCPRegInfo *ri,
                                    bool isread)
{
    if (arm_current_el(env) == 1 && arm_is_el2_enabled(env) &&
        !(FIELD_EX64(env->cp15.mdcr_el2, MDCR_EL2, E2PB) & 1)) {
        return CP_ACCESS_TRAP_EL2;
    }
    return access_el3(env);
}

static CPAccessResult access_pmscr_el2(CPUARMState *env, const ARMCPRegInfo *ri,
                                       bool isread)
{
    /* An access from EL1 is a FEAT_NV trap, which takes priority. */
    return arm_current_el(env) == 1 ? CP_ACCESS_OK : access_el3(env);
}

/*
 * A sample is completed under the settings that selected it, and before
 * software can look at the buffer. That leaves PSB CSYNC nothing to do.
 */
static uint64_t spe_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    arm_spe_complete(env);
    return CPREG_FIELD64(env, ri);
}

static void spe_write(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    arm_spe_complete(env);
    raw_write(env, ri, value);
}

static void pmscr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    uint64_t mask = R_PMSCR_E0SPE_MASK | R_PMSCR_E1SPE_MASK | R_PMSCR_CX_MASK |
                    R_PMSCR_PA_MASK | R_PMSCR_TS_MASK;

    mask = FIELD_DP64(mask, PMSCR, PCT,
                      cpu_isar_feature(aa64_ecv, env_archcpu(env)) ? 3 : 1);
    spe_write(env, ri, value & mask);
}

static void pmsicr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t value)
{
    arm_spe_complete(env);
    spe_set_counter(env, FIELD_EX64(value, PMSICR, COUNT));
}

static void pmsirr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t value)
{
    spe_write(env, ri, value & (R_PMSIRR_RND_MASK | R_PMSIRR_INTERVAL_MASK));
}

static void pmsfcr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                         uint64_t value)
{
    spe_write(env, ri, value & (R_PMSFCR_FE_MASK | R_PMSFCR_FT_MASK |
                                R_PMSFCR_FL_MASK | R_PMSFCR_FNE_MASK |
                                PMSFCR_TYPE_MASK));
}

static void event_filter_write(CPUARMState *env, const ARMCPRegInfo *ri,
                               uint64_t value)
{
    ARMCPU *cpu = env_archcpu(env);
    uint64_t mask = SPE_EV_RETIRED | SPE_EV_L1D_ACCESS | SPE_EV_L1D_REFILL |
                    SPE_EV_TLB_ACCESS | SPE_EV_TLB_WALK | SPE_EV_NOT_TAKEN |
                    SPE_EV_MISPREDICTED | SPE_EV_MISALIGNED;

    if (cpu->events) {
        mask |= SPE_EV_LLC_ACCESS | SPE_EV_LLC_MISS;
    }
    if (cpu_isar_feature(aa64_sve, cpu)) {
        mask |= SPE_EV_NOT_FULL | SPE_EV_EMPTY;
    }
    if (cpu_isar_feature(aa64_sme, cpu)) {
        mask |= SPE_EV_STREAMING;
    }
    spe_write(env, ri, value & mask);
}

static void pmslatfr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    spe_write(env, ri, value & R_PMSLATFR_MINLAT_MASK);
}

static uint64_t pmsidr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    ARMCPU *cpu = env_archcpu(env);
    uint64_t id = R_PMSIDR_FE_MASK | R_PMSIDR_FT_MASK | R_PMSIDR_FL_MASK |
                  R_PMSIDR_ARCHINST_MASK |
                  (spe_has_data_source(cpu) ? R_PMSIDR_LDS_MASK : 0) |
                  (cpu->prop_spe_v1 ? 0 : R_PMSIDR_FNE_MASK);

    id = FIELD_DP64(id, PMSIDR, MAXSIZE, SPE_RECORD_SIZE_LOG2);
    id = FIELD_DP64(id, PMSIDR, COUNTSIZE, PMSIDR_COUNTSIZE_12_BIT);
    id = FIELD_DP64(id, PMSIDR, FPF, cpu->prop_spe_fpf);
    return FIELD_DP64(id, PMSIDR, SME, cpu_isar_feature(aa64_sme, cpu));
}

static void pmblimitr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                            uint64_t value)
{
    spe_write(env, ri, value & (R_PMBLIMITR_E_MASK | R_PMBLIMITR_FM_MASK |
                                R_PMBLIMITR_LIMIT_MASK));
}

static void pmbsr_write(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    spe_write(env, ri, value & (R_PMBSR_MSS_MASK | R_PMBSR_COLL_MASK |
                                R_PMBSR_S_MASK | R_PMBSR_EA_MASK |
                                R_PMBSR_DL_MASK | R_PMBSR_EC_MASK));
    spe_update_irq(env);
}

static uint64_t pmbidr_read(CPUARMState *env, const ARMCPRegInfo *ri)
{
    int el = arm_current_el(env);
    uint64_t id = FIELD_DP64(R_PMBIDR_F_MASK, PMBIDR, ALIGN,
                             SPE_RECORD_SIZE_LOG2);

    if (el < 3 && (!security_state_owns(env) || spe_buffer_owner(env) > el)) {
        id |= R_PMBIDR_P_MASK;
    }
    return id;
}

static const ARMCPRegInfo spe_reginfo[] = {
    { .name = "PMSCR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 0,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSCR_EL1, .nv2_redirect_offset = 0x828 | NV2_REDIR_NV1,
      .writefn = pmscr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmscr_el1) },
    { .name = "PMSCR_EL2", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 4, .crn = 9, .crm = 9, .opc2 = 0,
      .access = PL2_RW, .accessfn = access_pmscr_el2, .type = ARM_CP_IO,
      .writefn = pmscr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmscr_el2) },
    { .name = "PMSNEVFR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 1,
      .access = PL1_RW, .accessfn = access_pmsnevfr, .type = ARM_CP_IO,
      .fgt = FGT_NPMSNEVFR_EL1, .nv2_redirect_offset = 0x850,
      .writefn = event_filter_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmsnevfr) },
    { .name = "PMSICR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 2,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSICR_EL1, .nv2_redirect_offset = 0x838,
      .writefn = pmsicr_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmsicr) },
    { .name = "PMSIRR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 3,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSIRR_EL1, .nv2_redirect_offset = 0x840,
      .writefn = pmsirr_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmsirr) },
    { .name = "PMSFCR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 4,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSFCR_EL1,
      .writefn = pmsfcr_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmsfcr) },
    { .name = "PMSEVFR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 5,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSEVFR_EL1, .nv2_redirect_offset = 0x830,
      .writefn = event_filter_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmsevfr) },
    { .name = "PMSLATFR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 6,
      .access = PL1_RW, .accessfn = access_sampling, .type = ARM_CP_IO,
      .fgt = FGT_PMSLATFR_EL1, .nv2_redirect_offset = 0x848,
      .writefn = pmslatfr_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmslatfr) },
    { .name = "PMSIDR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 9, .opc2 = 7,
      .access = PL1_R, .accessfn = access_sampling, .type = ARM_CP_NO_RAW,
      .fgt = FGT_PMSIDR_EL1,
      .readfn = pmsidr_read },
    { .name = "PMBLIMITR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 10, .opc2 = 0,
      .access = PL1_RW, .accessfn = access_buffer, .type = ARM_CP_IO,
      .fgt = FGT_PMBLIMITR_EL1, .nv2_redirect_offset = 0x800,
      .writefn = pmblimitr_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmblimitr) },
    { .name = "PMBPTR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 10, .opc2 = 1,
      .access = PL1_RW, .accessfn = access_buffer, .type = ARM_CP_IO,
      .fgt = FGT_PMBPTR_EL1, .nv2_redirect_offset = 0x810,
      .readfn = spe_read, .writefn = spe_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmbptr) },
    { .name = "PMBSR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 10, .opc2 = 3,
      .access = PL1_RW, .accessfn = access_buffer, .type = ARM_CP_IO,
      .fgt = FGT_PMBSR_EL1, .nv2_redirect_offset = 0x820,
      .readfn = spe_read, .writefn = pmbsr_write, .raw_writefn = raw_write,
      .fieldoffset = offsetof(CPUARMState, spe.pmbsr) },
    { .name = "PMBIDR_EL1", .state = ARM_CP_STATE_AA64,
      .opc0 = 3, .opc1 = 0, .crn = 9, .crm = 10, .opc2 = 7,
      .access = PL1_R, .type = ARM_CP_NO_RAW,
      .fgt = FGT_PMBIDR_EL1,
      .readfn = pmbidr_read },
};

static const Property spe_properties[] = {
    DEFINE_PROP_BOOL("spe", ARMCPU, prop_spe, false),
    DEFINE_PROP_BOOL("spe-fpf", ARMCPU, prop_spe_fpf, true),
    DEFINE_PROP_BOOL("spe-v1", ARMCPU, prop_spe_v1, false),
    DEFINE_PROP_UINT32("spe-fault-every", ARMCPU, prop_spe_fault_every, 0),
};

void arm_spe_add_properties(ARMCPU *cpu)
{
    for (int i = 0; i < ARRAY_SIZE(spe_properties); i++) {
        qdev_property_add_static(DEVICE(cpu), &spe_properties[i]);
    }
}

void arm_spe_realize(ARMCPU *cpu)
{
    unsigned version = cpu->prop_spe_v1 ? PMSVER_V1P1 : PMSVER_V1P2;

    cpu->prop_spe_fpf &= !cpu->prop_spe_v1;
    cpu->isar.id_aa64dfr0 = FIELD_DP64(cpu->isar.id_aa64dfr0, ID_AA64DFR0,
                                       PMSVER, cpu->prop_spe ? version : 0);
    if (!cpu->prop_spe) {
        return;
    }

    cpu->spe = g_new0(ARMSPE, 1);
    define_arm_cp_regs(cpu, spe_reginfo);
    arm_register_pre_el_change_hook(cpu, spe_pre_el_change, NULL);
    arm_register_el_change_hook(cpu, spe_post_el_change, NULL);
}

void arm_spe_power_down(ARMCPU *cpu)
{
    CPUARMState *env = &cpu->env;

    if (cpu->spe) {
        /* The enables reset to 0, and the rest to values that will not do. */
        env->spe.pmblimitr = env->spe.pmbptr = 0;
        env->spe.pmscr_el1 = env->spe.pmscr_el2 = 0;
        env->spe.pmsirr = R_PMSIRR_INTERVAL_MASK;
        env->spe.pmsfcr = R_PMSFCR_FT_MASK | R_PMSFCR_ST_MASK;
        spe_set_counter(env, UINT32_MAX);
    }
}

void arm_spe_reset(ARMCPU *cpu)
{
    if (cpu->spe) {
        *cpu->spe = (ARMSPE) {};
        /* PSCI resets a CPU without its interrupt controller. */
        spe_update_irq(&cpu->env);
    }
}

static bool spe_needed(void *opaque)
{
    ARMCPU *cpu = opaque;

    return cpu->spe != NULL;
}

/*
 * The registers migrate with all the others, and no sample is in flight
 * while the CPU is stopped.
 */
const VMStateDescription vmstate_arm_spe = {
    .name = "cpu/spe",
    .version_id = 1,
    .minimum_version_id = 1,
    .needed = spe_needed,
    .fields = (const VMStateField[]) {
        VMSTATE_UINT64(env.spe.random, ARMCPU),
        VMSTATE_END_OF_LIST()
    }
};

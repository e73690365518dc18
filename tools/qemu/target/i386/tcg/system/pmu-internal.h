/*
 * x86 performance monitoring under TCG: state, and the interface of a model
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

/*
 * Translated code only keeps running totals: of ticks, which are retired
 * instructions plus iterations of REP prefixes, of branches and of accesses.
 * x86_pmu_sync() credits what these and the clocks have gained to the
 * counters.  It runs before anything reads a counter or changes what counts,
 * and whenever a counter may have overflowed.
 *
 * All of the state belongs to the vCPU's thread.
 */

#ifndef I386_TCG_PMU_INTERNAL_H
#define I386_TCG_PMU_INTERNAL_H

#include "accel/tcg/branch-predictor.h"
#include "accel/tcg/cache-model.h"
#include "tcg/pmu.h"
#include "pmu-lbr.h"

#define X86_PMU_COUNTERS    13
#define X86_PMU_REGS        16
#define X86_PMU_WIDTH       48
#define X86_PMU_COUNT_MASK  MAKE_64BIT_MASK(0, X86_PMU_WIDTH)

/* The event select bits that Intel and AMD have in common. */
#define EVTSEL_EVENT        0xffULL
#define EVTSEL_UMASK        0xff00ULL
#define EVTSEL_USR          BIT_ULL(16)
#define EVTSEL_OS           BIT_ULL(17)
#define EVTSEL_EDGE         BIT_ULL(18)
#define EVTSEL_INT          BIT_ULL(20)
#define EVTSEL_EN           BIT_ULL(22)
#define EVTSEL_INV          BIT_ULL(23)
#define EVTSEL_CMASK_SHIFT  24

typedef enum X86PMUSource {
    X86_PMU_NOTHING,
    /* Clocks; they stop while the CPU is halted. */
    X86_PMU_CYCLES,
    X86_PMU_SLOTS,
    /* An instruction retires in one slot; these wait for the back end. */
    X86_PMU_OTHER_SLOTS,
    X86_PMU_TSC,
    X86_PMU_CRYSTAL,
    /* Events at retirement. */
    X86_PMU_INSNS,
    X86_PMU_BRANCHES,
    X86_PMU_MISSES,
    /* Loads, stores and fetches. */
    X86_PMU_ACCESSES,
} X86PMUSource;

#define X86_BR_ALL   MAKE_64BIT_MASK(0, X86_BR_KINDS)
#define X86_BR_TAKEN (X86_BR_ALL & ~BIT(X86_BR_NOT_TAKEN))
#define X86_BR_COND  (BIT(X86_BR_JCC) | BIT(X86_BR_NOT_TAKEN))
#define X86_BR_INDIRECT (BIT(X86_BR_JMP_IND) | BIT(X86_BR_CALL_IND))
#define X86_BR_CALLS (BIT(X86_BR_CALL) | BIT(X86_BR_CALL_IND))

typedef struct X86PMUEvent {
    X86PMUSource source;
    /* A bitmap of X86BranchKind, or for accesses of their outcomes. */
    uint64_t kinds;
} X86PMUEvent;

/* A sampled instruction. */
typedef struct X86PMUOp {
    target_ulong ip;
    /* It has retired once the ticks have reached this. */
    uint64_t end_tick;

    bool is_branch;
    bool missed;
    X86BranchKind kind;
    target_ulong target;

    /* Its first load or store, unless the counter's event picked another. */
    bool has_access;
    CacheAccess access;
} X86PMUOp;

/* What a counter makes of its event, given CMASK, INV and EDGE. */
typedef enum X86PMUTally {
    X86_PMU_EACH,
    X86_PMU_CYCLES_WITHOUT,
    X86_PMU_STARTS,
} X86PMUTally;

typedef struct X86PMUCounter {
    uint64_t value;
    uint64_t select;
    /* For X86_PMU_STARTS: the clock was counting in the last interval. */
    bool asserted;
    /* It was precise as it overflowed, and its next event will be sampled. */
    bool armed;
    /* While it is in X86PMU::triggered. */
    X86PMUOp op;

    /* Set by x86_pmu_program(). */
    X86PMUEvent event;
    X86PMUTally tally;
    bool interrupt;
    bool precise;
    /* Whether it counts now, at CPL 0 and above 0. */
    bool counts[2];
} X86PMUCounter;

typedef struct X86PMU X86PMU;

typedef struct X86CPUIDRegs {
    uint32_t *eax, *ebx, *ecx, *edx;
} X86CPUIDRegs;

/* How to access one MSR. */
typedef struct X86PMUMsr {
    /* The storage, unless there are functions. */
    uint64_t *reg;
    uint64_t (*read)(X86PMU *pmu);
    /* A write disarms this counter. */
    X86PMUCounter *counter;
    void (*write)(X86PMU *pmu, uint64_t *reg, uint64_t val);
    /* Bits that a write drops, and bits that make it fault. */
    uint64_t ignored;
    uint64_t reserved;
    /* A write faults unless the value is a canonical address, or accepted. */
    bool address;
    bool (*accepts)(uint64_t val);
    bool read_only;
    /* Any access faults. */
    bool absent;
} X86PMUMsr;

typedef struct X86PMUModel {
    /* Identifies the model in the migration stream. */
    uint32_t id;
    bool (*matches)(unsigned family, unsigned model, CPUX86State *env);
    /* Those that it turns on, and those that the user may. */
    FeatureWordArray features;
    FeatureWordArray optional_features;

    /* Return false if the MSR has nothing to do with the PMU. */
    bool (*find_msr)(X86PMU *pmu, uint32_t index, X86PMUMsr *msr);
    /* What RDPMC reads. */
    void (*find_pmc)(X86PMU *pmu, uint32_t index, X86PMUMsr *msr);
    /* Call x86_pmu_program() for each counter, and set up the LBR. */
    void (*configure)(X86PMU *pmu);

    /* The rest is optional. */

    bool (*realize)(X86PMU *pmu, Error **errp);
    void (*cpuid)(X86PMU *pmu, uint32_t leaf, uint32_t subleaf,
                  X86CPUIDRegs r);
    void (*reset)(X86PMU *pmu);
    /* The bitmap @counters has overflowed; @pmi if that interrupts. */
    void (*overflow)(X86PMU *pmu, unsigned counters, bool pmi);
    /*
     * The op of the precise counter @n has retired, and the CPU is at the next
     * instruction.  Reload the counter, and return whether to raise a PMI.
     */
    bool (*sample)(X86PMU *pmu, unsigned n);
    void (*debug_exception)(X86PMU *pmu);
    /* Delivering a PMI masks the local APIC's entry for it. */
    bool pmi_masks_lvt;
} X86PMUModel;

struct X86PMU {
    CPUX86State *env;
    const X86PMUModel *model;
    uint32_t model_id;
    unsigned cpu_family;
    unsigned cpu_model;
    unsigned slots_per_cycle;
    const struct IntelCore *intel;
    /* What CPUID says of the caches; Intel describes level 2 twice. */
    CPUCacheInfo cache_info[5];
    /* NULL until an access is counted. */
    CacheModel *caches;

    /* RESET clears everything from here on. */
    struct {} start_reset_fields;

    X86PMUCounter counter[X86_PMU_COUNTERS];
    uint64_t aperf;
    uint64_t mperf;
    uint64_t global_ctrl;
    uint64_t global_status;
    uint64_t debugctl;
    X86LBR lbr;
    /* The model's other registers, in an order of its own. */
    uint64_t reg[X86_PMU_REGS];

    /* The state of the CPU since the last sync. */
    bool running;
    bool user;
    uint32_t mode;
    /* The HF_PMU_* flags that the configuration calls for. */
    uint32_t hflags;
    /* Some counter is enabled, or the LBR is. */
    bool in_use;
    bool counts_branches;
    /* The counters that have an event. */
    unsigned programmed;
    /* The armed counters that count now, and those that have found their op. */
    unsigned waiting;
    unsigned triggered;
    /* The line of code that was fetched last, or 0 after a branch. */
    vaddr fetched;
    /* The ticks at the last x86_pmu_update(). */
    uint64_t update_ticks;

    /* The totals at the last sync. */
    uint64_t ticks;
    uint64_t rep_ticks;
    int64_t ns;
    uint64_t tsc;
    /* Billionths of a core cycle that have not been counted yet. */
    uint32_t cycle_fraction;
    /* Since the last sync. */
    uint64_t branches[X86_BR_KINDS];
    uint64_t misses[X86_BR_KINDS];
    uint64_t accesses[CACHE_OUTCOMES];

    /* No interrupt can be due before one of these is reached or runs out. */
    uint64_t tick_limit;
    int64_t ns_limit;
    uint64_t branches_left;
    uint64_t misses_left;
    uint64_t accesses_left;
    /* The outcomes that count against accesses_left. */
    uint64_t limited_outcomes;
    /* Ticks for which a PMI goes on waiting for the APIC to be unmasked. */
    uint32_t pmi_hold;

    BranchPredictor predictor;
};

/* pmu-cpu.c */
void x86_pmu_register_model(const X86PMUModel *model);

/* pmu.c */

/*
 * Set what counter @n counts.  @select has the common layout; @allowed is
 * false while a control outside of it stops the counter.  An overflow of a
 * @precise counter does not interrupt, but leads to X86PMUModel::sample.
 */
void x86_pmu_program(X86PMU *pmu, unsigned n, X86PMUEvent event,
                     uint64_t select, bool allowed, bool precise);

/* Have translated code report branches, or branches and accesses. */
void x86_pmu_watch_branches(X86PMU *pmu);
void x86_pmu_watch_accesses(X86PMU *pmu);

/* Raise a PMI; call x86_pmu_update() afterwards. */
void x86_pmu_raise(X86PMU *pmu);

/*
 * Bring the counters up to date.  With icount this is only possible outside
 * a TB or in its last instruction.  If @retiring, that instruction can no
 * longer fault, and is counted now.
 */
void x86_pmu_sync(X86PMU *pmu, bool retiring);

/* Call after a sync and any change to the registers, or to the CPU's mode. */
void x86_pmu_update(X86PMU *pmu);

/* Sync and update, if the mode of the CPU has changed. */
void x86_pmu_follow_mode(X86PMU *pmu);

/* Have the next TB sync before it executes anything. */
static inline void x86_pmu_sync_soon(X86PMU *pmu)
{
    pmu->tick_limit = pmu->env->pmu_tick_limit = 0;
}

/* pmu-precise.c */

/* Whether @c, once armed, samples the next instruction, whatever that is. */
bool x86_pmu_steps(const X86PMUCounter *c);

/*
 * Call between two instructions, after a sync.  Sample the ops that have
 * retired.  If the CPU is going on, pick the next instruction where one is
 * wanted; otherwise give up the ops that have not.
 */
void x86_pmu_sample(X86PMU *pmu, bool going_on);

/* Call these only while X86PMU::waiting has a counter. */
void x86_pmu_note_branch(X86PMU *pmu, X86BranchKind kind, target_ulong from,
                         target_ulong to, bool missed);
void x86_pmu_note_access(X86PMU *pmu, target_ulong ip,
                         const CacheAccess *access);

/* Restart the sampled counter @n at @value. */
void x86_pmu_reload(X86PMU *pmu, unsigned n, uint64_t value);

#endif /* I386_TCG_PMU_INTERNAL_H */

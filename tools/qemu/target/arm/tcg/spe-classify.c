/*
 * Arm Statistical Profiling Extension: what a sampled instruction does
 *
 * This runs just before the instruction, so the registers that give its
 * address, condition and predicate still hold its inputs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "cpu.h"
#include "cpu-features.h"
#include "exec/helper-proto.h"
#include "internals.h"
#include "spe-internal.h"

/* Subclasses of SPE_CLASS_OTHER */
#define OTHER_COND          0x01
#define OTHER_FP            0x02
#define OTHER_ASE           0x04
#define OTHER_SVE           0x08
#define OTHER_SME           0x88

/* Subclasses of SPE_CLASS_LDST */
#define LDST_STORE          0x01
#define LDST_GENERAL        0x00
#define LDST_SIMD_FP        0x04
#define LDST_UNSPECIFIED    0x10
#define LDST_TAG            0x14
#define LDST_COPY           0x20
#define LDST_SET            0x24
#define LDST_EXTENDED       0x02
#define LDST_EXT_AT         0x04
#define LDST_EXT_EXCL       0x08
#define LDST_EXT_AR         0x10
#define LDST_SVE            0x08
#define LDST_SVE_SG         0x80

/* In both OTHER_SVE and LDST_SVE */
#define SVE_PRED            0x04
#define SVE_EVL_SHIFT       4
#define SVE_EVL_MAX         7

#define SME_ETS_WHOLE_ARRAY 15

/* Subclasses of SPE_CLASS_BRANCH */
#define BRANCH_COND         0x01
#define BRANCH_INDIRECT     0x02

/* Nominal cycles from issue to completion */
#define LATENCY_SIMPLE      1
#define LATENCY_SIMD_FP     3
#define LATENCY_SME         8
#define LATENCY_STORE       2
#define LATENCY_LOAD        4
#define LATENCY_ATOMIC      12
#define LATENCY_MISALIGNED  1

/* The idx field of the load and store patterns */
#define IDX_POST            1
#define IDX_PRE             3

typedef struct DisasContext {
    CPUARMState *env;
    uint64_t pc;
    bool copy_as_load;
    SPEOp op;
} DisasContext;

static int plus_2(DisasContext *s, int x)
{
    return x + 2;
}

static int tsz_esz(DisasContext *s, int tsz)
{
    return 31 - clz32(tsz | 1);
}

/* In dtype, a sign-extending load has both of its sizes inverted. */
static int dtype_esz(DisasContext *s, int dtype)
{
    return dtype >> 2 <= (dtype & 3) ? dtype & 3 : ~dtype & 3;
}

static int dtype_msz(DisasContext *s, int dtype)
{
    return dtype >> 2 <= (dtype & 3) ? dtype >> 2 : 3 - (dtype >> 2);
}

#include "decode-spe.c.inc"

static uint64_t reg_or_sp(DisasContext *s, int n)
{
    return s->env->xregs[n];
}

static uint64_t reg_or_zero(DisasContext *s, int n)
{
    return n == 31 ? 0 : s->env->xregs[n];
}

static bool condition_holds(DisasContext *s, int cond)
{
    uint32_t pstate = pstate_read(s->env);
    bool n = pstate & PSTATE_N, z = pstate & PSTATE_Z;
    bool c = pstate & PSTATE_C, v = pstate & PSTATE_V;
    const bool even[] = { z, c, n, v, c && !z, n == v, n == v && !z };

    return cond >= 14 || even[cond >> 1] != (cond & 1);
}

/*
 * Branches
 */

static bool branch(DisasContext *s, int subclass, bool taken)
{
    s->op.class = SPE_CLASS_BRANCH;
    s->op.subclass = subclass;
    s->op.type = R_PMSFCR_B_MASK;
    s->op.events |= taken ? 0 : SPE_EV_NOT_TAKEN;
    return true;
}

static bool trans_B(DisasContext *s, arg_B *a)
{
    return branch(s, 0, true);
}

static bool trans_BR(DisasContext *s, arg_BR *a)
{
    return branch(s, BRANCH_INDIRECT, true);
}

static bool trans_B_cond(DisasContext *s, arg_B_cond *a)
{
    return branch(s, BRANCH_COND, condition_holds(s, a->cond));
}

static bool trans_CBZ(DisasContext *s, arg_CBZ *a)
{
    bool nonzero = extract64(reg_or_zero(s, a->rt), 0, a->sf ? 64 : 32);

    return branch(s, BRANCH_COND, nonzero == a->nz);
}

static bool trans_TBZ(DisasContext *s, arg_TBZ *a)
{
    bool nonzero = extract64(reg_or_zero(s, a->rt), a->bit, 1);

    return branch(s, BRANCH_COND, nonzero == a->nz);
}

/*
 * Data processing, other than SVE and SME
 */

static bool other(DisasContext *s, int subclass, int latency)
{
    s->op.subclass = subclass;
    s->op.latency = latency;
    return true;
}

/* Without FEAT_SPE_FPF, the ASE and FP bits read as zero. */
static int ase_fp_bits(DisasContext *s, bool ase, bool fp)
{
    if (!env_archcpu(s->env)->prop_spe_fpf) {
        return 0;
    }
    return (ase ? OTHER_ASE : 0) | (fp ? OTHER_FP : 0);
}

static bool trans_OTHER(DisasContext *s, arg_OTHER *a)
{
    return other(s, 0, LATENCY_SIMPLE);
}

static bool trans_COND(DisasContext *s, arg_COND *a)
{
    s->op.events |= condition_holds(s, a->cond) ? 0 : SPE_EV_NOT_TAKEN;
    return other(s, OTHER_COND | ase_fp_bits(s, false, a->fp),
                 a->fp ? LATENCY_SIMD_FP : LATENCY_SIMPLE);
}

static bool trans_SIMD(DisasContext *s, arg_SIMD *a)
{
    return other(s, ase_fp_bits(s, !a->scalar, a->fp), LATENCY_SIMD_FP);
}

/*
 * Loads and stores, other than SVE and SME
 */

/* An access to elements of 1 << @size bytes. There are no caches to miss. */
static bool access_at(DisasContext *s, int subclass, bool store, uint64_t vaddr,
                      int size)
{
    s->op.class = SPE_CLASS_LDST;
    s->op.subclass = subclass | (store ? LDST_STORE : 0);
    s->op.type = store ? R_PMSFCR_ST_MASK : R_PMSFCR_LD_MASK;
    s->op.vaddr = vaddr;
    if (s->op.events & SPE_EV_EMPTY) {
        return true;
    }

    s->op.events |= SPE_EV_L1D_ACCESS | SPE_EV_TLB_ACCESS;
    s->op.latency = store ? LATENCY_STORE : LATENCY_LOAD;
    if (!QEMU_IS_ALIGNED(vaddr, 1 << size)) {
        s->op.events |= SPE_EV_MISALIGNED;
        s->op.latency += LATENCY_MISALIGNED;
    }
    return true;
}

/* The address of the forms with a base register and an immediate offset */
static uint64_t indexed(DisasContext *s, int rn, int64_t offset, int idx)
{
    s->op.taggable = rn != 31 || idx == IDX_POST || idx == IDX_PRE;
    return reg_or_sp(s, rn) + (idx == IDX_POST ? 0 : offset);
}

static int register_class(bool v)
{
    return v ? LDST_SIMD_FP : LDST_GENERAL;
}

static int single_size(bool v, int sz, int opc)
{
    return v && (opc & 2) ? MO_128 : sz;
}

static bool single(DisasContext *s, bool v, int sz, int opc, uint64_t vaddr)
{
    return access_at(s, register_class(v), v ? !(opc & 1) : !opc, vaddr,
                     single_size(v, sz, opc));
}

static bool trans_LDST_imm(DisasContext *s, arg_ldst *a)
{
    return single(s, a->v, a->sz, a->opc, indexed(s, a->rn, a->imm, a->idx));
}

static bool trans_LDST_scaled(DisasContext *s, arg_ldst *a)
{
    a->imm <<= single_size(a->v, a->sz, a->opc);
    return trans_LDST_imm(s, a);
}

static bool trans_LDST_reg(DisasContext *s, arg_LDST_reg *a)
{
    uint64_t offset = reg_or_zero(s, a->rm);

    if (!(a->opt & 1)) {
        offset = a->opt & 4 ? sextract64(offset, 0, 32) : (uint32_t)offset;
    }
    if (a->s) {
        offset <<= single_size(a->v, a->sz, a->opc);
    }
    return single(s, a->v, a->sz, a->opc, reg_or_sp(s, a->rn) + offset);
}

static bool trans_LD_literal(DisasContext *s, arg_LD_literal *a)
{
    s->op.taggable = false;
    return access_at(s, register_class(a->v), false, s->pc + a->imm * 4,
                     MO_32 + (a->v ? a->opc : a->opc & 1));
}

static bool trans_LDRA(DisasContext *s, arg_LDRA *a)
{
    uint64_t base = indexed(s, a->rn, 0, a->w ? IDX_PRE : 0);

    return access_at(s, LDST_GENERAL, false,
                     helper_xpacd(s->env, base) + a->imm * 8, MO_64);
}

static bool trans_PAIR(DisasContext *s, arg_pair *a)
{
    return access_at(s, register_class(a->v), !a->ld,
                     indexed(s, a->rn, a->imm * (1 << a->sz), a->idx), a->sz);
}

static bool trans_STRUCTURE(DisasContext *s, arg_STRUCTURE *a)
{
    return access_at(s, LDST_SIMD_FP, !a->ld,
                     indexed(s, a->rn, 0, a->w ? IDX_POST : 0), MO_8);
}

static bool trans_EXCLUSIVE(DisasContext *s, arg_EXCLUSIVE *a)
{
    int subclass = LDST_EXTENDED | LDST_EXT_EXCL | (a->ar ? LDST_EXT_AR : 0);

    return access_at(s, subclass, !a->ld, indexed(s, a->rn, 0, 0), a->sz);
}

static bool trans_ORDERED(DisasContext *s, arg_ORDERED *a)
{
    return access_at(s, LDST_EXTENDED | LDST_EXT_AR, !a->opc,
                     indexed(s, a->rn, a->imm, 0), a->sz);
}

/* An atomic that returns a value is a load, but passes the store filter too. */
static bool atomic(DisasContext *s, int rn, int sz, bool ordered, bool returns)
{
    access_at(s, LDST_EXTENDED | LDST_EXT_AT | (ordered ? LDST_EXT_AR : 0),
              !returns, indexed(s, rn, 0, 0), sz);
    s->op.type |= R_PMSFCR_ST_MASK;
    s->op.latency = LATENCY_ATOMIC;
    return true;
}

static bool trans_CAS(DisasContext *s, arg_CAS *a)
{
    return atomic(s, a->rn, a->sz, a->a || a->r, true);
}

static bool trans_ATOMIC(DisasContext *s, arg_ATOMIC *a)
{
    bool returns = a->rt != 31;

    return atomic(s, a->rn, a->sz, (a->a && returns) || a->r,
                  returns || a->swp);
}

static bool tag_access(DisasContext *s, bool store, int rn, int imm, int idx)
{
    uint64_t vaddr = indexed(s, rn, imm * TAG_GRANULE, idx);

    s->op.taggable = false;
    return access_at(s, LDST_TAG, store, vaddr, MO_8);
}

static bool trans_TAG(DisasContext *s, arg_TAG *a)
{
    return tag_access(s, a->idx || !(a->opc & 1), a->rn, a->imm, a->idx);
}

static bool trans_STGP(DisasContext *s, arg_STGP *a)
{
    return tag_access(s, true, a->rn, a->imm, a->idx);
}

static bool trans_DC_ZVA(DisasContext *s, arg_DC_ZVA *a)
{
    return access_at(s, LDST_UNSPECIFIED, true, reg_or_zero(s, a->rt), MO_8);
}

/*
 * QEMU implements option A of FEAT_MOPS: after the prologue, Xn is the
 * offset of what remains to do, negative forwards and positive backwards.
 */
static uint64_t mops_address(DisasContext *s, int stage, int reg, int rn)
{
    int64_t size = stage ? reg_or_zero(s, rn) : 0;

    return reg_or_zero(s, reg) + size - (size > 0);
}

static bool trans_SET(DisasContext *s, arg_SET *a)
{
    return access_at(s, LDST_SET, true, mops_address(s, a->stage, a->rd, a->rn),
                     MO_8);
}

static bool trans_CPY(DisasContext *s, arg_CPY *a)
{
    int reg = s->copy_as_load ? a->rs : a->rd;

    return access_at(s, LDST_COPY, !s->copy_as_load,
                     mops_address(s, a->stage, reg, a->rn), MO_8);
}

/*
 * SVE and SME
 */

/* The current and the streaming vector length, in bytes */
static int vl(DisasContext *s)
{
    return (sve_vqm1_for_el(s->env, arm_current_el(s->env)) + 1) * 16;
}

static int svl(DisasContext *s)
{
    return (sve_vqm1_for_el_sm(s->env, arm_current_el(s->env), true) + 1) * 16;
}

/* Both length fields round up to a power of two. */
static int log2_ceil(uint32_t bytes)
{
    return ctz32(pow2ceil(bytes));
}

static int evl_bits(int bytes)
{
    return MIN(log2_ceil(bytes / 4), SVE_EVL_MAX) << SVE_EVL_SHIFT;
}

/* The active elements of a predicate */
typedef struct Active {
    int count;
    /* Zero if none is active */
    int first;
} Active;

/* Look at as much of predicate @pg as governs @bytes of a vector. */
static Active read_predicate(DisasContext *s, int pg, int esz, int bytes)
{
    const uint64_t *p = s->env->vfp.pregs[pg].p;
    Active active = {};

    for (int bit = 0; bit < bytes; bit += 64) {
        uint64_t word = p[bit / 64] & pred_esz_masks[esz] &
                        MAKE_64BIT_MASK(0, MIN(bytes - bit, 64));

        if (word && !active.count) {
            active.first = (bit + ctz64(word)) >> esz;
        }
        active.count += ctpop64(word);
    }
    return active;
}

/* An empty predicate is not full either, so it raises both events. */
static void predicate_events(DisasContext *s, int active, int elements)
{
    s->op.events |= active < elements ? SPE_EV_NOT_FULL : 0;
    s->op.events |= active ? 0 : SPE_EV_EMPTY;
}

static Active governed_by(DisasContext *s, int pg, int esz, int bytes)
{
    Active active = read_predicate(s, pg, esz, bytes);

    predicate_events(s, active.count, bytes >> esz);
    return active;
}

static bool sve(DisasContext *s, bool fp, int pred)
{
    return other(s, OTHER_SVE | evl_bits(vl(s)) | pred | (fp ? OTHER_FP : 0),
                 LATENCY_SIMD_FP);
}

static bool trans_SVE(DisasContext *s, arg_SVE *a)
{
    return sve(s, a->fp, 0);
}

static bool trans_SVE_masked(DisasContext *s, arg_SVE_masked *a)
{
    governed_by(s, a->pg, a->esz, vl(s));
    return sve(s, a->fp, SVE_PRED);
}

static bool trans_SVE_governed(DisasContext *s, arg_SVE_governed *a)
{
    governed_by(s, a->pg, a->esz, vl(s));
    return sve(s, a->fp, 0);
}

static int masked_ldst(int bytes)
{
    return LDST_SVE | SVE_PRED | evl_bits(bytes);
}

static bool trans_SVE_LDR(DisasContext *s, arg_SVE_LDR *a)
{
    int bytes = a->z ? vl(s) : vl(s) / 8;

    return access_at(s, LDST_SVE | evl_bits(vl(s)), a->st,
                     indexed(s, a->rn, a->imm * bytes, 0), MO_8);
}

static bool trans_SVE_LD1R(DisasContext *s, arg_SVE_LD1R *a)
{
    int msz = dtype_msz(s, a->dtype);

    governed_by(s, a->pg, dtype_esz(s, a->dtype), vl(s));
    return access_at(s, masked_ldst(vl(s)), false,
                     indexed(s, a->rn, a->imm << msz, 0), msz);
}

static bool trans_SVE_LD1RQ(DisasContext *s, arg_SVE_LD1RQ *a)
{
    int bytes = 16 << a->o;
    Active active = governed_by(s, a->pg, a->msz, bytes);
    uint64_t index = reg_or_zero(s, a->rm) + active.first;

    return access_at(s, masked_ldst(vl(s)), false,
                     reg_or_sp(s, a->rn) + a->imm * bytes + (index << a->msz),
                     a->msz);
}

static bool trans_SVE_contig(DisasContext *s, arg_contig *a)
{
    int bytes = vl(s), vectors = a->nreg + 1;
    Active active = governed_by(s, a->pg, a->esz, bytes);
    uint64_t index = reg_or_zero(s, a->rm) +
                     (a->imm * (bytes >> a->esz) + active.first) * vectors;
    /* FEAT_SPE_SME counts all the vectors; without it, EVL is that of one. */
    bool all = cpu_isar_feature(aa64_sme, env_archcpu(s->env));

    return access_at(s, masked_ldst(all ? bytes * vectors : bytes), a->st,
                     reg_or_sp(s, a->rn) + (index << a->msz), a->msz);
}

static uint64_t vector_element(DisasContext *s, int z, int esz, int index)
{
    const uint64_t *d = s->env->vfp.zregs[z].d;

    if (esz == MO_64) {
        return d[index];
    }
    return extract64(d[index / 2], index % 2 * 32, 32);
}

/* Each element after the first takes another cycle. */
static bool gather_scatter(DisasContext *s, Active active, bool store,
                           uint64_t vaddr, int msz)
{
    access_at(s, masked_ldst(vl(s)) | LDST_SVE_SG, store, vaddr, msz);
    s->op.latency += MAX(active.count - 1, 0);
    return true;
}

static bool trans_SVE_scatter(DisasContext *s, arg_scatter *a)
{
    Active active = governed_by(s, a->pg, a->esz, vl(s));
    uint64_t offset = vector_element(s, a->rm, a->esz, active.first);

    if (a->xs < 2) {
        offset = a->xs ? sextract64(offset, 0, 32) : (uint32_t)offset;
    }
    if (a->scale) {
        offset <<= a->msz;
    }
    return gather_scatter(s, active, a->st, reg_or_sp(s, a->rn) + offset,
                          a->msz);
}

static bool trans_SVE_vbase(DisasContext *s, arg_vector_base *a)
{
    Active active = governed_by(s, a->pg, a->esz, vl(s));
    uint64_t base = vector_element(s, a->zn, a->esz, active.first);

    return gather_scatter(s, active, a->st,
                          base + reg_or_zero(s, a->rm) + (a->imm << a->msz),
                          a->msz);
}

/* ETS has its top three bits where SVE has EVL, and the last in bit 2. */
static bool sme(DisasContext *s, int ets, bool fp)
{
    return other(s, OTHER_SME | (ets >> 1) << 4 | (ets & 1) << 2 |
                 (fp ? OTHER_FP : 0), LATENCY_SME);
}

static bool trans_SME_ZERO(DisasContext *s, arg_SME_ZERO *a)
{
    return sme(s, SME_ETS_WHOLE_ARRAY, false);
}

static bool trans_SME_MOVA(DisasContext *s, arg_SME_MOVA *a)
{
    governed_by(s, a->pg, a->esz, svl(s));
    return sme(s, log2_ceil(svl(s) / 16), false);
}

static bool trans_SME_tile(DisasContext *s, arg_tile *a)
{
    int bytes = svl(s);

    predicate_events(s, read_predicate(s, a->pn, a->esz, bytes).count +
                     read_predicate(s, a->pm, a->esz, bytes).count,
                     2 * (bytes >> a->esz));
    return sme(s, log2_ceil(bytes / 16 * (bytes >> a->tile_esz)), a->fp);
}

static bool trans_SME_LD1(DisasContext *s, arg_SME_LD1 *a)
{
    Active active = governed_by(s, a->pg, a->esz, svl(s));
    uint64_t index = reg_or_zero(s, a->rm) + active.first;

    return access_at(s, masked_ldst(svl(s)), a->st,
                     reg_or_sp(s, a->rn) + (index << a->esz), a->esz);
}

static bool trans_SME_LDR(DisasContext *s, arg_SME_LDR *a)
{
    return access_at(s, LDST_SVE | evl_bits(svl(s)), a->st,
                     indexed(s, a->rn, a->imm * svl(s), 0), MO_8);
}

SPEOp spe_classify(CPUARMState *env, uint64_t pc, uint32_t insn,
                   bool copy_as_load)
{
    DisasContext s = {
        .env = env,
        .pc = pc,
        .copy_as_load = copy_as_load,
        .op = {
            .class = SPE_CLASS_OTHER,
            .events = FIELD_EX64(env->svcr, SVCR, SM) ? SPE_EV_STREAMING : 0,
            .latency = LATENCY_SIMPLE,
            .taggable = true,
        },
    };

    decode_spe(&s, insn);
    s.op.latency += SPE_LATENCY_ISSUE;
    return s.op;
}

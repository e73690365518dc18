/*
 * Arm Statistical Profiling Extension: the interval counter in generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_TRANSLATE_SPE_H
#define TARGET_ARM_TRANSLATE_SPE_H

#ifdef CONFIG_USER_ONLY

static inline void gen_spe_tb_start(DisasContext *s)
{
}

static inline void gen_spe_insn(DisasContext *s)
{
}

static inline void gen_spe_tb_stop(DisasContext *s)
{
}

#else

/* Call these only if DisasContext::spe_active is set. */
void gen_spe_tb_start(DisasContext *s);
void gen_spe_insn(DisasContext *s);
void gen_spe_tb_stop(DisasContext *s);

#endif

#endif /* TARGET_ARM_TRANSLATE_SPE_H */

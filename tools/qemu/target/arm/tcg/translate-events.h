/*
 * Arm PMU events in generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef TARGET_ARM_TRANSLATE_EVENTS_H
#define TARGET_ARM_TRANSLATE_EVENTS_H

#ifdef CONFIG_USER_ONLY

static inline void gen_events_insn_start(DisasContext *s)
{
}

static inline void gen_events_insn_end(DisasContext *s)
{
}

static inline void gen_events_tb_stop(DisasContext *s)
{
}

#else

/* Call these only if DisasContext::watch is set. */
void gen_events_insn_start(DisasContext *s);
void gen_events_insn_end(DisasContext *s);
void gen_events_tb_stop(DisasContext *s);

#endif

#endif /* TARGET_ARM_TRANSLATE_EVENTS_H */

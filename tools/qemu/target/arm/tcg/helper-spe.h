/*
 * Arm Statistical Profiling Extension: helpers for generated code
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

DEF_HELPER_FLAGS_2(spe_block, TCG_CALL_NO_WG, i32, env, i32)
DEF_HELPER_FLAGS_3(spe_insn, TCG_CALL_NO_WG, void, env, i32, i32)

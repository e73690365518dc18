/*
 * Taking interrupts in the middle of translation blocks: the helper
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

DEF_HELPER_FLAGS_2(irq_skid, TCG_CALL_NO_RWG, i32, env, i32)

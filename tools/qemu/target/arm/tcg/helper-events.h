/*
 * Helpers of the Arm PMU's events
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

DEF_HELPER_FLAGS_3(events_block, TCG_CALL_NO_WG, void, env, i32, i32)
DEF_HELPER_FLAGS_2(events_fetch, TCG_CALL_NO_WG, void, env, i32)
DEF_HELPER_FLAGS_4(events_access, TCG_CALL_NO_WG, void, env, i64, i32, i32)

/*
 * Generating code for each load and store of a translated instruction
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#ifndef ACCEL_TCG_WATCH_ACCESSES_H
#define ACCEL_TCG_WATCH_ACCESSES_H

#include "exec/memopidx.h"
#include "tcg/tcg.h"

typedef void GenAccessFn(void *opaque, TCGv_i64 addr, MemOpIdx oi, bool store);

/*
 * Call @gen for each guest load and store that was emitted after @after, and
 * return whether there was any.  What @gen emits runs once the access has
 * succeeded.  Accesses that helpers make are not seen.
 */
bool gen_watch_accesses(TCGOp *after, GenAccessFn *gen, void *opaque);

#endif /* ACCEL_TCG_WATCH_ACCESSES_H */

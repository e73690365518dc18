// SPDX-License-Identifier: GPL-2.0
/* Estimates of operations and lanes, from samples that have PERF_SAMPLE_SIMD_OP. */
#include "simd-tally.h"

#include <math.h>

#include "sample.h"
#include "simd-op.h"

#define TOLERANCE	0.01

const unsigned int simd_precisions[NR_PRECISIONS] = { 8, 16, 32, 64, 80 };

static void simd_work__merge(struct simd_work *work, const struct simd_work *other)
{
	work->samples += other->samples;
	work->all += other->all;
	work->squares += other->squares;
	work->packed += other->packed;
	work->unsure_packed += other->unsure_packed;
	work->unsure_serial += other->unsure_serial;
}

void simd_tally__merge(struct simd_tally *tally, const struct simd_tally *other)
{
	tally->samples += other->samples;
	tally->unknown += other->unknown;
	tally->period += other->period;
	for (int i = 0; i < NR_PRECISIONS; i++)
		simd_work__merge(&tally->fp[i], &other->fp[i]);
	simd_work__merge(&tally->integer, &other->integer);
	tally->plain += other->plain;
	tally->lanes += other->lanes;
	tally->active += other->active;
	tally->unsure_active += other->unsure_active;
	if (other->widest.isa && (!tally->widest.isa || other->widest.width > tally->widest.width))
		tally->widest = other->widest;
}

void simd_tally__add(struct simd_tally *tally, const struct perf_sample *sample)
{
	union perf_simd_op op = sample->simd_op;
	bool is_sure = simd_op__knows_active(op), is_packed = op.lanes > 1 && !op.serial;
	double period = sample->period ?: 1, active = period * (is_sure ? op.active : op.lanes);
	double operations = active * (1 + op.fused);
	struct simd_tally one = {
		.samples = 1, .unknown = !op.kind, .period = period, .widest = sample->simd_flags,
		.plain = op.kind == PERF_SIMD_OP_KIND_NONE ? period : 0,
	};
	struct simd_work work = {
		.samples = 1, .all = operations, .squares = operations * operations,
		.packed = is_packed ? operations : 0,
		.unsure_packed = is_packed && !is_sure ? operations : 0,
		.unsure_serial = op.serial && !is_sure ? operations : 0,
	};
	int precision = 0;

	while (precision < NR_PRECISIONS - 1 && simd_precisions[precision] < op.element)
		precision++;

	if (op.lanes && op.kind == PERF_SIMD_OP_KIND_FP)
		one.fp[precision] = work;
	else if (op.lanes && op.kind == PERF_SIMD_OP_KIND_INT)
		one.integer = work;

	if (op.lanes > 1) {
		one.lanes = period * op.lanes;
		one.active = active;
		one.unsure_active = is_sure ? 0 : active;
	}
	simd_tally__merge(tally, &one);
}

struct simd_work simd_tally__fp(const struct simd_tally *tally)
{
	struct simd_work sum = {};

	for (int i = 0; i < NR_PRECISIONS; i++)
		simd_work__merge(&sum, &tally->fp[i]);
	return sum;
}

double simd_tally__lane_use(const struct simd_tally *tally)
{
	return tally->unsure_active > TOLERANCE * tally->lanes ? NAN : tally->active / tally->lanes;
}

/* Beside @work there are @scalar more operations. */
double simd_work__packed(const struct simd_work *work, double scalar)
{
	double all = work->all + scalar;
	double least = (work->packed - work->unsure_packed) / (all - work->unsure_packed);
	double most = work->packed / (all - work->unsure_serial);

	/* A bound is NaN if all is unsure and of one sort, which no mask changes. */
	return most - least > TOLERANCE ? NAN : work->packed / all;
}

double simd_work__count(const struct simd_work *work)
{
	return work->unsure_packed + work->unsure_serial > TOLERANCE * work->all ? NAN : work->all;
}

/* The relative error that 19 in 20 recordings stay within, if the event has so many @samples. */
double simd_work__error(const struct simd_work *work, u64 samples)
{
	/* One more sample without such work, lest a few that are all alike look exact. */
	return 1.96 * sqrt(work->squares - work->all * work->all / (samples + 1)) / work->all;
}

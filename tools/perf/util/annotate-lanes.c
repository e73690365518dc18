// SPDX-License-Identifier: GPL-2.0
/* The lanes of each sampled instruction, and how many were active, for its annotation. */
#include "annotate-lanes.h"

#include <pthread.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "intlist.h"
#include "sample.h"
#include "simd-op.h"
#include "symbol.h"

struct instruction {
	union perf_simd_op op;
	/* Sums over the samples that know how many were active, by their periods. */
	double lanes, active;
};

/* From a symbol to a list from an offset to its struct instruction. */
static struct intlist *symbols;
/* perf top draws in one thread what it counts in another. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct instruction *findnew(const struct symbol *sym, u64 offset)
{
	struct int_node *node;

	symbols = symbols ?: intlist__new(NULL);
	node = symbols ? intlist__findnew(symbols, (unsigned long)sym) : NULL;
	if (node && !node->priv)
		node->priv = intlist__new(NULL);
	node = node && node->priv ? intlist__findnew(node->priv, offset) : NULL;
	if (node && !node->priv)
		node->priv = zalloc(sizeof(struct instruction));
	return node ? node->priv : NULL;
}

/* @addr is that of the sample, in the terms of @sym's dso. */
void annotate_lanes__add(const struct symbol *sym, u64 addr, const struct perf_sample *sample)
{
	union perf_simd_op op = sample->simd_op;
	struct instruction *instruction;

	if (!sym || op.kind <= PERF_SIMD_OP_KIND_NONE)
		return;

	pthread_mutex_lock(&lock);
	instruction = findnew(sym, addr - sym->start);
	if (instruction) {
		instruction->op = op;
		if (simd_op__knows_active(op)) {
			instruction->lanes += (double)sample->period * op.lanes;
			instruction->active += (double)sample->period * op.active;
		}
	}
	pthread_mutex_unlock(&lock);
}

/* "" for a line without such samples. The text is valid until the next call. */
const char *annotate_lanes__comment(const struct symbol *sym, s64 offset)
{
	static char text[SIMD_OP_LEN + 32];
	struct instruction *instruction;
	union perf_simd_op op;
	struct int_node *node;
	int len;

	pthread_mutex_lock(&lock);
	node = symbols ? intlist__find(symbols, (unsigned long)sym) : NULL;
	node = node && node->priv ? intlist__find(node->priv, offset) : NULL;
	instruction = node ? node->priv : NULL;
	pthread_mutex_unlock(&lock);
	if (!instruction)
		return "";

	op = instruction->op;
	op.active = op.lanes;
	len = scnprintf(text, sizeof(text), "  # ");
	len += simd_op__scnprintf(op, text + len, sizeof(text) - len);
	if (op.lanes > 1 && instruction->lanes)
		scnprintf(text + len, sizeof(text) - len, ", %.0f%% active",
			  100 * instruction->active / instruction->lanes);
	else if (op.lanes > 1)
		scnprintf(text + len, sizeof(text) - len, ", use unknown");
	return text;
}

// SPDX-License-Identifier: GPL-2.0
/* PERF_SAMPLE_SIMD_OP as text, and as sort keys. */
#include "simd-op.h"

#include <inttypes.h>
#include <linux/kernel.h>

#include "evsel.h"
#include "hist.h"
#include "sort.h"
#include "symbol_conf.h"

static const char * const kind_names[] = {
	[PERF_SIMD_OP_KIND_UNKNOWN]	= "unknown",
	[PERF_SIMD_OP_KIND_NONE]	= "none",
	[PERF_SIMD_OP_KIND_FP]		= "fp",
	[PERF_SIMD_OP_KIND_INT]		= "int",
	[PERF_SIMD_OP_KIND_LOAD]	= "load",
	[PERF_SIMD_OP_KIND_STORE]	= "store",
	[PERF_SIMD_OP_KIND_MOVE]	= "move",
	[PERF_SIMD_OP_KIND_CRYPTO]	= "crypto",
	[PERF_SIMD_OP_KIND_OTHER]	= "other",
};

const char *simd_op__kind(union perf_simd_op op)
{
	return kind_names[op.kind < ARRAY_SIZE(kind_names) ? op.kind : PERF_SIMD_OP_KIND_OTHER];
}

/* One word: "fp/fused/8x32" has 8 lanes of 32 bits, and "load/16x32/active=1" uses one. */
int simd_op__scnprintf(union perf_simd_op op, char *buf, size_t size)
{
	int len = scnprintf(buf, size, "%s%s%s%s", simd_op__kind(op), op.fused ? "/fused" : "",
			    op.scattered ? "/scattered" : "", op.serial ? "/serial" : "");

	if (op.lanes)
		len += scnprintf(buf + len, size - len, "/%ux%u", (unsigned int)op.lanes,
				 (unsigned int)op.element);
	else if (op.element)
		len += scnprintf(buf + len, size - len, "/?x%u", (unsigned int)op.element);

	if (op.active == PERF_SIMD_OP_ACTIVE_UNKNOWN)
		len += scnprintf(buf + len, size - len, "/active=?");
	else if (op.active != op.lanes)
		len += scnprintf(buf + len, size - len, "/active=%u", (unsigned int)op.active);

	return len;
}

static int field_scnprintf(const struct perf_sample *sample, char *buf, size_t size)
{
	return simd_op__scnprintf(sample->simd_op, buf, size);
}

static void field_dump(const struct perf_sample *sample)
{
	char text[SIMD_OP_LEN];

	field_scnprintf(sample, text, sizeof(text));
	printf(" .. simd_op: %#" PRIx64 " %s\n", (u64)sample->simd_op.val, text);
}

static int field_explain(const struct perf_sample *sample, struct sample_part *parts)
{
	union perf_simd_op op = sample->simd_op;

	parts[0] = (struct sample_part){ "simd_kind", .text = simd_op__kind(op) };
	parts[1] = (struct sample_part){ "simd_element", .number = op.element };
	parts[2] = (struct sample_part){ "simd_lanes", .number = op.lanes };
	parts[3] = (struct sample_part){ "simd_active", .number = op.active };
	return 3 + simd_op__knows_active(op);
}

const struct sample_field_ops sample_ops_simd_op = {
	.scnprintf	= field_scnprintf,
	.width		= 24,
	.dump		= field_dump,
	.explain	= field_explain,
};

static int print_column(struct hist_entry *he, const char *text, char *buf, size_t size,
			unsigned int width)
{
	if (!(hists_to_evsel(he->hists)->core.attr.sample_type & PERF_SAMPLE_SIMD_OP))
		text = "N/A";

	return scnprintf(buf, size, "%-*s", symbol_conf.field_sep ? 0 : width, text);
}

static int64_t kind_cmp(struct hist_entry *left, struct hist_entry *right)
{
	return (int)right->values.simd_op.kind - (int)left->values.simd_op.kind;
}

static int kind_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	return print_column(he, simd_op__kind(he->values.simd_op), buf, size, width);
}

struct sort_entry sort_simd_kind = {
	.se_header	= "Simd Kind",
	.se_cmp		= kind_cmp,
	.se_snprintf	= kind_snprintf,
	.se_width_idx	= HISTC_SIMD_KIND,
};

static int64_t op_cmp(struct hist_entry *left, struct hist_entry *right)
{
	union perf_simd_op a = left->values.simd_op, b = right->values.simd_op;

	a.reserved_1 = b.reserved_1;
	a.reserved_2 = b.reserved_2;
	return (b.val > a.val) - (b.val < a.val);
}

static int op_snprintf(struct hist_entry *he, char *buf, size_t size, unsigned int width)
{
	char text[SIMD_OP_LEN];

	simd_op__scnprintf(he->values.simd_op, text, sizeof(text));
	return print_column(he, text, buf, size, width);
}

/* The header sets the column's width. */
struct sort_entry sort_simd_op = {
	.se_header	= "Simd Operation (lanes x bits)  ",
	.se_cmp		= op_cmp,
	.se_snprintf	= op_snprintf,
	.se_width_idx	= HISTC_SIMD_OP,
};

// SPDX-License-Identifier: GPL-2.0
/* The parts of an attribute that a kernel or a PMU can refuse. */
#include <stdlib.h>
#include <string.h>
#include <internal/open-search.h>
#include <linux/kernel.h>

#define FLAG(name, ...)		{ #name, .mask = { .name = 1 }, __VA_ARGS__ }
#define OPTION(name, text)	FLAG(name, .option = text)
#define FIELD(bit, text)	{ "PERF_SAMPLE_" #bit, text, .mask.sample_type = PERF_SAMPLE_##bit }
#define BRANCH(bit, text)	{ "PERF_SAMPLE_BRANCH_" #bit, "-j " text, \
				  .mask.branch_sample_type = PERF_SAMPLE_BRANCH_##bit }
#define OTHER_BITS(name)	{ #name, .word = offsetof(struct perf_event_attr, name) }

#define REGS_RULE	"the mask cannot be 0, or have a register that this machine lacks"

/* No PMU refuses these. */
#define PLAIN_FIELDS	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_ID | \
			 PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_IDENTIFIER)

/* Each comes after those that it needs. */
static const struct perf_open_setting known[] = {
	OPTION(exclude_kernel, "':u' (exclude_kernel)"),
	OPTION(exclude_user, "':k' (exclude_user)"),
	OPTION(exclude_hv, "leaving out the hypervisor (exclude_hv)"),
	OPTION(exclude_idle, "':I' (exclude_idle)"),
	OPTION(exclude_host, "':G' (exclude_host)"),
	OPTION(exclude_guest, "':H' (exclude_guest)"),
	OPTION(pinned, "':D' (pinned)"),
	OPTION(exclusive, "':e' (exclusive)"),
	{ "sample_period or sample_freq", "that period (-c)", { .sample_period = -1ULL, .freq = 1 },
	  .rule = "a period has to be below 2^63" },
	FIELD(PERIOD, "samples without a period (use -P)"),
	{ "precise_ip", "':p' (precise_ip)", .mask.precise_ip = 3 },
	{ "inherit", "following child tasks (use --no-inherit)",
	  .mask = { .inherit = 1, .inherit_stat = 1 } },
	FLAG(inherit_thread, .rule = "it needs inherit"),
	FLAG(enable_on_exec),
	FLAG(remove_on_exec),
	FLAG(sigtrap, .rule = "it needs remove_on_exec, and a task"),
	{ "clockid", "that clock (-k)", { .use_clockid = 1, .clockid = -1 },
	  .rule = "it has to be MONOTONIC, MONOTONIC_RAW, REALTIME, BOOTTIME or TAI" },
	OPTION(clock_records, "--clock-records"),
	OPTION(write_backward, "--overwrite"),
	OPTION(namespaces, "--namespaces"),
	OPTION(context_switch, "--switch-events"),
	OPTION(build_id, "--buildid-mmap"),
	OPTION(text_poke, "text pokes (--kcore)"),
	{ "PERF_SAMPLE_CGROUP", "--all-cgroups",
	  .mask = { .sample_type = PERF_SAMPLE_CGROUP, .cgroup = 1 } },
	FIELD(TIME, "timestamps (-T)"),
	FIELD(CPU, "--sample-cpu"),
	FIELD(ADDR, "data addresses (--data)"),
	FIELD(DATA_SRC, "data sources (--data, --sample-mem-info)"),
	FIELD(PHYS_ADDR, "--phys-data"),
	FIELD(DATA_PAGE_SIZE, "--data-page-size"),
	FIELD(CODE_PAGE_SIZE, "--code-page-size"),
	FIELD(WEIGHT, "--weight"),
	FIELD(WEIGHT_STRUCT, "--weight"),
	FIELD(TRANSACTION, "--transaction"),
	FIELD(RAW, "--raw-samples"),
	OTHER_BITS(read_format),
	FIELD(READ, "counter values in samples (':S')"),
	FIELD(AUX, "--aux-sample"),
	OTHER_BITS(sample_type),
	FIELD(CALLCHAIN, "call graphs (-g, --call-graph)"),
	{ "sample_max_stack", "that max-stack (see kernel.perf_event_max_stack)",
	  { .sample_max_stack = 0xffff },
	  .rule = "it cannot be above kernel.perf_event_max_stack" },
	{ "sample_stack_user", "stack dumps (--call-graph dwarf)",
	  { .sample_type = PERF_SAMPLE_STACK_USER, .sample_stack_user = -1U },
	  .rule = "it has to be a multiple of 8, below 65535" },
	{ "sample_regs_user", "those user registers (--user-regs, --call-graph dwarf)",
	  { .sample_type = PERF_SAMPLE_REGS_USER, .sample_regs_user = -1ULL }, .rule = REGS_RULE },
	{ "sample_regs_intr", "those registers (--intr-regs)",
	  { .sample_type = PERF_SAMPLE_REGS_INTR, .sample_regs_intr = -1ULL }, .rule = REGS_RULE },
	FIELD(BRANCH_STACK, "branch stack sampling (-b, -j, --call-graph lbr)"),
	BRANCH(USER, "u"),
	BRANCH(KERNEL, "k"),
	BRANCH(HV, "hv"),
	BRANCH(ANY, "any"),
	BRANCH(ANY_CALL, "any_call"),
	BRANCH(ANY_RETURN, "any_ret"),
	BRANCH(IND_CALL, "ind_call"),
	BRANCH(ABORT_TX, "abort_tx"),
	BRANCH(IN_TX, "in_tx"),
	BRANCH(NO_TX, "no_tx"),
	BRANCH(COND, "cond"),
	BRANCH(IND_JUMP, "ind_jmp"),
	BRANCH(CALL, "call"),
	BRANCH(CALL_STACK, "stack (--call-graph lbr)"),
	BRANCH(NO_FLAGS, "no_flags"),
	BRANCH(NO_CYCLES, "no_cycles"),
	BRANCH(TYPE_SAVE, "save_type"),
	BRANCH(HW_INDEX, "hw_index"),
	BRANCH(PRIV_SAVE, "priv"),
	BRANCH(COUNTERS, "counter"),
	BRANCH(CYCLES_SUM, "cycles_sum"),
	OTHER_BITS(branch_sample_type),
	FLAG(aux_output, .rule = "it needs a group whose leader has an AUX area"),
	{ "aux_sample_size", .mask = { .aux_sample_size = -1U },
	  .rule = "it needs a group whose leader has an AUX area" },
	{ "the flags after read_format",
	  .word = offsetof(struct perf_event_attr, read_format) + sizeof(__u64) },
	{ "__reserved_2", .mask = { .__reserved_2 = 0xffff }, .rule = "it has to be 0" },
};

static __u64 word_at(const struct perf_event_attr *attr, size_t offset)
{
	__u64 word;

	memcpy(&word, (const char *)attr + offset, sizeof(word));
	return word;
}

static __u64 other_bits(const struct perf_event_attr *attr, size_t offset)
{
	static const struct perf_event_attr plain = {
		.sample_type = PLAIN_FIELDS, .disabled = 1,
		.exclude_callchain_kernel = 1, .exclude_callchain_user = 1,
	};
	__u64 bits = word_at(attr, offset) & ~word_at(&plain, offset);

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		bits &= ~word_at(&known[i].mask, offset);
	return bits;
}

/* All that @attr is made of but the event itself, up to one without a field. The caller frees. */
struct perf_open_setting *perf_open_settings__new(const struct perf_event_attr *attr)
{
	size_t nr = ARRAY_SIZE(known) + 1;
	struct perf_open_setting *all, *to;

	for (size_t i = 0; i < ARRAY_SIZE(known); i++)
		nr += known[i].word ? __builtin_popcountll(other_bits(attr, known[i].word)) : 0;

	all = calloc(nr, sizeof(*all));
	to = all;
	for (size_t i = 0; all && i < ARRAY_SIZE(known); i++) {
		const struct perf_open_setting *at = &known[i];
		__u64 bits = at->word ? other_bits(attr, at->word) : 0;

		if (!at->word)
			*to++ = *at;

		for (; bits; bits &= bits - 1) {
			__u64 mask = bits & -bits;

			*to = *at;
			to->bit = __builtin_ctzll(mask);
			memcpy((char *)&to++->mask + at->word, &mask, sizeof(mask));
		}
	}
	return all;
}

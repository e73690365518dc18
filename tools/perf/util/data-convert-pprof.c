// SPDX-License-Identifier: GPL-2.0
/* perf data convert --to-pprof */
#include "data-convert.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <linux/err.h>

#include "addr_location.h"
#include "auxtrace.h"
#include "build-id.h"
#include "callchain.h"
#include "cgroup.h"
#include "clock/sample-date.h"
#include "debug.h"
#include "dso.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "labels.h"
#include "machine.h"
#include "map.h"
#include "pprof-profile.h"
#include "sample-fields.h"
#include "session.h"
#include "srcline.h"
#include "symbol.h"
#include "thread.h"
#include "time-utils.h"
#include "tool.h"
#include "wall/wall.h"

/* The remembered call chains start anew at this many. */
#define MAX_CHAINS	(256 * 1024)
#define NR_SLOTS	4096

struct convert {
	struct perf_tool tool;
	struct perf_session *session;
	struct perf_data_convert_opts *opts;
	struct perf_time_interval *ranges;
	int nr_ranges, ranges_size;
	struct pprof pprof;
	/* From a file and an address to its location, and from a raw call chain to its stack. */
	struct intern_table places, chains;
	struct strbuf chain;
	/* A process's slot changes whenever its addresses may get another meaning. */
	u32 changes[NR_SLOTS];
	u64 nr_samples, first_time, last_time, first_date;
	/* For each type of value, its event; none for the count of samples and the wall time. */
	struct evsel **types;
};

static void note_change(const struct perf_tool *tool, union perf_event *event, u32 pid)
{
	struct convert *c = container_of(tool, struct convert, tool);

	if ((event->header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL ||
	    event->header.type == PERF_RECORD_KSYMBOL)
		intern_table__clear(&c->chains);
	c->changes[pid % NR_SLOTS]++;

	/* pprof takes the first mapping for the program, and names the profile after it. */
	if (!c->pprof.mappings.nr && event->header.type == PERF_RECORD_MMAP2 && (s32)pid > 0)
		pprof__mapping(&c->pprof, event->mmap2.filename, "");
}

#define DEFINE_CHANGE(name, pid)							\
static int process_##name(const struct perf_tool *tool, union perf_event *event,	\
			  struct perf_sample *sample, struct machine *machine)		\
{											\
	note_change(tool, event, (pid));						\
	return perf_event__process_##name(tool, event, sample, machine);		\
}

DEFINE_CHANGE(mmap, event->mmap.pid)
DEFINE_CHANGE(mmap2, event->mmap2.pid)
DEFINE_CHANGE(fork, event->fork.pid)
DEFINE_CHANGE(ksymbol, 0)

static void add_lines(struct convert *c, struct map *map, struct symbol *sym, u64 address)
{
	struct inline_node *node = dso__parse_addr_inlines(map__dso(map),
							   map__rip_2objdump(map, address), sym);
	struct inline_list *frame;

	if (!node || list_empty(&node->val))
		pprof__add_line(&c->pprof, sym->name, NULL, 0);
	if (!node)
		return;

	list_for_each_entry(frame, &node->val, list) {
		char *colon = frame->srcline ? strrchr(frame->srcline, ':') : NULL;
		u64 line = colon ? strtoull(colon + 1, NULL, 10) : 0;
		char *file = line ? strndup(frame->srcline, colon - frame->srcline) : NULL;
		/* The outermost has the name that perf report shows. */
		bool is_own = !frame->symbol || list_is_last(&frame->list, &node->val);

		pprof__add_line(&c->pprof, (is_own ? sym : frame->symbol)->name, file, line);
		free(file);
	}
	inline_node__delete(node);
}

static void add_frame(struct convert *c, struct map *map, struct symbol *sym, u64 ip)
{
	struct dso *dso = map ? map__dso(map) : NULL;
	u64 key[] = { (unsigned long)dso, (unsigned long)sym, map ? map__map_ip(map, ip) : ip };
	struct interned *place = intern(&c->places, key, sizeof(key));
	char build_id[SBUILD_ID_SIZE] = "";

	c->pprof.failed |= !place;
	if (!place)
		return;

	if (!place->value) {
		if (dso && dso__has_build_id(dso))
			build_id__snprintf(dso__bid(dso), build_id, sizeof(build_id));
		if (dso && sym)
			add_lines(c, map, sym, key[2]);
		place->value = pprof__location(&c->pprof, !dso ? 0 :
					       pprof__mapping(&c->pprof, dso__long_name(dso),
							      build_id), key[2]);
	}
	pprof__add_frame(&c->pprof, place->value);
}

static u32 resolve_stack(struct convert *c, struct machine *machine, struct perf_sample *sample)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	bool has_user_stack = sample->user_stack.size, was_in_kernel = false;
	struct callchain_cursor_node *node;
	struct addr_location al;

	addr_location__init(&al);
	if (machine__resolve(machine, &al, sample) < 0) {
		addr_location__exit(&al);
		return pprof__stack(&c->pprof);
	}

	/* The sample's own address is exact, also where the first of its chain has skidded. */
	add_frame(c, al.map, al.sym, sample->ip);
	callchain_param_setup(sample->evsel->core.attr.sample_type,
			      perf_session__e_machine(c->session, /*e_flags=*/NULL));
	if (sample->callchain && cursor &&
	    !thread__resolve_callchain(al.thread, cursor, sample, NULL, NULL,
				       PERF_MAX_STACK_DEPTH)) {
		callchain_cursor_commit(cursor);
		for (bool first = true; (node = callchain_cursor_current(cursor)); first = false) {
			bool in_kernel = machine__kernel_ip(machine, node->ip);
			/* A caller's line is that of the call. The unwinder has seen to that. */
			bool is_return = !first && in_kernel == was_in_kernel &&
					 (in_kernel || !has_user_stack);

			if (!first || node->ms.sym != al.sym)
				add_frame(c, node->ms.map, node->ms.sym, node->ip - is_return);
			was_in_kernel = in_kernel;
			callchain_cursor_advance(cursor);
		}
	}
	addr_location__exit(&al);
	return pprof__stack(&c->pprof);
}

/* Most samples have a chain that an earlier one had. */
static u32 stack_of(struct convert *c, struct machine *machine, struct perf_sample *sample)
{
	u64 head[] = {
		sample->ip, sample->cpumode, sample->pid, c->changes[sample->pid % NR_SLOTS]
	};
	const struct perf_event_attr *attr = &sample->evsel->core.attr;
	const struct regs_dump *regs = perf_sample__user_regs(sample);
	struct interned *chain;

	if (sample->user_stack.size || (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK))
		return resolve_stack(c, machine, sample);

	if (c->chains.nr >= MAX_CHAINS)
		intern_table__clear(&c->chains);

	c->chain.len = 0;
	c->pprof.failed |= strbuf_add(&c->chain, head, sizeof(head));
	if (sample->callchain)
		c->pprof.failed |= strbuf_add(&c->chain, sample->callchain->ips,
					      sample->callchain->nr * sizeof(u64));
	/* On arm64 the caller of a leaf is in the link register. */
	if (sample->callchain && regs && regs->regs)
		c->pprof.failed |=
			strbuf_add(&c->chain, regs->regs, hweight64(regs->mask) * sizeof(u64));

	chain = intern(&c->chains, c->chain.buf, c->chain.len);
	if (!chain)
		return resolve_stack(c, machine, sample);

	chain->value = chain->value ?: resolve_stack(c, machine, sample) + 1ULL;
	return chain->value - 1;
}

static int add_label(void *pprof, const char *name, const char *text)
{
	pprof__add_label(pprof, name, text, 0);
	return 0;
}

static void add_task_labels(struct convert *c, struct machine *machine, struct perf_sample *sample)
{
	struct thread *thread = machine__findnew_thread(machine, sample->pid, sample->tid);
	struct thread *leader = machine__findnew_thread(machine, sample->pid, sample->pid);
	struct cgroup *cgroup = sample->cgroup ? cgroup__find(machine->env, sample->cgroup) : NULL;

	pprof__add_label(&c->pprof, "pid", NULL, (s32)sample->pid);
	pprof__add_label(&c->pprof, "tid", NULL, (s32)sample->tid);
	if (leader)
		add_label(&c->pprof, "process", thread__comm_str(leader) ?: "");
	if (thread)
		add_label(&c->pprof, "thread", thread__comm_str(thread) ?: "");
	if (cgroup)
		add_label(&c->pprof, "cgroup", cgroup->name);
	thread__put(leader);
	thread__put(thread);
}

static void add_field_labels(struct convert *c, struct perf_sample *sample)
{
	struct sample_part parts[SAMPLE_MAX_PARTS];
	int nr = sample_fields__export(sample->evsel, sample, /*explain=*/true, parts);
	u64 container = 0;

	for (struct sample_part *part = parts; part < parts + nr; part++) {
		/* The id that is never reused comes later, and so wins. */
		if (!strncmp(part->name, "pid_ns", strlen("pid_ns")))
			container = part->number ?: container;
		else if (!strcmp(part->name, "simd_kind") || !strncmp(part->name, "ns_t", 4))
			pprof__add_label(&c->pprof, part->name, part->text, part->number);
	}
	if (container)
		pprof__add_label(&c->pprof, "container", NULL, container);
}

static int process_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
			  struct perf_sample *sample, struct machine *machine)
{
	struct convert *c = container_of(tool, struct convert, tool);
	char date[SAMPLE_DATE_LEN];
	u32 stack;

	if (perf_time__ranges_skip_sample(c->ranges, c->nr_ranges, sample->time))
		return 0;

	if (!c->nr_samples++)
		c->first_time = sample->time;
	c->last_time = max(c->last_time, sample->time);

	if (c->nr_samples == 1 && sample->time != -1ULL)
		c->first_date = sample_date__of(sample->time);
	if (c->opts->tod && !sample_date__utc(sample->time, date)) {
		pr_err("--tod needs a recording with 'perf record --clock-records' or -k.\n");
		return -EINVAL;
	}
	if (c->opts->tod)
		add_label(&c->pprof, "date", date);

	stack = stack_of(c, machine, sample);
	add_task_labels(c, machine, sample);
	add_field_labels(c, sample);
	labels__for_each(sample, add_label, &c->pprof);
	pprof__sample(&c->pprof, stack, sample->evsel->core.idx, sample->period);
	return c->pprof.failed ? -ENOMEM : 0;
}

/* The types are the count of samples, the events, and with --wall the sum of its four. */
static u64 value_of(void *arg, unsigned int type, u32 event, const struct pprof_sum *sum)
{
	struct convert *c = arg;
	struct evsel *evsel;

	if (!type)
		return sum->count;
	if (c->types[type])
		return c->types[type]->core.idx == (int)event ? sum->period : 0;

	evlist__for_each_entry(c->session->evlist, evsel) {
		if (evsel->core.idx == (int)event)
			return evsel__is_part_of_wall(evsel) ? sum->period : 0;
	}
	return 0;
}

static int write_profile(struct convert *c, int fd)
{
	struct evlist *evlist = c->session->evlist;
	struct pprof_header header = {
		.start = c->first_date, .duration = c->last_time - c->first_time,
		.value = value_of, .arg = c,
	};
	struct evsel *evsel;

	c->types = calloc(evlist__nr_entries(evlist) + 2, sizeof(*c->types));
	c->pprof.failed |= !c->types;
	pprof__add_type(&c->pprof, "samples", "count");
	evlist__for_each_entry(evlist, evsel) {
		bool is_time = evsel__is_clock(evsel) || evsel__wait_kinds(evsel);

		if (evsel__is_dummy_event(evsel) || !c->types)
			continue;

		c->types[c->pprof.nr_types] = evsel;
		pprof__add_type(&c->pprof, evsel__name(evsel), is_time ? "nanoseconds" : "count");
		header.default_type = header.default_type ?: evsel__name(evsel);
	}
	if (evlist__wall_running(evlist)) {
		header.default_type = "wall";
		pprof__add_type(&c->pprof, header.default_type, "nanoseconds");
	}
	return pprof__write(&c->pprof, &header, fd);
}

static void init_tool(struct perf_tool *tool)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->ordering_requires_timestamps = true;
	tool->sample		= process_sample;
	tool->mmap		= process_mmap;
	tool->mmap2		= process_mmap2;
	tool->fork		= process_fork;
	tool->ksymbol		= process_ksymbol;
	tool->comm		= perf_event__process_comm;
	tool->exit		= perf_event__process_exit;
	tool->namespaces	= perf_event__process_namespaces;
	tool->cgroup		= perf_event__process_cgroup;
	tool->attr		= perf_event__process_attr;
	tool->feature		= perf_event__process_feature;
	tool->event_update	= perf_event__process_event_update;
	tool->build_id		= perf_event__process_build_id;
	tool->id_index		= perf_event__process_id_index;
	tool->auxtrace_info	= perf_event__process_auxtrace_info;
	tool->auxtrace		= perf_event__process_auxtrace;
#ifdef HAVE_LIBTRACEEVENT
	tool->tracing_data	= perf_event__process_tracing_data;
#endif
}

static int read_samples(struct convert *c)
{
	struct itrace_synth_opts itrace = {};
	int err;

	symbol_conf.use_callchain = true;
	symbol_conf.inline_name = false;
	callchain_param.order = ORDER_CALLEE;
	srcline_full_filename = true;
	c->session->itrace_synth_opts = &itrace;

	err = symbol__init(perf_session__env(c->session));
	if (!err && c->opts->time_str)
		err = perf_time__parse_for_ranges(c->opts->time_str, c->session, &c->ranges,
						  &c->ranges_size, &c->nr_ranges);
	return err < 0 ? err : perf_session__process_events(c->session);
}

int convert__perf2pprof(const char *input, const char *output, struct perf_data_convert_opts *opts)
{
	struct perf_data data = {
		.mode = PERF_DATA_MODE_READ, .path = input, .force = opts->force,
	};
	struct convert c = { .opts = opts };
	int fd, err;

	if (opts->all) {
		pr_err("--all: a pprof profile has only samples.\n");
		return -EINVAL;
	}
	if (!opts->force && !access(output, F_OK)) {
		pr_err("%s exists. Use --force to overwrite it.\n", output);
		return -EEXIST;
	}

	init_tool(&c.tool);
	c.session = perf_session__new(&data, &c.tool);
	if (IS_ERR(c.session))
		return PTR_ERR(c.session);

	/* An old output is kept if the input is no good. */
	err = read_samples(&c);
	if (!err) {
		fd = open(output, O_CREAT | O_WRONLY | (opts->force ? O_TRUNC : O_EXCL), 0666);
		err = fd < 0 ? -errno : write_profile(&c, fd);
		if (err)
			pr_err("Cannot write %s: %s\n", output, strerror(-err));
	}
	if (!err)
		fprintf(stderr, "[ perf data convert: Wrote %" PRIu64 " samples to '%s' ]\n",
			c.nr_samples, output);

	perf_session__delete(c.session);
	pprof__exit(&c.pprof);
	intern_table__clear(&c.places);
	intern_table__clear(&c.chains);
	strbuf_release(&c.chain);
	free(c.types);
	free(c.ranges);
	return err;
}

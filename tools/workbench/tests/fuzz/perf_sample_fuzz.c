// SPDX-License-Identifier: GPL-2.0
/*
 * The perf tool's parser of sample records, with the four new fields behind any
 * others. An input is a struct prefix and then the body of the record.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "util/clock/date-parse.h"
#include "util/clock/wall-clock.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/sample-fields.h"
#include "util/sample.h"
#include "util/simd-op.h"
#include "util/simd.h"
#include "util/synthetic-events.h"

#define check(condition) do { if (!(condition)) abort(); } while (0)

#define NEW_FIELDS	(PERF_SAMPLE_TGID | PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_TASK_ID | \
			 PERF_SAMPLE_SIMD_OP)
/* The fields of one word each. */
#define WORDS		(PERF_SAMPLE_MASK | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC | \
			 PERF_SAMPLE_TRANSACTION | PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_CGROUP | \
			 PERF_SAMPLE_DATA_PAGE_SIZE | PERF_SAMPLE_CODE_PAGE_SIZE | \
			 PERF_SAMPLE_SIMD_FLAGS | PERF_SAMPLE_SIMD_OP)

#ifdef LINUX_6_12
#define record_size(sample, type)	perf_event__sample_event_size(sample, type, 0)
#define synthesize(event, type, sample)	perf_event__synthesize_sample(event, type, 0, sample)
#else
#define record_size(sample, type)	perf_event__sample_event_size(sample, type, 0, 0)
#define synthesize(event, type, sample)	perf_event__synthesize_sample(event, type, 0, 0, sample)
#endif

struct prefix {
	u32 sample_type;
	u8 read_format;
	u8 regs;
	u8 foreign;
	u8 fixed_size;
};

/* Where no field has a variable size, the layout follows from the bits alone. */
static void check_layout(const struct prefix *in, u64 type, const u8 *body, size_t size,
			 int err, const struct perf_sample *sample)
{
	size_t end = 8 * __builtin_popcountll(type & WORDS) + (type & PERF_SAMPLE_TGID ? 16 : 0) +
		     (type & PERF_SAMPLE_TASK_ID ? 32 : 0);
	u32 ids[2];

	check(!err == (size >= end));
	if (err)
		return;

	if (type & PERF_SAMPLE_SIMD_OP) {
		end -= 8;
		check(!memcmp(body + end, &sample->simd_op, 8));
	}

	if (type & PERF_SAMPLE_TASK_ID) {
		end -= 32;
		check(!memcmp(body + end, &sample->process_id, 8));
		check(!memcmp(body + end + 16, &sample->pid_ns_id, 8));
	}

	if (type & PERF_SAMPLE_SIMD_FLAGS) {
		end -= 8;
		check(!memcmp(body + end, &sample->simd_flags, 8));
	}

	if (type & PERF_SAMPLE_TGID) {
		memcpy(ids, body + end - 16, sizeof(ids));
		check(sample->ns_tgid == ids[!!in->foreign] && sample->ns_tid == ids[!in->foreign]);
		check(!memcmp(body + end - 8, &sample->pid_ns, 8));
	}
}

static void check_round_trip(struct evsel *evsel, const struct perf_sample *sample)
{
	u64 type = evsel->core.attr.sample_type & (WORDS | NEW_FIELDS);
	size_t size = record_size(sample, type);
	union perf_event *event = malloc(size);
	struct perf_sample again;

	event->header = (struct perf_event_header){ .type = PERF_RECORD_SAMPLE, .size = size };
	check(!synthesize(event, type, sample));

	evsel->core.attr.sample_type = type;
	evsel->needs_swap = false;
	check(!evsel__parse_sample(evsel, event, &again));
	check(again.ns_tgid == sample->ns_tgid && again.ns_tid == sample->ns_tid);
	check(again.pid_ns == sample->pid_ns && again.simd_flags.val == sample->simd_flags.val);
	check(again.thread_id == sample->thread_id && again.simd_op.val == sample->simd_op.val);

	perf_sample__exit(&again);
	free(event);
}

static void check_text(const struct perf_sample *sample)
{
	char text[WALL_CLOCK_LEN + SIMD_FLAGS_LEN];
	u64 time;

	check(simd_flags__scnprintf(sample->simd_flags, text, sizeof(text)) < SIMD_FLAGS_LEN);
	check(text[0] && !strchr(text, ' '));
	check(simd_flags__scnprintf_column(sample->simd_flags, text, sizeof(text)) <
	      SIMD_FLAGS_LEN);

	check(simd_op__scnprintf(sample->simd_op, text, sizeof(text)) < sizeof(text) - 1);

	check(wall_clock__scnprintf(sample->time, true, text, sizeof(text)) < WALL_CLOCK_LEN);
	if (sample->time <= INT64_MAX)
		check(!date__parse(text, &time) && time == sample->time);
}

/*
 * Room for a record, with no access behind it. AddressSanitizer would miss an
 * unaligned access that starts inside the record and ends outside.
 */
static void *before_a_hole(size_t size)
{
	const size_t room = 1 << 16;
	static char *area;

	if (!area) {
		area = mmap(NULL, 2 * room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		check(!mprotect(area, room, PROT_READ | PROT_WRITE));
	}
	return area + room - size;
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct evsel evsel;
	static bool started;
	struct perf_sample sample;
	union perf_event *event;
	struct prefix in;
	u64 type;
	int err;

	if (size < sizeof(in))
		return 0;

	/* Where there is summer time, an hour of dates is ambiguous. */
	if (!started) {
		setenv("TZ", "UTC0", 1);
#ifndef LINUX_6_12
		refcount_set(&evsel.refcnt, 1);
#endif
		started = true;
	}

	memcpy(&in, data, sizeof(in));
	data += sizeof(in);
	/* The session refuses a record whose size is not a multiple of 8. */
	size = (size - sizeof(in)) & ~7UL;

	type = in.sample_type & (in.fixed_size ? WORDS | NEW_FIELDS : PERF_SAMPLE_KNOWN);
	evsel.core.attr = (struct perf_event_attr){
		.sample_type = type,
		.read_format = in.read_format,
		.sample_regs_user = in.regs,
		.sample_regs_intr = in.regs,
	};
	evsel.sample_size = __evsel__sample_size(type);
	evsel.needs_swap = in.foreign;

	event = before_a_hole(sizeof(event->header) + size);
	event->header = (struct perf_event_header){
		.type = PERF_RECORD_SAMPLE,
		.size = sizeof(event->header) + size,
	};
	memcpy(event->sample.array, data, size);

	err = evsel__parse_sample(&evsel, event, &sample);
	if (in.fixed_size)
		check_layout(&in, type, data, size, err, &sample);
	if (!err) {
		check_text(&sample);
		check_round_trip(&evsel, &sample);
	}

	perf_sample__exit(&sample);
	return 0;
}

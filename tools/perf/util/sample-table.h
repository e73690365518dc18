/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sample fields whose bits count down from the top, in the order of a sample.
 * They come just before PERF_SAMPLE_AUX.
 *
 * Define the kinds of row that you want, and include this file. It undefines them.
 * @bit is the name of a field without PERF_SAMPLE_.
 *
 * SAMPLE_FIELD(bit, ops, term, option, also)
 *	A field; see struct sample_field.
 * SAMPLE_VALUE(bit, member, doc)
 *	The next 4 or 8 bytes of the field, and where struct perf_sample has them.
 *	Scripts and converters get the value under that name.
 * SAMPLE_HIDDEN(bit, member)
 *	The same, for perf's own use.
 * SAMPLE_OPTION(name, kind, arg, help)
 *	An option of perf record and perf top. --sample-A=B stands for the term A-B.
 * SAMPLE_OUTPUT(bit, name)
 *	A name for the field in perf script -F.
 * SAMPLE_KEY(bit, NAME, name)
 *	A sort key: sort_name, whose column is HISTC_NAME.
 * SAMPLE_FILTER(filter, name, arg, help)
 *	An option that selects samples, and its struct sample_filter.
 * SAMPLE_LABEL(label)
 *	A struct label.
 */
#ifndef SAMPLE_FIELD
#define SAMPLE_FIELD(...)
#endif
#ifndef SAMPLE_VALUE
#define SAMPLE_VALUE(...)
#endif
#ifndef SAMPLE_HIDDEN
#define SAMPLE_HIDDEN(...)
#endif
#ifndef SAMPLE_OPTION
#define SAMPLE_OPTION(...)
#endif
#ifndef SAMPLE_OUTPUT
#define SAMPLE_OUTPUT(...)
#endif
#ifndef SAMPLE_KEY
#define SAMPLE_KEY(...)
#endif
#ifndef SAMPLE_FILTER
#define SAMPLE_FILTER(...)
#endif
#ifndef SAMPLE_LABEL
#define SAMPLE_LABEL(...)
#endif

#include "sample-ids.h"
SAMPLE_FIELD(TGID, sample_ops_tgid, "tgid", "--sample-tgid", 0)
SAMPLE_VALUE(TGID, ns_tgid, "pid as the task sees it")
SAMPLE_VALUE(TGID, ns_tid, "tid as the task sees it")
SAMPLE_VALUE(TGID, pid_ns, "pid namespace inode number")
SAMPLE_OPTION("sample-tgid", NOARG, NULL,
	      "Record the pid and tid as the task sees them, and its pid namespace")
SAMPLE_OUTPUT(TGID, "tgid")
SAMPLE_OUTPUT(TGID, "ns_tgid")
SAMPLE_KEY(TGID, NS_TGID, ns_tgid)
SAMPLE_KEY(TGID, NS_TID, ns_tid)
SAMPLE_KEY(TGID, PID_NS, pid_ns)
SAMPLE_FILTER(filter_pid_ns, "pid-ns", "id", "only consider samples in these pid namespaces")
SAMPLE_FILTER(filter_ns_tgid, "ns-tgid", "pid", "only consider these pids, as the tasks see them")
SAMPLE_FILTER(filter_ns_tid, "ns-tid", "tid", "only consider these tids, as the tasks see them")

#include "simd.h"
SAMPLE_FIELD(SIMD_FLAGS, sample_ops_simd_flags, "simd", "--sample-simd", 0)
SAMPLE_VALUE(SIMD_FLAGS, simd_flags, "event SIMD flags")
SAMPLE_OPTION("sample-simd", OPTARG, "op",
	      "Record the kind of SIMD work; with op, also what it computes")
SAMPLE_OUTPUT(SIMD_FLAGS, "simd")

SAMPLE_FIELD(TASK_ID, sample_ops_task_id, "task-id", "--sample-task-id", 0)
SAMPLE_VALUE(TASK_ID, process_id, "pidfd inode of the process")
SAMPLE_VALUE(TASK_ID, thread_id, "pidfd inode of the thread")
SAMPLE_VALUE(TASK_ID, pid_ns_id, "pid namespace id")
SAMPLE_HIDDEN(TASK_ID, task_pid)
SAMPLE_HIDDEN(TASK_ID, task_tid)
SAMPLE_OPTION("sample-task-id", NOARG, NULL,
	      "Record ids of the task and its pid namespace that are never reused")
SAMPLE_OUTPUT(TASK_ID, "task_id")
SAMPLE_KEY(TASK_ID, PROCESS_ID, process_id)
SAMPLE_KEY(TASK_ID, THREAD_ID, thread_id)
SAMPLE_KEY(TASK_ID, PID_NS_ID, pid_ns_id)

#include "simd-op.h"
SAMPLE_FIELD(SIMD_OP, sample_ops_simd_op, "simd-op", "--sample-simd=op", PERF_SAMPLE_SIMD_FLAGS)
SAMPLE_VALUE(SIMD_OP, simd_op, "event SIMD operation")
SAMPLE_OUTPUT(SIMD_OP, "simd_op")
SAMPLE_KEY(SIMD_OP, SIMD_KIND, simd_kind)
SAMPLE_KEY(SIMD_OP, SIMD_OP, simd_op)
SAMPLE_FILTER(filter_simd, "simd", "kind", "only consider these kinds of SIMD work")

#include "tag/tag.h"
SAMPLE_FIELD(TAG, sample_ops_tag, "tag", "--sample-tag", 0)
SAMPLE_HIDDEN(TAG, tag_size)
SAMPLE_OPTION("sample-tag", NOARG, NULL,
	      "Record the thread's tag, such as OpenTelemetry's trace and span")
SAMPLE_LABEL(label_trace_id)
SAMPLE_LABEL(label_span_id)
SAMPLE_LABEL(label_service)
SAMPLE_LABEL(label_attr)
SAMPLE_LABEL(label_tag)
SAMPLE_FILTER(filter_trace_id, "trace-id", "id", "only consider these traces")
SAMPLE_FILTER(filter_span_id, "span-id", "id", "only consider these spans")
SAMPLE_FILTER(filter_service, "service", "name", "only consider these services")
SAMPLE_FILTER(filter_attr, "attr", "key=value", "only consider requests with these attributes")

#include "wall/wall.h"
SAMPLE_LABEL(label_state)
SAMPLE_FILTER(filter_state, "state", "state", "only consider running, runnable, io or sleep")

#undef SAMPLE_FIELD
#undef SAMPLE_VALUE
#undef SAMPLE_HIDDEN
#undef SAMPLE_OPTION
#undef SAMPLE_OUTPUT
#undef SAMPLE_KEY
#undef SAMPLE_FILTER
#undef SAMPLE_LABEL

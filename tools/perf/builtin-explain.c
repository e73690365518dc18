// SPDX-License-Identifier: GPL-2.0
/*
 * perf explain: run a program, and say why each of its calls of perf_event_open() fails.
 *
 * A seccomp filter stops it at that one system call, so that the rest runs at full speed.
 */
#include "builtin.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <linux/audit.h>
#include <linux/kernel.h>
#include <linux/ptrace.h>
#include <linux/seccomp.h>
#include <linux/zalloc.h>
#include <subcmd/parse-options.h>
#include <uapi/linux/filter.h>

#include "util/debug.h"
#include "util/intlist.h"
#include "util/open-call.h"

/* 32-bit programs have another number for it. */
#if defined(__x86_64__)
#define COMPAT_ARCH	AUDIT_ARCH_I386
#define COMPAT_NR	336
#elif defined(__aarch64__)
#define COMPAT_ARCH	AUDIT_ARCH_ARM
#define COMPAT_NR	364
#else
#define COMPAT_ARCH	0
#define COMPAT_NR	__NR_perf_event_open
#endif

#define STOP_OF(event)	(SIGTRAP | (event) << 8)
#define SYSCALL_STOP	(SIGTRAP | 0x80)

/* From a tid to the struct open_call that it is in. */
static struct intlist *calls;

static void __noreturn run(const char **argv, int go)
{
	struct sock_filter insns[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, COMPAT_ARCH, 0, 2),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, COMPAT_NR, 2, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, __NR_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { ARRAY_SIZE(insns), insns };
	char byte;

	if (read(go, &byte, 1) != 1)
		_exit(126);
	close(go);

	/* Only an ordinary user has to give up set-user-ID programs, as for any tracing. */
	if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) &&
	    (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	     prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))) {
		pr_err("perf explain needs seccomp filters: %m\n");
		_exit(126);
	}
	execvp(argv[0], (char **)argv);
	pr_err("%s: %m\n", argv[0]);
	_exit(errno == ENOENT ? 127 : 126);
}

/* @tid is at the start or the end of perf_event_open(). Returns how to let it go on. */
static int at_call(pid_t tid)
{
	struct int_node *node = intlist__findnew(calls, tid);
	struct ptrace_syscall_info info;

	if (!node || ptrace(PTRACE_GET_SYSCALL_INFO, tid, sizeof(info), &info) < 0)
		return PTRACE_CONT;

	if (info.op == PTRACE_SYSCALL_INFO_EXIT && info.exit.is_error && node->priv)
		open_call__explain(node->priv, -info.exit.rval);
	zfree(&node->priv);

	/* The program may have a filter of its own that stops it elsewhere. */
	if (info.op == PTRACE_SYSCALL_INFO_SECCOMP &&
	    info.seccomp.nr == (info.arch == COMPAT_ARCH ? COMPAT_NR : __NR_perf_event_open)) {
		node->priv = open_call__new(tid, info.seccomp.args);
		return PTRACE_SYSCALL;
	}
	intlist__remove(calls, node);
	return PTRACE_CONT;
}

/* Until all have exited: without a tracer, the filter would fail their calls. */
static int follow(pid_t first)
{
	int status, result = 1;
	pid_t tid;

	while ((tid = waitpid(-1, &status, __WALL)) > 0 || errno == EINTR) {
		int stop = status >> 8;

		if (tid == first && !WIFSTOPPED(status))
			result = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
		if (tid < 0 || !WIFSTOPPED(status))
			continue;

		if (stop == STOP_OF(PTRACE_EVENT_SECCOMP) || stop == SYSCALL_STOP)
			ptrace(at_call(tid), tid, 0, 0);
		else if (stop >> 8 == PTRACE_EVENT_STOP && WSTOPSIG(status) != SIGTRAP)
			ptrace(PTRACE_LISTEN, tid, 0, 0);
		else
			ptrace(PTRACE_CONT, tid, 0, stop >> 8 ? 0L : stop);
	}
	return result;
}

int cmd_explain(int argc, const char **argv)
{
	const char * const usage[] = { "perf explain [--] <command> [<arguments>]", NULL };
	const struct option options[] = { OPT_END() };
	int go[2];
	pid_t pid;

	argc = parse_options(argc, argv, options, usage, PARSE_OPT_STOP_AT_NON_OPTION);
	if (!argc)
		usage_with_options(usage, options);

	calls = intlist__new(NULL);
	pid = !calls || pipe(go) ? -1 : fork();
	if (!pid) {
		close(go[1]);
		run(argv, go[0]);
	}
	if (pid < 0 ||
	    ptrace(PTRACE_SEIZE, pid, 0, (long)(PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
		   PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
		   PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)) ||
	    write(go[1], "", 1) != 1) {
		pr_err("Cannot trace %s: %m\n", argv[0]);
		return -1;
	}

	/* The terminal sends these to the program too. */
	signal(SIGINT, SIG_IGN);
	signal(SIGQUIT, SIG_IGN);
	return follow(pid);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The guest's first process: run /.workbench/job and report to the host.
 *
 * The console belongs to the kernel, so reports go through a second serial
 * port, in frames of one type byte, a 16-bit little-endian length and data.
 * The exit status is the last frame: without it the host assumes failure.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum { STDOUT, STDERR, REQUEST, CHANNEL, CHILD, NR_FDS };

static struct pollfd fds[NR_FDS];

static int must(int ret, const char *what)
{
	if (ret < 0)
		err(1, "%s", what);
	return ret;
}

static void write_all(int fd, const char *data, size_t len)
{
	while (len) {
		int done = must(write(fd, data, len), "write");

		data += done;
		len -= done;
	}
}

static void send_frame(char type, const char *data, size_t len)
{
	const char head[] = { type, len & 0xff, len >> 8 };

	write_all(fds[CHANNEL].fd, head, sizeof(head));
	write_all(fds[CHANNEL].fd, data, len);
}

static int relay(int from, char type)
{
	char data[4096];
	int len = read(fds[from].fd, data, sizeof(data));

	if (len > 0)
		send_frame(type, data, len);
	return len > 0;
}

static int open_channel(const char *path)
{
	int fd = must(open(path, O_RDWR | O_NOCTTY | O_CLOEXEC), path);
	struct termios mode;

	must(tcgetattr(fd, &mode), path);
	cfmakeraw(&mode);
	must(tcsetattr(fd, TCSANOW, &mode), path);
	return fd;
}

static int open_fifo(const char *path)
{
	must(mkfifo(path, 0600), path);
	return must(open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC), path);
}

/* A pipe only if there are no sockets: perf record would write its data to it. */
static void open_stream(int ends[2])
{
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		must(pipe2(ends, O_CLOEXEC), "pipe");
}

static pid_t start_job(void)
{
	int out[2], errors[2];
	sigset_t child;
	pid_t job;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	fds[CHILD].fd = must(signalfd(-1, &child, SFD_CLOEXEC), "signalfd");

	open_stream(out);
	open_stream(errors);
	fds[STDOUT].fd = out[0];
	fds[STDERR].fd = errors[0];
	fcntl(out[0], F_SETFL, O_NONBLOCK);
	fcntl(errors[0], F_SETFL, O_NONBLOCK);

	job = must(fork(), "fork");
	if (job)
		return job;

	sigprocmask(SIG_UNBLOCK, &child, NULL);
	setsid();
	dup2(must(open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"), STDIN_FILENO);
	dup2(out[1], STDOUT_FILENO);
	dup2(errors[1], STDERR_FILENO);
	execl("/bin/busybox", "sh", "/.workbench/job", NULL);
	err(127, "/bin/busybox");
}

/* Reap all orphans too. Returns the job's exit status, or -1 while it runs. */
static int reap(pid_t job)
{
	struct signalfd_siginfo info;
	int status;
	pid_t pid;

	must(read(fds[CHILD].fd, &info, sizeof(info)), "signalfd");
	while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
		if (pid == job)
			return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	return -1;
}

int main(int argc, char **argv)
{
	int reply, status = -1;
	char byte;
	pid_t job;

	if (argc < 2)
		errx(1, "the kernel command line names no channel");
	must(mount("devtmpfs", "/dev", "devtmpfs", 0, NULL), "/dev");
	fds[CHANNEL].fd = open_channel(argv[argc - 1]);
	fds[REQUEST].fd = open_fifo("/.workbench/request");
	reply = open_fifo("/.workbench/reply");
	send_frame('B', NULL, 0);
	job = start_job();

	for (int i = 0; i < NR_FDS; i++)
		fds[i].events = POLLIN;
	while (status < 0) {
		must(poll(fds, NR_FDS, -1), "poll");
		if (fds[STDOUT].revents)
			relay(STDOUT, 'O');
		if (fds[STDERR].revents)
			relay(STDERR, 'E');
		if (fds[REQUEST].revents)
			relay(REQUEST, 'F');
		if (fds[CHANNEL].revents && read(fds[CHANNEL].fd, &byte, 1) == 1)
			write_all(reply, &byte, 1);
		if (fds[CHILD].revents)
			status = reap(job);
	}

	kill(-1, SIGKILL);
	while (relay(STDOUT, 'O') || relay(STDERR, 'E'))
		;
	byte = status;
	send_frame('X', &byte, 1);
	tcdrain(fds[CHANNEL].fd);
	return reboot(RB_AUTOBOOT);
}

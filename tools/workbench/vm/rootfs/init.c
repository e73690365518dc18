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
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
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

/* Turns the FIFOs into devices. A kernel that was built elsewhere lacks the module. */
static bool load_stream_module(void)
{
	int fd = open("/.workbench/stream.ko", O_RDONLY | O_CLOEXEC);

	return fd >= 0 && !must(syscall(SYS_finit_module, fd, "", 0), "stream.ko");
}

static void redirect(int fd, const char *path, int mode)
{
	dup2(must(open(path, mode | O_CLOEXEC), path), fd);
}

static pid_t start_job(void)
{
	sigset_t child;
	bool devices;
	pid_t job;

	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child, NULL);
	fds[CHILD].fd = must(signalfd(-1, &child, SFD_CLOEXEC), "signalfd");

	fds[STDOUT].fd = open_fifo("/.workbench/stdout");
	fds[STDERR].fd = open_fifo("/.workbench/stderr");
	devices = load_stream_module();

	job = must(fork(), "fork");
	if (job)
		return job;

	sigprocmask(SIG_UNBLOCK, &child, NULL);
	setsid();
	redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
	redirect(STDOUT_FILENO, devices ? "/dev/job-stdout" : "/.workbench/stdout", O_WRONLY);
	redirect(STDERR_FILENO, devices ? "/dev/job-stderr" : "/.workbench/stderr", O_WRONLY);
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

/* Linux 6.12 lets no container pivot_root() away from the initramfs's own mount. */
static void mount_root_again(void)
{
	must(mount("/", "/.workbench", NULL, MS_BIND, NULL), "binding /");
	must(chdir("/.workbench") || mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".") ? -1 : 0,
	     "moving /");
}

int main(int argc, char **argv)
{
	int reply, status = -1;
	char byte;
	pid_t job;

	if (argc < 2)
		errx(1, "the kernel command line names no channel");
	/* On an installed system, this is a service. */
	if (getpid() == 1) {
		mount_root_again();
		must(mount("devtmpfs", "/dev", "devtmpfs", 0, NULL), "/dev");
	}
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
	sync();
	byte = status;
	send_frame('X', &byte, 1);
	tcdrain(fds[CHANNEL].fd);
	return reboot(RB_AUTOBOOT);
}

// SPDX-License-Identifier: GPL-2.0
/*
 * The job's standard output and error: devices that write to init's FIFOs.
 *
 * No other kind of file leaves programs alone. perf record writes its data to
 * a pipe; a terminal brings pagers and colours; a socket cannot be opened as
 * /dev/stdout; and a plain file is truncated when it is.
 */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

struct stream {
	struct miscdevice device;
	const char *path;
	struct file *fifo;
};

static ssize_t stream_write(struct kiocb *iocb, struct iov_iter *from)
{
	struct stream *stream = container_of(iocb->ki_filp->private_data, struct stream, device);

	return vfs_iter_write(stream->fifo, from, NULL, 0);
}

static const struct file_operations stream_fops = {
	.owner		= THIS_MODULE,
	.open		= stream_open,
	.write_iter	= stream_write,
};

static struct stream streams[] = {
	{ .device.name = "job-stdout", .path = "/.workbench/stdout" },
	{ .device.name = "job-stderr", .path = "/.workbench/stderr" },
};

/* There is no way back: after an error init exits, and the guest with it. */
static int __init stream_init(void)
{
	int err = 0;

	for (struct stream *s = streams; !err && s < streams + ARRAY_SIZE(streams); s++) {
		s->fifo = filp_open(s->path, O_WRONLY, 0);
		s->device.minor = MISC_DYNAMIC_MINOR;
		s->device.fops = &stream_fops;
		s->device.mode = 0666;
		err = PTR_ERR_OR_ZERO(s->fifo) ?: misc_register(&s->device);
	}
	return err;
}
module_init(stream_init);

MODULE_DESCRIPTION("Output streams of a workbench job");
MODULE_LICENSE("GPL");

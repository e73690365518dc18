// SPDX-License-Identifier: GPL-2.0
#include <linux/irqflags.h>
#include <linux/module.h>
#include <linux/processor.h>

static int __init lockup_init(void)
{
	local_irq_disable();
	for (;;)
		cpu_relax();
	return 0;
}
module_init(lockup_init);

MODULE_DESCRIPTION("Spin with interrupts off, for the NMI watchdog to find");
MODULE_LICENSE("GPL");

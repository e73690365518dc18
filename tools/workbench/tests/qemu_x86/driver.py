# SPDX-License-Identifier: GPL-2.0
"""Linux's own driver binds to QEMU's x86 PMUs, and its NMI watchdog finds a locked-up CPU.

The guest ends in a panic, so it has a boot of its own and is judged by its console.
"""

from pathlib import Path

from ... import build, vm
from ...base.machines import Machine
from ...base.tap import Case, judged
from ...base.target import Target
from ...build import kernel

LOGGED = {
    "skylake": ("Skylake events", "32-deep LBR", "full-width counters", "Intel PMU driver"),
    "rome": ("Fam17h+ core perfctr", "AMD PMU driver"),
    "genoa": ("Fam17h+ core perfctr", "AMD PMU driver"),
    "skylake-pebs": ("PEBS fmt3+", "Skylake events", "32-deep LBR"),
    "sapphire-rapids": ("PEBS fmt4+-baseline", "Sapphire Rapids events", "AnyThread deprecated",
                        "Architectural LBR", "32-deep LBR"),
    "alder-lake": ("Alderlake Hybrid events", "cpu_core PMU driver", "cpu_atom PMU driver"),
    "zen4": ("Fam17h+ 16-deep LBR, core perfctr", "AMD IBS detected"),
}
WATCHDOG = ("NMI watchdog: Enabled", "Watchdog detected hard LOCKUP", "lockup_init")
# Not from boot on: one slow NMI there lowers the sampling limit until it throttles the watchdog.
# The other CPU may wait for the locked one, which would be a soft lockup.
SCRIPT = """
set -e
echo 0 >/proc/sys/kernel/soft_watchdog
for setting in watchdog_thresh hardlockup_panic nmi_watchdog; do
    echo 1 >/proc/sys/kernel/$setting
done
insmod /lockup.ko
"""


def check(target: Target, machine: Machine) -> list[Case]:
    image = build.image(target)
    files = {"/lockup.ko": kernel.module(target, Path(__file__).with_name("lockup"))}
    result = vm.boot(image, machine, vm.Job("x86-driver", SCRIPT, files, "loglevel=7", silence=120))
    before_lockup = result.console.partition("hard LOCKUP")[0]
    return [
        *(judged(f'logs "{text}"', text in result.console)
          for text in (*LOGGED[machine.name], *WATCHDOG)),
        judged("warns of nothing else", not vm.KERNEL_REPORT.search(before_lockup),
               f"console: {result.log}"),
    ]

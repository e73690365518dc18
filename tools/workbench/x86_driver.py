# SPDX-License-Identifier: GPL-2.0
"""Linux's own driver binds to QEMU's x86 PMUs, and its NMI watchdog finds a locked-up CPU.

The guest ends in a panic, so it has a boot of its own and is judged by its console.
"""

from . import guest, programs
from .settings import Settings

LOGGED = {
    "skylake": ("Skylake events", "32-deep LBR", "full-width counters", "Intel PMU driver"),
    "rome": ("Fam17h+ core perfctr", "AMD PMU driver"),
    "genoa": ("Fam17h+ core perfctr", "AMD PMU driver"),
}
WATCHDOG = ("NMI watchdog: Enabled", "Watchdog detected hard LOCKUP", "lockup_init")
# Not from boot on: one slow NMI there lowers the sampling limit until it throttles the watchdog.
SCRIPT = """
set -e
for setting in watchdog_thresh hardlockup_panic nmi_watchdog; do
    echo 1 >/proc/sys/kernel/$setting
done
insmod /lockup.ko
"""


def check(settings: Settings) -> str:
    job = guest.Job("x86-driver", SCRIPT, {"/lockup.ko": programs.module(settings, "x86_lockup")},
                    "loglevel=7", silence=120)
    result = guest.run(settings, job)
    before_lockup = result.console.partition("hard LOCKUP")[0]
    cases = [(text in result.console, f'logs "{text}"')
             for text in (*LOGGED[settings.machine.name], *WATCHDOG)]
    cases.append((not guest.KERNEL_REPORT.search(before_lockup), "warns of nothing else"))
    return "\n".join([
        f"1..{len(cases)}", f"# console: {result.log}",
        *(f"{'ok' if good else 'not ok'} {i} {name}" for i, (good, name) in enumerate(cases, 1)),
    ])

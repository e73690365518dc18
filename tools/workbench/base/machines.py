# SPDX-License-Identifier: GPL-2.0
"""The architectures, and the emulated machines that each one has."""

import platform
from dataclasses import dataclass


@dataclass(frozen=True)
class Arch:
    name: str
    gnu: str
    debian: str
    image: str
    console: str
    channel: str
    board: tuple[str, ...]
    # For the models.
    cmdline: str
    # How a virtio device is attached: "pci", or "device" for memory-mapped.
    virtio: str

    @property
    def triplet(self) -> str:
        return f"{self.gnu}-linux-gnu"

    @property
    def cross(self) -> str:
        return "" if platform.machine() == self.gnu else f"{self.triplet}-"


@dataclass(frozen=True)
class Machine:
    name: str
    arch: str
    cpu: str
    # Properties of the architecture's board.
    board: str = ""
    smp: int = 2
    # Without the skid, samples land only where a translation block starts.
    accel: str = "tcg,irq-skid=2048"
    # One instruction per nanosecond, which so many vCPUs take turns at.
    icount: bool = False
    icount_cpus: int = 1
    # Stop for a debugger before the first instruction.
    gdb: bool = False
    # The user's own arguments for the kernel and for QEMU.
    cmdline: str = ""
    args: tuple[str, ...] = ()

    @property
    def is_model(self) -> bool:
        return self.accel.startswith("tcg")


ARCHES = {
    "x86_64": Arch(
        name="x86_64", gnu="x86_64", debian="amd64", image="arch/x86/boot/bzImage",
        console="ttyS0", channel="ttyS1", board=("-M", "q35"),
        # Without tsc=reliable, cpu-clock samples at the tick's rate just after boot.
        # The NMI watchdog would hold a counter; its test turns it on.
        cmdline="tsc=reliable no_timer_check nmi_watchdog=0", virtio="pci",
    ),
    "arm64": Arch(
        name="arm64", gnu="aarch64", debian="arm64", image="arch/arm64/boot/Image",
        console="ttyAMA0", channel="ttyAMA1", board=("-M", "virt,gic-version=3"),
        cmdline="irqchip.gicv3_pseudo_nmi=1", virtio="device",
    ),
}

# Protection keys are what makes text execute-only.
_SKYLAKE = "Skylake-Client,pmu=on,pku=on,check=off"
_SAPPHIRE_RAPIDS = "SapphireRapids,pmu=on,la57=off,check=off"
# TCG's MWAIT does not halt a guest with several CPUs, so an idle one would look busy.
_ZEN = "pmu=on,monitor=off,check=off"
# The core, the system counter and nanoseconds all differ, so that a mix-up shows.
_ARM_MAX = "max,pauth-impdef=on,spe=on,cntfrq=100000000,core-frequency=1500000000"
_ARM_EVENTS = f"{_ARM_MAX},pmu-events=on"

# An architecture's first machine is its default.
_MACHINES = [
    # x86-64
    Machine("skylake", "x86_64", _SKYLAKE),
    Machine("rome", "x86_64", f"EPYC-Rome,{_ZEN}"),
    Machine("genoa", "x86_64", f"EPYC-Genoa,{_ZEN}"),
    Machine("skylake-pebs", "x86_64", f"{_SKYLAKE},ds=on,dtes64=on,lbr-repeat=on"),
    Machine("sapphire-rapids", "x86_64", _SAPPHIRE_RAPIDS),
    # QEMU has no Alder Lake. Every second vCPU is an Atom.
    Machine("alder-lake", "x86_64", f"{_SAPPHIRE_RAPIDS},model=0x97,atom-cpus=0xaa"),
    Machine("zen4", "x86_64", f"EPYC-Genoa,{_ZEN},perfmon-v2=on,ibs=on,extapic=on"),

    # arm64
    Machine("max", "arm64", _ARM_MAX),
    # Like today's Neoverse cores, its SPE records lack the ASE and FP bits.
    Machine("max-noase", "arm64", f"{_ARM_MAX},spe-fpf=off"),
    Machine("max-no-cnt-cycles", "arm64", f"{_ARM_MAX},cnt-cycles=off"),
    # Has the MIDR of Cortex-A725 r0p0, whose CNT_CYCLES has an erratum.
    Machine("max-as-a725", "arm64", f"{_ARM_MAX},midr=0x410fd870"),
    Machine("max-brbe", "arm64", f"{_ARM_EVENTS},brbe=on", "virtualization=on"),
    Machine("max-as-v1", "arm64", f"{_ARM_EVENTS},midr=0x411fd402,spe-v1=on,power-down=on"),
    # Every second vCPU is a Cortex-A725, with that erratum and without SPE.
    Machine("big-little", "arm64", _ARM_EVENTS, "little-cpus=0xaa"),
]
MACHINES = {machine.name: machine for machine in _MACHINES}
# ACCEL=kvm. A host's kernel need not have an I/O APIC for its guests.
HOST = Machine("host", "x86_64", "host", accel="kvm,kernel-irqchip=split")


def default_machine(arch: str) -> Machine:
    return next(machine for machine in _MACHINES if machine.arch == arch)

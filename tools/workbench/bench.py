# SPDX-License-Identifier: GPL-2.0
"""`make bench`: every module of benchmarks/ prints its own table."""

import importlib
import pkgutil

from . import benchmarks
from .settings import Settings


def run(settings: Settings) -> None:
    modules = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    names = [name.replace("_", "-") for name in modules if not name.startswith("_")]
    print("All figures come from QEMU's models, not from silicon.")
    for name in settings.selected(names):
        print(f"\n== {name}", flush=True)
        importlib.import_module(f".{name.replace('-', '_')}", benchmarks.__name__).run(settings)

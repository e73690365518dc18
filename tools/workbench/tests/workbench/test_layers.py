# SPDX-License-Identifier: GPL-2.0
"""Who may import whom."""

import ast
import unittest
from importlib.util import resolve_name

from ...base.target import WORKBENCH

LOWER = {"base", "trees", "build", "vm", "options"}
ALLOWED = {
    "base": set(),
    "trees": {"base"},
    "build": {"base", "trees"},
    "vm": {"base"},
    "options": {"base"},
    **dict.fromkeys(("run", "tests", "bench", "checks", "ship"), LOWER),
}


def layers_used(text, package):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = ""
            if isinstance(node, ast.ImportFrom):
                start = resolve_name("." * node.level + (node.module or ""), package) + "."
            for alias in node.names:
                top, *below = (start + alias.name).split(".")
                if top == "workbench":
                    yield below[0]


class LayersTest(unittest.TestCase):
    def test_every_form_of_import_is_seen(self):
        text = "from .. import run\nfrom ..build.kernel import make\nimport workbench.ship, os\n"
        self.assertEqual(list(layers_used(text, "workbench.vm")), ["run", "build", "ship"])

    def test_imports_go_down(self):
        for path in WORKBENCH.rglob("*.py"):
            parts = path.relative_to(WORKBENCH).with_suffix("").parts
            if parts[0].startswith("__") or parts[:2] == ("tests", "workbench"):
                continue
            used = set(layers_used(path.read_text(), ".".join(("workbench", *parts[:-1]))))
            self.assertEqual(used - ALLOWED[parts[0]] - {parts[0]}, set(), path)

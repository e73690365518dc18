# SPDX-License-Identifier: GPL-2.0
"""What `make libperf` installs, used on the host as the manual says."""

import os
import re
import subprocess
import tempfile

from ...build import libperf, programs
from ...trees import tree
from ..units import Unit

MANUAL = programs.CONSUMER.parent
MAIN = """int tests_failed, tests_verbose, test_sample(int argc, char **argv);
int main(int argc, char **argv) { return !!test_sample(argc, argv); }"""


class Libperf(Unit):
    def shell(self, script):
        self.assertFalse(self.target.is_stock, "there is no such library")
        prefix = libperf.install(self.target)
        with tempfile.TemporaryDirectory() as work:
            done = subprocess.run(
                ["sh", "-ec", script], cwd=work, capture_output=True, text=True, check=False,
                env={**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
                     "MANUAL": str(MANUAL), "MAIN": MAIN,
                     "SOURCE": str(tree.linux(self.target).path / "tools/lib/perf")})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_the_examples_compile_with_the_line_of_the_manual(self):
        line = re.search(r"cc .*pkg-config.*", (MANUAL / "libperf.rst").read_text())[0]
        for source in MANUAL.glob("*.c"):
            self.shell(f'cp "$MANUAL"/{source.name} .; '
                       f"{line.replace('consumer', source.stem)} -Wall -Werror")

    def test_the_example_explains_on_the_kernel_of_the_host(self):
        self.assertRegex(self.shell(
            'cc -o explain "$MANUAL"/explain.c $(pkg-config --cflags --libs libperf); ./explain'),
            r"max_sample_rate|CAP_PERFMON|No event opens")

    def test_the_reader_finds_each_field(self):
        self.assertIn("OK", self.shell(
            'echo "$MAIN" >main.c; mkdir linux\n'
            'echo "#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))" >linux/kernel.h\n'
            'cc -I. -idirafter "$SOURCE"/include main.c "$SOURCE"/tests/test-sample.c '
            "$(pkg-config --cflags --libs libperf); ./a.out"))

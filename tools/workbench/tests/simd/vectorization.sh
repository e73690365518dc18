#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# perf report --vectorization, on the loops of loops.c and on Debian's OpenBLAS.
# shellcheck source=/dev/null
. /lib/tap.sh

# Usage: profile EVENT
profile() {
	perf record -q -B -N --no-bpf-event -e "$1:u" -c 20011 --sample-simd=op -- loops
	perf report --vectorization | tee table
}

# Usage: near FUNCTION COLUMN PERCENT. Packed is column 3, and lane use 5.
near() {
	awk -v name="$1" -v column="$2" -v wanted="$3" '
		$NF == name { found = $column ~ /%/ && $column - 3 <= wanted && $column + 3 >= wanted }
		END { exit !found }' table
}

# Under icount, a timer falls into step with a loop: the time in between is never random.
known_answers() {
	profile instructions
	near none_packed 3 0
	near half_in_fours 3 50
	near two_thirds_in_eights 3 66.7
	near all_packed 3 100
	near all_packed 5 100
	near saxpy_plain 3 0
	near saxpy_vectorized 3 100
	[ "$(uname -m)" != aarch64 ] || near half_in_series 3 50
	perf annotate --stdio half_in_fours | tee listing
	grep 'add.*4x32' listing

	profile cpu-clock
	near none_packed 3 0
	near all_packed 3 100
	[ "$(uname -m)" != aarch64 ] || near one_lane 5 6.25
}

# As nobody, in a container, with call graphs. A product of matrices is nearly all packed.
openblas() {
	cat >product.py <<-END
		from ctypes import CDLL, c_double
		n = 256
		a, b, c = ((c_double * (n * n))() for _ in "abc")
		for _ in range(8):
		    CDLL("libopenblas.so.0").cblas_dgemm(
		        101, 111, 111, n, n, n, c_double(1), a, n, b, n, c_double(1), c, n)
	END
	chmod 777 .
	libs=$(echo /usr/lib/*/openblas-pthread)
	su -s /bin/sh nobody -c "HOME=$PWD LD_LIBRARY_PATH=$libs perf record -q -g -B -N \
		--user-callchains --no-bpf-event -e cpu-clock:u -c 200003 --sample-simd=op \
		--sample-tgid -- unshare -rpf python3 -S product.py"
	perf report -f --vectorization --dsos "$(basename "$libs"/libopenblasp*.so)" | tee table
	near '(total)' 3 100
	awk '$NF == "(total)" { exit $2 < 20 }' table
}

run_cases known_answers openblas

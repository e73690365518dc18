# SPDX-License-Identifier: GPL-2.0
"""LLVM's disassembler, through its C interface."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_uint64, c_void_p

from ....base import packages

OTHER_SYNTAX = 4


class Disassembler:
    """For x86, the text is in Intel's syntax."""

    def __init__(self, triple: str) -> None:
        packages.require(*packages.ORACLE)
        llvm = ctypes.CDLL("libLLVM.so.22.1")
        backend = "AArch64" if triple == "aarch64" else "X86"
        for part in ("TargetInfo", "TargetMC", "Disassembler"):
            llvm[f"LLVMInitialize{backend}{part}"]()
        create = ctypes.CFUNCTYPE(c_void_p, *[c_char_p] * 3, c_void_p, c_int, c_void_p, c_void_p)(
            ("LLVMCreateDisasmCPUFeatures", llvm))
        features = b"+all" if backend == "AArch64" else b""
        self._context = c_void_p(create(triple.encode(), b"", features, None, 0, None, None))
        if backend == "X86":
            llvm.LLVMSetDisasmOptions(self._context, c_uint64(OTHER_SYNTAX))
        self._decode = ctypes.CFUNCTYPE(
            c_size_t, c_void_p, c_char_p, c_uint64, c_uint64, c_char_p, c_size_t
        )(("LLVMDisasmInstruction", llvm))
        self._text = ctypes.create_string_buffer(256)

    def first(self, code: bytes) -> tuple[bytes, str]:
        """The instruction that code starts with, and its text. Both are empty if there is none."""
        size = self._decode(self._context, code, len(code), 0, self._text, len(self._text))
        return code[:size], " ".join(self._text.value.decode().split()) if size else ""

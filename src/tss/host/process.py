"""The command line of another process, on Linux, macOS and Windows."""

from __future__ import annotations

import os
import sys


def arguments_of(pid: int) -> list[str]:
    """The program and its arguments. Raises OSError where the system does not tell."""
    if sys.platform == "win32":
        return _on_windows(pid)
    if sys.platform == "darwin":
        return _on_macos(pid)
    with open(f"/proc/{pid}/cmdline", "rb") as file:
        return os.fsdecode(file.read()).split("\0")[:-1]


def _on_macos(pid: int) -> list[str]:
    import ctypes

    ctl_kern, kern_procargs2, arg_max = 1, 49, 1 << 20
    question = (ctypes.c_int * 3)(ctl_kern, kern_procargs2, pid)
    answer, size = ctypes.create_string_buffer(arg_max), ctypes.c_size_t(arg_max)
    if ctypes.CDLL(None).sysctl(question, 3, answer, ctypes.byref(size), None, ctypes.c_size_t()):
        raise OSError(f"No arguments for process {pid}")
    return split_procargs(answer.raw[: size.value])


def split_procargs(answer: bytes) -> list[str]:
    """macOS answers with a count, the program's path, padding, the arguments and the variables."""
    count = int.from_bytes(answer[:4], sys.byteorder)
    arguments = answer[4:].partition(b"\0")[2].lstrip(b"\0").split(b"\0")[:count]
    return [os.fsdecode(argument) for argument in arguments]


if sys.platform == "win32":

    def _on_windows(pid: int) -> list[str]:
        import ctypes

        query_limited_information, command_line_information = 0x1000, 60
        kernel, ntdll, shell = map(ctypes.WinDLL, ("kernel32", "ntdll", "shell32"))
        kernel.OpenProcess.restype = ctypes.c_void_p
        shell.CommandLineToArgvW.restype = ctypes.POINTER(ctypes.c_wchar_p)

        process = ctypes.c_void_p(kernel.OpenProcess(query_limited_information, False, pid))
        answer = ctypes.create_string_buffer(1 << 17)
        failed = ntdll.NtQueryInformationProcess(
            process, command_line_information, answer, len(answer), None
        )
        kernel.CloseHandle(process)
        if failed:
            raise OSError(f"No arguments for process {pid}")
        # The answer is a UNICODE_STRING: two lengths, then a pointer to the text.
        line = ctypes.c_wchar_p.from_buffer(answer, ctypes.sizeof(ctypes.c_void_p))
        count = ctypes.c_int()
        arguments = shell.CommandLineToArgvW(line, ctypes.byref(count))
        return list(arguments[: count.value])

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
        """Windows keeps the command line in the process itself. The offsets are the 64-bit ones."""
        import ctypes

        kernel, ntdll, shell = map(ctypes.WinDLL, ("kernel32", "ntdll", "shell32"))
        kernel.OpenProcess.restype = ctypes.c_void_p
        shell.CommandLineToArgvW.restype = ctypes.POINTER(ctypes.c_wchar_p)
        may_query_and_read = 0x0410
        process = ctypes.c_void_p(kernel.OpenProcess(may_query_and_read, False, pid))

        def read(address: int, size: int) -> bytes:
            data = ctypes.create_string_buffer(size)
            place, length = ctypes.c_void_p(address), ctypes.c_size_t(size)
            if not kernel.ReadProcessMemory(process, place, data, length, None):
                raise OSError(f"No arguments for process {pid}")
            return data.raw

        def number_at(address: int, size: int = 8) -> int:
            return int.from_bytes(read(address, size), "little")

        try:
            basics = (ctypes.c_uint64 * 6)()  # PROCESS_BASIC_INFORMATION. The second is the PEB.
            ntdll.NtQueryInformationProcess(process, 0, basics, ctypes.sizeof(basics), None)
            parameters = number_at(basics[1] + 0x20)  # PEB.ProcessParameters
            # Its CommandLine is a length in bytes, then a pointer to the text.
            line = read(number_at(parameters + 0x78), number_at(parameters + 0x70, size=2))
        finally:
            kernel.CloseHandle(process)
        count = ctypes.c_int()
        text = line.decode("utf-16-le", "replace")
        arguments = shell.CommandLineToArgvW(text, ctypes.byref(count))
        return list(arguments[: count.value])

"""tss's own bytecode in one file, which an installed copy imports from.

A search or a hook is mostly start-up time, and finding some sixty modules one by one would be a
sixth of it. Install writes the bundle. With none for this Python, as in a clone, imports work in
the usual way.

The file is the size of a table, the table, each module's marshalled code, and a checksum.
"""

from __future__ import annotations

import marshal
import os
import sys
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import CodeType, ModuleType

# Bytecode stays valid from one bug-fix release to the next, so the micro version is left out.
FILE_NAME = f"{sys.implementation.name}-{sys.hexversion & ~0xFF00:x}.bundle"
_PACKAGE = os.path.dirname(__file__)
_PATH = os.path.join(_PACKAGE, "__pycache__", FILE_NAME)


def pack(modules: dict[str, CodeType]) -> bytes:
    """The bundle for these modules, each named by its path in the package: `search/rank.py`."""
    table, blocks, offset = {}, [], 0
    for path, code in modules.items():
        name = "tss." + path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        blocks.append(marshal.dumps(code))
        table[name] = (path.replace("/", os.sep), offset, len(blocks[-1]))
        offset += len(blocks[-1])
    head = marshal.dumps(table)
    content = b"".join([len(head).to_bytes(4, "little"), head, *blocks])
    return content + crc32(content).to_bytes(4, "little")


def is_whole(content: bytes) -> bool:
    """Install checks this, and writes a damaged bundle again. A hook has no time to."""
    return crc32(content[:-4]).to_bytes(4, "little") == content[-4:]


class _Importer:
    """It does not keep the file open, since Windows could not then delete it."""

    def __init__(self) -> None:
        with open(_PATH, "rb") as file:
            self._table = marshal.loads(file.read(int.from_bytes(file.read(4), "little")))
            self._start = file.tell()

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name not in self._table:
            return None
        path = _PACKAGE + os.sep + self._table[name][0]
        # The class is ModuleSpec, which is slow to import by that name.
        spec: ModuleSpec = type(__spec__)(name, self, origin=path)  # type: ignore[arg-type]
        if path.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(path)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """None asks for an ordinary module."""

    def exec_module(self, module: ModuleType) -> None:
        path, offset, size = self._table[module.__name__]
        module.__file__ = _PACKAGE + os.sep + path
        with open(_PATH, "rb", buffering=0) as file:
            file.seek(self._start + offset)
            code = marshal.loads(file.read(size))
        exec(code, module.__dict__)


def use() -> None:
    """Import the rest of tss from the bundle, if there is one."""
    if os.path.isfile(_PATH):
        sys.meta_path.insert(0, _Importer())

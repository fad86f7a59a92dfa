"""Lets a confined program use multiprocessing. Python imports this file when it starts.

The standard locks are named semaphores in /dev/shm, which is shared with the user's other programs
and so out of bounds. These are the same locks, kept in files in the scratch folder.
"""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
import os

Standard = _multiprocessing.SemLock
SIZE = 128
# A mapping must outlive every lock that points into it.
mappings: list = []


def path_of(name: str) -> str:
    return os.path.join(os.environ["TMPDIR"], "." + name.lstrip("/"))


def address_of(name: str, flags: int) -> int:
    file = os.open(path_of(name), os.O_RDWR | flags, 0o600)
    os.ftruncate(file, SIZE)
    mappings.append(mmap.mmap(file, SIZE))
    os.close(file)
    return ctypes.addressof(ctypes.c_char.from_buffer(mappings[-1]))


class SemLock:
    """Wraps a standard lock whose semaphore is in a shared mapping."""

    SEM_VALUE_MAX = Standard.SEM_VALUE_MAX

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        address = address_of(name, os.O_CREAT | os.O_EXCL)
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        self.lock = Standard._rebuild(address, kind, maxvalue, None)
        self.name = None if unlink else name

    @classmethod
    def _rebuild(cls, handle: int, kind: int, maxvalue: int, name: str) -> "SemLock":
        rebuilt = object.__new__(cls)
        rebuilt.lock = Standard._rebuild(address_of(name, 0), kind, maxvalue, None)
        rebuilt.name = name
        return rebuilt

    def __getattr__(self, name: str) -> object:
        return getattr(self.lock, name)


_multiprocessing.SemLock = SemLock
_multiprocessing.sem_unlink = lambda name: None
multiprocessing.heap.Arena._dir_candidates = []
# The default from Python 3.14 on, "forkserver", needs a named socket.
multiprocessing.context._default_context._default_context = multiprocessing.get_context("fork")

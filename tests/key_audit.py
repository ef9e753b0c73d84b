"""Fails any test in which a step reads another whose key did not go into its own."""

import hashlib
import re
import threading
from types import SimpleNamespace

from whyrec.core.storage import store

# For each key, the text that it is a digest of, cut down to the keys and kinds in it.
_MADE_FROM = {}
_COMPUTING = threading.local()


def _recorded(canonical):
    digest = hashlib.sha256(canonical)
    found = re.findall(rb'^\["([a-z_ -]+)"|"([0-9a-f]{16})"', canonical)
    _MADE_FROM[digest.hexdigest()[:16]] = {(kind or key).decode() for kind, key in found}
    return digest


def covers(key, kind):
    return key == kind or any(covers(inner, kind) for inner in _MADE_FROM.get(key, ()))


def install():
    fill, folder = store.Entry.fill, store.Step.folder

    def audited_fill(entry, compute):
        def audited():
            outer, _COMPUTING.entry = getattr(_COMPUTING, "entry", None), entry
            try:
                return compute()
            finally:
                _COMPUTING.entry = outer

        return fill(entry, audited)

    def audited_folder(step, *arguments):
        entry = getattr(_COMPUTING, "entry", None)
        # A run never changes under its id, which may come from another process.
        if entry and step.kind != "runs":
            assert covers(entry.key, step.kind), f"{entry.folder} read {step.kind} unkeyed"
        return folder(step, *arguments)

    store.hashlib = SimpleNamespace(sha256=_recorded, file_digest=hashlib.file_digest)
    store.Entry.fill, store.Step.folder = audited_fill, audited_folder

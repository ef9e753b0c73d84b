"""An uploaded file as a path, which is what the readers take."""

import re
import tempfile
from pathlib import Path

import streamlit as st

from ..core.data.reading import limits


def uploaded_file(label: str, key: str) -> Path | None:
    megabytes = limits.UPLOAD_BYTES // limits.MEGABYTE
    upload = st.file_uploader(label, key=key, max_upload_size=megabytes)
    saved = st.session_state.setdefault("uploads", {})
    if upload is None:
        saved.pop(key, None)
        return None
    if saved.get(key, [None])[0] != upload.file_id:
        # The folder deletes itself once the session lets go of it.
        folder = tempfile.TemporaryDirectory(prefix="whyrec-")
        name = re.sub(r"[^\w. -]", "_", upload.name)[-60:].strip(". ") or "upload"
        (path := Path(folder.name) / name).write_bytes(upload.getbuffer())
        saved[key] = upload.file_id, folder, path
    return saved[key][2]

"""Uploaded files as paths, which is what the readers take. They last through other pages."""

import re
import tempfile
from pathlib import Path

import streamlit as st

from ..core import MEGABYTE, UPLOAD_BYTES


def uploaded_file(label: str, key: str) -> Path | None:
    return next(iter(uploaded_files(label, key, many=False)), None)


def uploaded_files(label: str, key: str, many: bool = True) -> list[Path]:
    uploads = st.file_uploader(
        label,
        accept_multiple_files=many,
        key=key,
        max_upload_size=UPLOAD_BYTES // MEGABYTE,
        on_change=_save,
        args=(key,),
    )
    saved = st.session_state.setdefault("uploads", {})
    _, paths = saved.get(key, (None, []))
    if paths and not uploads:  # Streamlit empties the control when its page is left.
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(
                "Uploaded: " + ", ".join(path.name for path in paths[:3]) + "…" * (len(paths) > 3)
            )
            st.button("Remove", key=f"{key}-remove", on_click=saved.pop, args=(key, None))
    return paths


def _save(key: str) -> None:
    uploads = st.session_state[key] or []
    # The folder deletes itself once the session lets go of it.
    folder, paths = tempfile.TemporaryDirectory(prefix="whyrec-"), []
    for number, upload in enumerate(uploads if isinstance(uploads, list) else [uploads]):
        name = re.sub(r"[^\w. -]", "_", upload.name)[-60:].strip(". ") or "upload"
        # A folder each, because two files may have one name.
        path = Path(folder.name, str(number + 1), name)
        path.parent.mkdir()
        path.write_bytes(upload.getbuffer())
        paths.append(path)
    st.session_state.setdefault("uploads", {})[key] = folder, paths

"""What happens once, when the server starts."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import streamlit as st
from streamlit import net_util

from ..core import SERVER, InputError, prepare_demo, read_only


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit asks an outside service for this machine's address when it meets a strange origin.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    SERVER.address = st.get_option("server.address")
    threading.Thread(target=_warm_up, daemon=True).start()
    yield


def _warm_up() -> None:
    # The pages report a damaged or unwritable folder when they meet it.
    with suppress(InputError, OSError):
        if not read_only():
            prepare_demo()
    from ..core import pick_device

    pick_device()  # PyTorch loads while the first page is read.

"""Whether the running app may change anything."""

import ipaddress
import os
from dataclasses import dataclass

READ_ONLY_VARIABLE = "WHYREC_READ_ONLY"


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


@dataclass
class Access:
    """`chosen` is the owner's word, if they gave one: true for read-only."""

    address: str | None = "localhost"
    chosen: bool | None = None

    @property
    def is_read_only(self) -> bool:
        """An app that other machines can reach is, unless its owner chose otherwise."""
        if self.chosen is not None:
            return self.chosen
        asked = os.environ.get(READ_ONLY_VARIABLE)
        return asked == "1" if asked else not is_loopback(self.address)


# A process runs one server.
SERVER = Access()


def read_only() -> bool:
    """True when the app may not upload, read a path, download, train or delete."""
    return SERVER.is_read_only

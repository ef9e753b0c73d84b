"""Which model writes, and where it runs."""

from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ...errors import InputError
from ...settings import setting
from ...training.downloads import Pinned
from ..causal.base import Base, absolute

WRITER = Pinned(
    "ibm-granite/granite-4.0-350m",
    "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
    megabytes=715,
    files=("*.safetensors", "*.json", "*.txt", "chat_template.jinja"),
)
# Teaches the default model the task. Raise the version with each new one.
ADAPTER = Path(__file__).with_name("adapter.safetensors")
ADAPTER_VERSION = 3
KEY_VARIABLE = "WHYREC_API_KEY"


@dataclass(frozen=True)
class VerifiedSettings:
    # An instruction-tuned model: its name on the hub, its folder, or its name at `endpoint`.
    base: str = WRITER.name
    revision: str = ""
    # An OpenAI-compatible server, such as http://localhost:11434/v1. Empty means this process.
    endpoint: str = ""
    # How many seconds that server has for one sentence.
    timeout: float = setting(60.0, low=0.1, high=3600)

    def __post_init__(self) -> None:
        if self.endpoint:
            _require_plain_address(self.endpoint)
        else:
            object.__setattr__(self, "base", absolute(self.base))

    @property
    def model(self) -> Base:
        return Base(self.base, self.revision, WRITER)


def _require_plain_address(endpoint: str) -> None:
    """The message never repeats the address, which may hold a key."""
    try:
        address = urlsplit(endpoint)
        is_web = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        is_web = False
    if not is_web or not endpoint.isprintable():
        raise InputError("endpoint must be a web address, such as http://localhost:11434/v1.")
    if "@" in address.netloc or address.query or address.fragment:
        raise InputError(
            "endpoint is stored with the run, so it may hold no password or query. "
            f"Put the key in the environment variable {KEY_VARIABLE}."
        )

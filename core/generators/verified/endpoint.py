"""Drafts from an OpenAI-compatible server, such as Ollama, llama.cpp or vLLM."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

from ...errors import InputError
from ...storage.store import key_of
from .drafting import MAX_TOKENS, Message, Sampling
from .presets import KEY_VARIABLE
from .prompts import conversation

RETRIES, AT_ONCE = 3, 4


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str
    timeout: float

    @property
    def key(self) -> str:
        return key_of(self.url, self.model)

    @property
    def notes(self) -> tuple[str, ...]:
        return (f"Written by {self.model} at {self.url}. Parts of the reviews are sent there.",)

    def draft(self, prompts: Sequence[str], samplings: Sequence[Sampling]) -> list[list[str]]:
        # One request a draft, since Ollama ignores `n`.
        asked = list(product(map(conversation, prompts), samplings))
        answers = iter(self.answers(asked, MAX_TOKENS))
        return [[next(answers) for _ in samplings] for _ in prompts]

    def answers(self, asked: Sequence[tuple[list[Message], Sampling]], tokens: int) -> list[str]:
        """An answer that was cut off is empty."""
        try:
            import openai
        except ImportError as error:
            raise InputError('An endpoint needs its client: pip install ".[endpoint]"') from error

        client = openai.OpenAI(
            base_url=self.url,
            # Given no key, the client would send the user's OPENAI_API_KEY to this server.
            api_key=os.environ.get(KEY_VARIABLE, "").strip() or "none",
            organization="",
            project="",
            timeout=self.timeout,
            max_retries=RETRIES,
            # The reviews go to the address that the note gives, and no further.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        try:
            with client, ThreadPoolExecutor(AT_ONCE) as pool:
                return list(pool.map(partial(self._answer, client, tokens), asked))
        except openai.APITimeoutError as error:
            raise InputError(
                f"{self.url} gave no answer in {self.timeout:g} s. Allow more with --set timeout=."
            ) from error
        except openai.APIConnectionError as error:
            raise InputError(f"No server answers at {self.url}. Is it running?") from error
        # A server's own message is left out, since it may repeat the key.
        except openai.APIStatusError as error:
            advice = (
                f"Put its key in the environment variable {KEY_VARIABLE}."
                if error.status_code in (401, 403)
                else f"Check the address, which often ends in /v1, and that it serves {self.model} "
                "(name another with --set base=)."
            )
            raise InputError(f"{self.url} answered {error.status_code}. {advice}") from None

    def _answer(self, client: Any, tokens: int, asked: tuple[list[Message], Sampling]) -> str:
        messages, sampling = asked
        try:
            choice = client.chat.completions.create(
                model=self.model,
                messages=messages,
                temperature=sampling.temperature,
                seed=sampling.seed,
                max_tokens=tokens,
            ).choices[0]
            return (
                "" if choice.finish_reason == "length" else (choice.message.content or "").strip()
            )
        # The client does not validate what it receives.
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise InputError(f"{self.url} does not answer as OpenAI's chat API does.") from error

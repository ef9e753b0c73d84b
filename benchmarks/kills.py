"""Kill prepare, train and study at 20 seeded moments, and compare each resumed result.

python benchmarks/kills.py
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from whyrec.core.data.demo import simulate

WHYREC = shutil.which("whyrec", path=Path(sys.executable).parent)
COMMANDS = (
    (6, "prepare shop.csv --name shop"),
    (7, "train shop --model attention-word"),
    (7, "study shop --models concat-word --seeds 1 --no-twins --workers 2"),
)


def start(command: str, home: Path) -> psutil.Popen:
    return psutil.Popen(
        [WHYREC, *command.split(), "--json"],
        cwd=home.parent,
        env=os.environ | {"WHYREC_HOME": str(home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def outcome(command: str, home: Path) -> tuple:
    """The scores, and the bytes of all weights and prepared reviews."""
    result = json.loads(start(command, home).communicate()[0])
    files = [*home.rglob("weights.safetensors"), *home.glob("artifacts/*/*/*/reviews*.parquet")]
    kept = {
        path.relative_to(home): path.read_bytes() for path in files if "studies" not in path.parts
    }
    return result.get("scores"), result.get("reviews"), kept


def main(folder: Path) -> None:
    simulate(700, 60, 30).reviews.to_csv(folder / "shop.csv", index=False)
    before, unbroken, broken = (folder / name for name in ("before", "unbroken", "broken"))
    before.mkdir()
    moments = random.Random(0)
    for kills, command in COMMANDS:
        shutil.copytree(before, unbroken)
        started = time.monotonic()
        expected = outcome(command, unbroken)
        seconds, killed, equal = time.monotonic() - started, 0, 0
        while killed < kills:
            shutil.copytree(before, broken)
            process = start(command, broken)
            # The first part of each command only imports libraries.
            time.sleep(seconds * moments.uniform(0.3, 1))
            if process.poll() is None:
                for victim in (process, *process.children(recursive=True)):
                    with suppress(psutil.NoSuchProcess):
                        victim.kill()
                process.wait()
                killed, equal = killed + 1, equal + (outcome(command, broken) == expected)
            shutil.rmtree(broken)
        print(f"{command.split()[0]}: {equal} of {killed} equal the unbroken run", flush=True)
        shutil.rmtree(before)
        unbroken.rename(before)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

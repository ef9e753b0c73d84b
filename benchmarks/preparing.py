"""CPU seconds to prepare review files, beside another copy of whyrec such as an earlier release.

    python benchmarks/preparing.py reviews.csv.gz more.json.gz --against /path/with/whyrec/inside

Each run has a fresh process and home, and one thread. The best of a few runs counts.
"""

import argparse
import os
import subprocess
import sys
import tempfile

_RUN = """
import sys, time
from whyrec.core.data.prepare import store_reviews
started = time.process_time()
store_reviews(sys.argv[1], "timed")
print(time.process_time() - started, time.process_time())
"""


def seconds(file: str, python_path: str | None) -> tuple[float, ...]:
    """Without and with the start of Python and the imports."""
    with tempfile.TemporaryDirectory() as home:
        settings = {**os.environ, "WHYREC_HOME": home, "POLARS_MAX_THREADS": "1"}
        settings |= {"PYTHONPATH": python_path} if python_path else {}
        printed = subprocess.check_output([sys.executable, "-P", "-c", _RUN, file], env=settings)
    return tuple(map(float, printed.split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--against", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for file in options.files:
        runs = [
            (*seconds(file, None), *seconds(file, options.against)) for _ in range(options.repeats)
        ]
        work, whole, other_work, other_whole = map(min, zip(*runs, strict=True))
        print(
            f"{file}: {work:.2f} s against {other_work:.2f} s ({work / other_work:.2f}x); "
            f"with imports {whole:.2f} s against {other_whole:.2f} s ({whole / other_whole:.2f}x)"
        )


if __name__ == "__main__":
    main()

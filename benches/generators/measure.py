"""Shrinks a failure of each generator here: `measure.py DISPROVE [SEED [NAME…]]`."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).parent


def prepare(entry: dict[str, str], folder: Path) -> bool:
    """Writes the programs, and says whether this machine has what they need."""
    (folder / entry["file"]).write_text(entry["generator"])
    endings = {
        "right": f"print({entry['right']})",
        "wrong": f"print({entry['wrong']})",
        "valid": f"assert ({entry['valid']}) and next(tokens, None) is None",
    }
    for name, ending in endings.items():
        (folder / f"{name}.py").write_text(f"{(HERE / 'prelude.py').read_text()}\n{entry['read']}\n{ending}\n")
    if entry.get("needs") == "testlib.h":
        return "TESTLIB" in os.environ and bool(shutil.copy(os.environ["TESTLIB"], folder / "testlib.h"))
    return "needs" not in entry or subprocess.run([sys.executable, "-c", "import numpy"], capture_output=True).returncode == 0


def run(folder: Path, program: str, text: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-S", folder / program], input=text, text=True, capture_output=True)


def is_valid_failure(folder: Path, text: str) -> bool:
    is_valid = run(folder, "valid.py", text).returncode == 0
    return is_valid and run(folder, "right.py", text).stdout != run(folder, "wrong.py", text).stdout


def processor_time() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main(disprove: str, seed: str = "1", *names: str) -> int:
    entries = tomllib.loads("".join(path.read_text() for path in sorted(HERE.glob("*.toml"))))
    seconds, invalid, small, trusted = [], 0, 0, 0
    for name in names or entries:
        entry = entries[name]
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            if not prepare(entry, folder):
                print(f"{name}: skipped, needs {entry['needs']}")
                continue
            assert is_valid_failure(folder, entry["smallest"]), name
            generator = f"{entry['file']} {entry.get('args', '')}".strip()
            command = [os.path.abspath(disprove), "stress", "wrong.py", "--gen", generator, "--reference", "right.py"]
            # No clock decides the result, so a busy machine gets the same one.
            command += ["--seed", seed, "-n", "5000", "--shrink-time", "10m", "-j", "1", "--json"]
            before = processor_time()
            ran = subprocess.run(command, cwd=folder, text=True, capture_output=True)
            assert ran.returncode == 1, f"{name}: {ran.stderr}"
            failure = json.loads(ran.stdout)["failures"][0]
            seconds.append(processor_time() - before)
            text, best = failure["input"], len(entry["smallest"])
            is_valid = is_valid_failure(folder, text)
        invalid += not is_valid
        small += is_valid and len(text) <= 2 * best
        trusted += failure.get("trusted", False)
        print(
            f"{name:26} {'valid' if is_valid else 'INVALID':7} {seconds[-1]:4.1f} s {failure['shrink_runs']:4} runs,"
            f" {failure['original_bytes']} to {len(text)} bytes (best {best}) {text[:70]!r}",
            flush=True,
        )
    median = statistics.median(seconds)
    print(f"of {len(seconds)}: {invalid} invalid, {small} within twice the smallest, {trusted} trusted; median {median:.1f} s")
    return int(invalid > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

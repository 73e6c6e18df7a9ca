"""Run every benchmark of speed and memory, each in a process of its own: ``python -m benchmarks``."""

import subprocess
import sys

# The paper's table takes far longer, and has its own command: python -m benchmarks.paper_table.
BENCHMARKS = ("distances", "growth", "weka", "large_data", "large_bags", "dashboard", "classroom")


def main() -> None:
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)


if __name__ == "__main__":
    main()

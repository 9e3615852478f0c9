"""Runs `benchmarks/NAME.py`, whose `main()` reads the rest of the command line."""

import sys
from importlib import import_module
from pathlib import Path


def benchmark_names() -> list[str]:
    modules = (path for path in Path(__file__).parent.glob("[!_]*.py"))
    return sorted(path.stem for path in modules if "\ndef main(" in path.read_text(encoding="utf-8"))


def run() -> None:
    names = benchmark_names()
    if len(sys.argv) < 2 or sys.argv[1] not in names:
        sys.exit(f"usage: python -m benchmarks {{{','.join(names)}}} [--help]")
    name = sys.argv.pop(1)
    sys.argv[0] = f"python -m benchmarks {name}"
    sys.exit(import_module(f"benchmarks.{name}").main())


if __name__ == "__main__":
    run()

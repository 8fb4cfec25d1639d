"""Another name for `python -m benchmarks.strength`, which scripts may rely on."""

import runpy
import sys
from pathlib import Path

# Run by its path, this file has its own folder to import from, and not the project's.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
runpy.run_module("benchmarks.strength", run_name="__main__")

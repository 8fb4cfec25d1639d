"""Another name for `python -m benchmarks.load`, which scripts may rely on."""

import runpy

runpy.run_module("benchmarks.load", run_name="__main__")

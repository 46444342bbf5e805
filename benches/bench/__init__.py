"""The side-by-side benchmark. `run.py` is its entry point."""

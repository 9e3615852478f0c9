"""Measures Winnow beside its peers. Run `python -m benchmarks NAME --help`."""

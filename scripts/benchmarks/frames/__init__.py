"""Twenty card expressions from Python, on one core: packmill against NumPy, Polars and DuckDB."""

import os

# Polars reads this as it is imported.
os.environ["POLARS_MAX_THREADS"] = "1"

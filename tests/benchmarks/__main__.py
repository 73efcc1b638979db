"""python tests/benchmarks [peers | features | results | scale | parquet] [name]"""

import importlib
import os
import platform
import sys
import warnings

import matplotlib
import plotnine

if __name__ == "__main__":
    matplotlib.use("Agg")
    warnings.simplefilter("ignore")
    print(
        f"Python {platform.python_version()}, plotnine {plotnine.__version__}, "
        f"{os.cpu_count()} cores"
    )
    for part in sys.argv[1:2] or ["peers", "features", "results", "scale", "parquet"]:
        print()
        importlib.import_module(part).report("".join(sys.argv[2:]))

"""python -m benchmarks [section ...]. Run it on an otherwise idle machine."""

import importlib
import subprocess
import sys

SECTIONS = ("peers", "studies", "coursework", "features", "reading", "memory", "pages", "hall", "classroom")

if len(chosen := sys.argv[1:] or SECTIONS) == 1 and chosen[0] in SECTIONS:
    print(f"\n## {chosen[0]}", flush=True)
    importlib.import_module(f"benchmarks.{chosen[0]}").main()
elif set(chosen) <= set(SECTIONS):
    for section in chosen:  # a process each, so that one section cannot warm or crowd another
        subprocess.run([sys.executable, "-m", "benchmarks", section], check=True)
else:
    sys.exit(f"Choose from: {', '.join(SECTIONS)}")

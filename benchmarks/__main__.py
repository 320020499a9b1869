"""`python -m benchmarks [NAME ...]` reruns the named benchmarks, or all of them, each in its own one-core process."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import ONE_CORE

SUPPORT = {"contest_markets", "inputs", "own_rules", "timing"}
names = sorted({path.stem for path in Path(__file__).parent.glob("[a-z]*.py")} - SUPPORT)
if unknown := set(sys.argv[1:]) - set(names):
    sys.exit(f"no benchmark named {', '.join(sorted(unknown))}; choose from {', '.join(names)}")
for name in sys.argv[1:] or names:
    print(f"\n## {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], env=os.environ | ONE_CORE, check=True)

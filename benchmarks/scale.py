"""Training at the scale of Burgess's corpus, and on a tenth of it.

    python benchmarks/scale.py FOLDER

docs/performance.md says where 296 M words are to be had.
"""

import sys
import tempfile
from pathlib import Path

from harness import SEMREP, heading, process, report, within

TARGETS = {"hal": (90, 6), "lsa": (240, 10)}

if __name__ == "__main__":
    corpus = Path(sys.argv[1]).absolute()
    files = sorted(path for path in corpus.rglob("*") if path.is_file())
    with tempfile.TemporaryDirectory() as tenth:
        for number, path in enumerate(files[::10]):
            Path(tenth, f"{number}{path.suffix}").symlink_to(path)
        size, part = (sum(path.stat().st_size for path in some) for some in (files, files[::10]))
        heading(f"Training on {size / 1e9:.2f} GB of text")
        for model, target in TARGETS.items():
            command = (*SEMREP, "train", f"space={model}", "out=space.semrep")
            small = process(*command, f"corpus={tenth}")
            whole = process(*command, f"corpus={corpus}", repeats=1)
            within(f"semrep train space={model}", whole, *target)
            growth = whole.seconds / small.seconds * 10 * part / size
            report("  time for ten times the text", f"{growth:.1f}x", "at most 12x", growth <= 12)

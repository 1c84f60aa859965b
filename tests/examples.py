"""Running the fenced examples of a Markdown page, in order, as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

_FENCE = re.compile(r"^```(\w*)([^\n]*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    """Each block's language, the name=value marks after it, and its text."""
    for language, marks, text in _FENCE.findall(page.read_text("utf-8")):
        yield language, dict(mark.split("=") for mark in marks.split()), text


def run_block(language, marks, text, **environment):
    if "file" in marks:
        Path(marks["file"]).parent.mkdir(exist_ok=True)
        Path(marks["file"]).write_text(text, "utf-8")
        return
    if "cluster" in marks:
        text = f"{text.rstrip()} submitit.cluster={marks['cluster']}"
    command = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}[language]
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    if "serves" in marks:
        with subprocess.Popen(
            [*command, f"exec {text}"], env=os.environ | path, **output
        ) as server:
            listening = any("http://127.0.0.1:" in line for line in server.stdout)
            server.terminate()
        assert listening
        return
    done = subprocess.run([*command, text], env=os.environ | path | environment, **output)
    assert done.returncode == 0, f"{text}\n{done.stdout}"

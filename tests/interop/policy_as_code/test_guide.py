"""Runs the commands of docs/policy-as-code.md as written, and compares what they print with what it shows."""

import os
import re
import subprocess
from pathlib import Path

GUIDE = Path(__file__).parents[3] / "docs/policy-as-code.md"


def test_the_guide(sluice, tmp_path):
    environment = os.environ | {"PATH": f"{Path(sluice).parent}:{os.environ['PATH']}"}
    blocks = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", GUIDE.read_text(), re.MULTILINE | re.DOTALL)
    assert len(blocks) >= 8
    for commands, shown in blocks:
        done = subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == commands.count("# exits 1"), commands + done.stdout + done.stderr
        if shown:
            pattern = ".*".join(map(re.escape, shown.split("...")))
            assert re.fullmatch(pattern, re.sub(" +\n", "\n", done.stdout), re.DOTALL), commands + done.stdout

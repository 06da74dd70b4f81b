"""The example adapter, with the config that its page gives."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def settings(monkeypatch):
    monkeypatch.setenv("ADAPTER_TOKEN", "the-token-of-the-example-adapter")
    page = (ROOT / "docs/reference/adapters.md").read_text(encoding="utf-8")
    return json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])


def test_the_example_asks_and_prints_the_answer(daemon):
    command = [sys.executable, ROOT / "examples/adapter.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as adapter:
        try:
            assert any(line.startswith("say") and "Question 1." in line for line in adapter.stdout)
        finally:
            adapter.kill()

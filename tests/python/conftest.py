"""Fixtures for the tests of the Python module. The KTOUR environment variable names the program to compare it with."""
import json
import os
import pathlib
import re
import shlex
import subprocess
import sys
import textwrap

import numpy as np
import pytest

DOCS = pathlib.Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Command:
    """Runs the program. Arguments are one string, split as a shell would."""

    def run(self, arguments):
        return subprocess.run([os.environ["KTOUR"], *shlex.split(arguments), "-q"], capture_output=True, text=True,
                              stdin=subprocess.DEVNULL, timeout=300, check=False)

    def __call__(self, arguments):
        done = self.run(arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def lines(self, arguments):
        return [json.loads(line) for line in self.run(arguments).stdout.splitlines()]

    def tours(self, arguments):
        self(f"{arguments} -f -o command.npy")
        return np.load("command.npy")


@pytest.fixture
def command():
    return Command()


@pytest.fixture
def start_python():
    """Starts a script in a new interpreter, and ends it with the test."""
    started = []

    def start(script):
        pathlib.Path("script.py").write_text(textwrap.dedent(script))
        started.append(subprocess.Popen([sys.executable, "-B", "script.py"], text=True, stdin=subprocess.DEVNULL,
                                        stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def run_python(start_python):
    """Returns the output of a script that must succeed and say nothing on standard error."""
    def run(script):
        process = start_python(script)
        output, errors = process.communicate(timeout=300)
        assert (process.returncode, errors) == (0, "")
        return output

    return run


@pytest.fixture
def run_page():
    """Runs the code of a page of the docs in order, but not that under the heading `without`. Returns its variables."""
    def run(name, without=None):
        sections = re.split(r"^## ", (DOCS / name).read_text(), flags=re.MULTILINE)
        kept = [section for section in sections if section.partition("\n")[0] != without]
        assert len(kept) == len(sections) - (without is not None)
        variables = {"__name__": "page"}
        path = os.path.dirname(os.environ["KTOUR"]) + os.pathsep + os.environ["PATH"]
        for language, code in re.findall(r"^```(python|sh)\n(.*?)```", "".join(kept), re.DOTALL | re.MULTILINE):
            if language == "python":
                exec(code, variables)
            else:
                subprocess.run(["sh", "-ec", code], check=True, env={**os.environ, "PATH": path})
        return variables

    return run

import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["browsing"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=3000)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def refusal(self):
        """The one line that bad input must get."""
        assert self.status == 2, self
        assert self.out == ""
        assert len(self.err.splitlines()) == 1, self.err
        return self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process, which is quick."""
    from treeviz.cli.main import execute

    def run(*arguments):
        capsys.readouterr()
        status = execute([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def cli_process():
    """Run a command as its own process. Keywords go to `subprocess.run`."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "treeviz", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, **{"timeout": 120, **options})
        return Outcome(done.returncode, done.stdout, done.stderr)

    return run


def pytest_sessionfinish(session):
    """CI has everything that a test can need, so a skip there is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("TREEVIZ_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

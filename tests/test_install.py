"""Installs the project outside the checkout, and does the main job from a user's own folder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from urllib.request import urlopen

import pytest

PROJECT = Path(__file__).parents[1]
SOURCES = ["treeviz", "engine", "traces", "pyproject.toml", "setup.py", "README.md", "LICENSE"]
BOT = """
def minimax(tree, maximising):
    if not isinstance(tree, list):
        return tree
    values = [minimax(child, not maximising) for child in tree]
    return max(values) if maximising else min(values)

import engine, traces
print(engine.NAME, traces.NAME, minimax([[3, 12, 8], [2, 4, 6]], True))
"""


def run(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


def pip(*arguments, **environment):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    run(sys.executable, "-m", "pip", arguments[0], *options, *arguments[1:], env={**os.environ, **environment})


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    folder.mkdir()
    built = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__", "*.egg-info")
    for name in SOURCES:
        if (PROJECT / name).is_dir():
            shutil.copytree(PROJECT / name, folder / name, ignore=built)
        else:
            shutil.copy(PROJECT / name, folder)
    return folder


def does_the_main_job(installed, folder):
    """Return the version line. The libraries are this environment's, but not its editable treeviz."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "environment")
    python = folder / "environment" / ("Scripts" if os.name == "nt" else "bin") / "python"
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(installed), sysconfig.get_path("purelib")])}
    for name in ("engine", "traces"):
        (folder / f"{name}.py").write_text(f"NAME = 'my-{name}'")
    (folder / "bot.py").write_text(BOT)

    def treeviz(*arguments):
        return run(python, "-m", "treeviz", *arguments, cwd=folder, env=environment)

    assert run(python, "-c", "import treeviz; print(treeviz.__file__)", cwd=folder, env=environment).startswith(
        str(installed)
    )
    for agent in ("minimax", "alphabeta"):
        treeviz("search", "connect4", f"{agent}:depth=3,eval=defensive", "--moves", "3 3 4", "-o", f"{agent}.tvz")
    assert json.loads(treeviz("compare", "minimax.tvz", "alphabeta.tvz", "--json"))["nodes"] == [400, 204]
    assert treeviz("run", "bot.py") == "my-engine my-traces 3\n"
    treeviz("export", "trace.tvz", "replay.html")

    command = [python, "-u", "-m", "treeviz", "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as app:
        try:
            address = next(word for line in app.stdout for word in line.split() if word.startswith("http://127.0.0.1"))
            with urlopen(address) as page:
                assert b"treeviz" in page.read()
        finally:
            app.kill()
    return treeviz("--version")


@pytest.mark.skipif(shutil.which("cc") is None, reason="no C compiler on PATH")
def test_a_built_wheel_is_compiled_and_whole(checkout, tmp_path):
    pip("wheel", checkout, "--wheel-dir", tmp_path, MYPYC_OPT_LEVEL="0")
    pip("install", *tmp_path.glob("*.whl"), "--target", tmp_path / "installed")
    assert "(compiled)" in does_the_main_job(tmp_path / "installed", tmp_path)
    for package in (checkout / "treeviz", checkout / "engine/treeviz_engine", checkout / "traces/treeviz_traces"):
        shipped = [file.relative_to(package.parent) for file in package.rglob("*.*") if file.suffix != ".pyc"]
        assert [file for file in shipped if not (tmp_path / "installed" / file).exists()] == []


def test_a_git_url_installs_with_no_compiler(checkout, tmp_path):
    run("git", "init", "--quiet", cwd=checkout)
    run("git", "add", ".", cwd=checkout)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Test", cwd=checkout)
    pip("install", f"git+{checkout.as_uri()}", "--target", tmp_path / "installed", CC="no-such-compiler")
    assert "uncompiled" in does_the_main_job(tmp_path / "installed", tmp_path)


def test_an_edit_to_any_compiled_file_makes_uv_rebuild():
    keys = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["uv"]["cache-keys"]
    watched = {file for key in keys for file in PROJECT.glob(key["file"])}
    sources = [file for folder in SOURCES[:3] for file in (PROJECT / folder).rglob("*.py")]
    compiled = {file for file in sources if "# Compiled by mypyc." in file.read_text("utf-8").splitlines()}
    assert compiled
    assert compiled <= watched


def test_help_loads_no_heavy_library():
    program = "import sys, treeviz.cli.main as m; m.execute(['--help']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stderr.split()
    assert "treeviz.cli.search" in loaded
    assert {"dash", "pyarrow", "numpy", "matplotlib", "plotly"}.isdisjoint(loaded)


def test_every_public_name_loads():
    import treeviz

    assert all(getattr(treeviz, name) for name in treeviz.__all__)
    assert {"search", "check", "capture", "export"} <= {
        name for name in dir(treeviz) if callable(getattr(treeviz, name))
    }

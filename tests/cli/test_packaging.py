"""What a wheel holds, and what the command line imports before it knows its job."""

import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from harness import mojimate
from typer.testing import CliRunner

from mojimate.cli.app import COMMANDS, app

ROOT = Path(__file__).parents[2]
PACKAGES = ("bot", "classifiers", "cli", "storage")


def test_a_wheel_holds_every_file_of_the_packages(tmp_path):
    for package in PACKAGES:
        shutil.copytree(ROOT / package, package, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", "LICENSE", "LICENSE-CLDR", "LICENSE-ENCODER"):
        shutil.copy(ROOT / file, tmp_path)
    files = [path for package in PACKAGES for path in Path(package).rglob("*") if path.is_file()]
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = Path("dist").iterdir()
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert names == {f"mojimate/{path.as_posix()}" for path in files}


@pytest.mark.parametrize("option", ["--version", "--help"])
def test_the_version_and_the_help_wait_for_no_model(option):
    done = mojimate(option, command=(sys.executable, "-X", "importtime", "-m", "mojimate.cli"))
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert (f"mojimate {version}\n" if option == "--version" else "segment") in done.stdout
    assert not re.search(r"\| +(numpy|mojimate\.classifiers)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize("name", [name for panel in COMMANDS.values() for name in panel])
def test_each_listed_command_exists(name):
    result = CliRunner().invoke(app, [name, "--help"], catch_exceptions=False)
    assert result.exit_code == 0
    assert f"{name} [OPTIONS]" in result.stdout


def test_the_bots_commands_give_their_help_without_loading_a_library():
    names = [*COMMANDS["Use it"], *COMMANDS["Look after it"]]
    script = "; ".join(f"import mojimate.cli.{name}" for name in names)
    done = mojimate(command=(sys.executable, "-X", "importtime", "-c", script))
    assert done.returncode == 0
    assert not re.search(r"\| +(numpy|pydantic|sqlalchemy)$", done.stderr, re.MULTILINE)

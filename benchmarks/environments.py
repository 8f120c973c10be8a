"""The two virtual environments that the benchmark runs from: Besom's and the peers'."""

import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PEERS = ["skillsaw==0.22.0", "agnix==0.59.3", "vaultlint==0.1.0", "claude-memory-lint==0.4.0"]


def install_besom(folder: Path) -> Path:
    """Installs a fresh wheel of the checkout, as a user gets it, and returns the folder of its scripts."""
    scripts = _environment(folder)
    with tempfile.TemporaryDirectory() as wheels:
        _pip(scripts, "wheel", "--no-deps", "--wheel-dir", wheels, str(CHECKOUT))
        (wheel,) = Path(wheels).iterdir()
        _pip(scripts, "install", "--force-reinstall", "--no-deps", str(wheel))  # the version alone shows no change
        _pip(scripts, "install", str(wheel))
    return scripts


def install_peers(folder: Path) -> Path:
    scripts = _environment(folder)
    _pip(scripts, "install", *PEERS)
    return scripts


def _environment(folder: Path) -> Path:
    if not (folder / "bin/pip").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    return folder / "bin"


def _pip(scripts: Path, *arguments: str) -> None:
    command = [str(scripts / "python"), "-m", "pip", "--disable-pip-version-check", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise SystemExit(f"pip {' '.join(arguments)} failed:\n{done.stdout}")

"""Fetches Debian source packages into build/sources, without root or any change to apt."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "build" / "sources"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def _run(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def _apt_options() -> list[str]:
    """Points apt at the source index of the Debian archives that this system already uses."""
    state = SOURCES / ".apt"
    options = [f"-oDir::Etc::SourceList={state}/sources.list", "-oDir::Etc::SourceParts=/dev/null",
               f"-oDir::State::Lists={state}/lists", f"-oDir::Cache={state}/cache"]
    if not (state / "ready").exists():
        (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        (state / "cache").mkdir(exist_ok=True)
        archives = _run(["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)",
                         "Origin: Debian"], state)
        (state / "sources.list").write_text("".join(
            f"deb-src [signed-by={KEYRING}] {archive} main\n"
            for archive in sorted(set(archives.splitlines()))))
        _run(["apt-get", *options, "update"], state)
        (state / "ready").touch()
    return options


def source(package: str) -> Path:
    """The package's upstream source, without Debian's patches."""
    unpacked = SOURCES / package
    if not unpacked.exists():
        options = _apt_options()
        download = SOURCES / f".{package}"
        shutil.rmtree(download, ignore_errors=True)
        download.mkdir()
        _run(["apt-get", *options, "source", "--download-only", package], download)
        description = next(download.glob("*.dsc")).name
        _run(["dpkg-source", "--no-check", "--skip-patches", "-x", description, "tree"], download)
        (download / "tree").rename(unpacked)
        shutil.rmtree(download)
    return unpacked

"""The package as a user gets it: installed outside the checkout, and started by its command."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Notebook, jupyter_server

CHECKOUT = Path(__file__).parents[2]
SOURCES = ("eac_widgets", "notebooks", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index", "--quiet")
# Root may write anywhere, unless it gives up that right.
OBEYING_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)


def run(*command, **options):
    subprocess.run(command, check=True, timeout=300, **options)


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, "--wheel-dir", folder, CHECKOUT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a repository that holds the sources as they are now, committed or not."""
    folder.mkdir()
    for name in SOURCES:
        copy = shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy
        copy(CHECKOUT / name, folder / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message=Sources"]):
        run(*git, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


def install(requirement, home):
    """Into a new environment that borrows this one's libraries. Returns the package's folder."""
    venv.create(home, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    for jupyter_files in ("share", "etc"):
        (home / jupyter_files).symlink_to(Path(sys.prefix, jupyter_files))
    pip = (sys.executable, "-m", "pip", "--python", home / "bin" / "python")
    run(*pip, "install", *OFFLINE, "--ignore-installed", requirement)
    return libraries / "eac_widgets"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_explorer_runs_from_a_read_only_installation(source, browser, tmp_path):
    package = install(source(tmp_path / "source"), tmp_path / "venv")
    run("chmod", "-R", "a-w", package)
    installed, course = set(package.rglob("*")), tmp_path / "course"
    launcher = [*OBEYING_PERMISSIONS, tmp_path / "venv" / "bin" / "eac-widgets", course]

    with (
        jupyter_server(course, launcher, XDG_CACHE_HOME=str(tmp_path / "cache")) as server,
        browser.new_context(viewport={"width": 1366, "height": 768}) as context,
    ):
        tab = Notebook(context.new_page(), course / "explorer.ipynb")
        tab.page.goto(server.url(""))
        tab.wait_for_kernel()
        expect(tab.page.locator(".jp-OutputArea img")).to_be_visible()
        dashboard = tab.run().dashboard()
        assert "2 clusters · ARI 1.00" in dashboard.says("clusters")
        box = dashboard.root.bounding_box()
        window = tab.page.locator(".jp-NotebookPanel").bounding_box()
        assert box["y"] + box["height"] <= window["y"] + window["height"]
        assert tab.get("ew.__path__") == [str(package)]
        assert not tab.errors

    assert set(package.rglob("*")) == installed
    copies = list(course.glob("*.ipynb"))
    assert len(copies) == 9
    assert all(copy.stat().st_mode & 0o200 for copy in copies)

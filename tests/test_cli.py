import os
import re
import sys
import urllib.error
import urllib.request

import numba
import psutil
import pytest
from jupyterlab.labapp import LabApp
from voila.app import Voila

from eac_widgets import cli
from eac_widgets.course import pages
from eac_widgets.course.notebooks import notebook_folder
from tests.browser.lab import COMMAND, app_server, free_port, kernels_of, serving
from tests.browser.waiting import until


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """What JupyterLab would be started with."""
    calls = []
    monkeypatch.setattr(cli, "version", lambda _: "8.1.0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cli, "_open_lab", lambda *arguments: calls.append(arguments))
    return calls


def test_a_second_run_keeps_edits_and_restores_what_was_deleted(launches, tmp_path, capsys):
    folder = tmp_path / "my course" / "week 1"
    cli.main([str(folder)])
    edited, deleted, *_ = sorted(folder.iterdir())
    edited.write_text("my answers")
    deleted.unlink()
    cli.main([str(folder)])
    assert edited.read_text() == "my answers"
    assert deleted.read_bytes() == (notebook_folder() / deleted.name).read_bytes()
    assert re.findall(r"(\d) copied, (\d)", capsys.readouterr().out) == [("9", "0"), ("1", "8")]


@pytest.mark.parametrize(
    ("arguments", "folder", "ip", "options"),
    [
        ("", "eac-lessons", "127.0.0.1", []),
        ("--port 8899", "eac-lessons", "127.0.0.1", ["--port=8899"]),
        ("--port 8899 here", "here", "127.0.0.1", ["--port=8899"]),
        ("--no-browser here --debug", "here", "127.0.0.1", ["--debug", "--no-browser"]),
        ("./app --ip localhost", "app", "localhost", []),
        ("--ServerApp.ip=localhost here", "here", "localhost", []),
    ],
)
def test_options_are_told_from_the_folder(launches, tmp_path, arguments, folder, ip, options):
    cli.main(arguments.split())
    assert launches == [(tmp_path.resolve() / folder, ip, options)]


def test_a_folder_that_cannot_be_made_is_named(launches, tmp_path, capsys):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(SystemExit):
        cli.main(["notes.txt"])
    assert re.search(r"cannot copy the notebooks to .*notes\.txt", capsys.readouterr().err)
    assert not launches


def test_students_can_get_the_notebooks_without_solutions(launches, tmp_path):
    cli.main(["--without-solutions", "students"])
    cli.main(["teacher"])
    students, teacher = ((folder / "5-noise.ipynb").read_text("utf-8") for folder, *_ in launches)
    assert "Solution" in teacher
    assert "Solution" not in students


def test_pages_replace_others_only_when_told_to(monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(pages, "lesson_html", lambda path, solutions: f"solutions: {solutions}")
    cli.main(["pages", str(tmp_path)])
    with pytest.raises(SystemExit):
        cli.main(["pages", str(tmp_path), "--without-solutions"])
    assert "File exists" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "solutions: True"
    cli.main(["pages", str(tmp_path), "--without-solutions", "--overwrite"])
    assert (tmp_path / "index.html").read_text() == "solutions: False"


def test_ipywidgets_7_is_refused_with_the_way_to_upgrade(launches, monkeypatch):
    monkeypatch.setattr(cli, "version", lambda _: "7.7.1")
    with pytest.raises(SystemExit, match="pip install --upgrade ipywidgets"):
        cli.main([])
    assert not launches


def test_the_app_says_how_to_get_voila(launches, monkeypatch):
    monkeypatch.setitem(sys.modules, "voila", None)
    with pytest.raises(SystemExit, match="pip install voila"):
        cli.main(["app"])


@pytest.mark.slow
def test_jupyterlab_opens_on_the_explorer_with_a_token_on_loopback(tmp_path):
    port, log = free_port(), tmp_path / "log"
    base = f"http://127.0.0.1:{port}"
    private = {name: str(tmp_path / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")}
    command = [COMMAND, tmp_path / "course", "--no-browser", "--port", str(port)]
    with serving(command, f"{base}/api", log, env=os.environ | private) as process:
        sockets = psutil.Process(process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        token = re.search(rf"{base}/lab/tree/explorer\.ipynb\?token=(\w+)", log.read_text())[1]
        urllib.request.urlopen(f"{base}/api/contents/explorer.ipynb?token={token}").close()
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(f"{base}/api/contents/explorer.ipynb")


@pytest.mark.slow
@pytest.mark.parametrize(("arguments", "server"), [([], LabApp), (["app"], Voila)])
def test_kernels_compile_at_low_priority_for_as_long_as_the_server_runs(
    monkeypatch, tmp_path, arguments, server
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "numpy.py").write_text(
        "raise ImportError"
    )  # A student's file must not be imported.
    before, started = set(psutil.Process().children()), []

    def run(argv, **options):
        started.extend(set(psutil.Process().children()) - before)
        assert [process.nice() for process in started] == [19]
        until(lambda: any(tmp_path.glob("cache/*/*.pickle")), 300)

    monkeypatch.setattr(server, "launch_instance", run)
    cli.main(arguments)
    assert not started[0].is_running()


def test_compile_says_when_no_folder_can_hold_the_kernels(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file"))
    with pytest.raises(SystemExit, match="Set NUMBA_CACHE_DIR"):
        cli.main(["compile"])


def admits(url):
    try:
        urllib.request.urlopen(url).close()
    except urllib.error.HTTPError as error:
        if error.code == 503:
            return False
        raise
    return True


@pytest.mark.slow
def test_the_app_turns_away_one_visitor_too_many_until_another_has_left(tmp_path):
    soon = ["--Visitors.cull_idle_timeout=4", "--Visitors.cull_interval=1"]
    with app_server(tmp_path, "--max-visitors", "1", *soon) as (base, server):
        with urllib.request.urlopen(base) as first:
            with pytest.raises(urllib.error.HTTPError, match="503") as refusal:
                urllib.request.urlopen(base)
            assert b"The app is full" in refusal.value.read()
            first.read()
        (kernel,) = kernels_of(server)
        kernel.wait(120)  # No page ever connected, and no beacon is sent.
        until(lambda: admits(base))  # The server frees the place just after the process ends.


@pytest.mark.parametrize(("ip", "asks"), [("127.0.0.1", False), ("0.0.0.0", True)])
def test_the_app_asks_for_a_token_beyond_loopback(monkeypatch, ip, asks):
    app = Voila()
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setattr(cli, "version", lambda _: "8.1.0")  # The lowest versions have ipywidgets 7.
    monkeypatch.setattr(Voila, "launch_instance", lambda argv, **_: app.parse_command_line(argv))
    cli.main(["app", "--ip", ip])
    assert (app.ip, app.auto_token) == (ip, asks)

"""Real Jupyter front ends in Chromium, for the browser tests and the latency benchmarks."""

import io
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from ast import literal_eval
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import nbformat
import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import expect

from tests.browser.panels import Panels
from tests.browser.waiting import until

SLOW = 180_000
"""Milliseconds to allow for a first picture, for which kernels may have to compile."""
COMMAND = Path(sys.executable).with_name("eac-widgets")
JUPYTERLAB = (sys.executable, "-m", "jupyterlab", "--allow-root", "--ip=127.0.0.1")
expect.set_options(timeout=30_000)


def launch_chromium(playwright):
    """The Chromium on PATH, else Playwright's own, else None."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None and not Path(playwright.chromium.executable_path).exists():
        return None
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, url, log, **options):
    """Run a server until the block ends, which starts once ``url`` answers."""
    with open(log, "w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT, **options)
    try:
        for _ in range(900):
            try:
                urllib.request.urlopen(url, timeout=60).close()
                break
            except OSError:
                assert process.poll() is None, Path(log).read_text()
                time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        process.wait(60)


@contextmanager
def app_server(folder, *options):
    """``eac-widgets app``, with its temporary files in ``folder``. Gives its URL and process."""
    port, environment = free_port(), os.environ | {"TMPDIR": str(folder)}
    base = f"http://127.0.0.1:{port}/"
    command = [COMMAND, "app", "--no-browser", "--port", str(port), *options]
    no_visit = f"{base}voila/templates/lab/static/voila.js"
    with serving(command, no_visit, Path(folder, "log"), env=environment) as process:
        yield base, psutil.Process(process.pid)


def kernels_of(server):
    """Its children, without the one that compiles in the background."""
    kernels = []
    for child in server.children():
        with suppress(psutil.NoSuchProcess):
            if "ipykernel_launcher" in child.cmdline():
                kernels.append(child)
    return kernels


class Server:
    def __init__(self, folder, prefix="/"):
        self.folder, self.port, self.token = Path(folder), free_port(), secrets.token_hex(16)
        self.prefix = prefix
        self._numbers = count()

    def url(self, path, port=None):
        return f"http://127.0.0.1:{port or self.port}{self.prefix}{path}?token={self.token}"

    def configure(self, plugin, **settings):
        """Set a JupyterLab plugin's settings, for pages that open from now on."""
        package, name = plugin.split(":")
        path = self.folder / ".settings" / package / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))

    def close(self, tab):
        tab.page.context.close()
        self.stop_kernels(tab.path.name)

    def stop_kernels(self, notebook=None):
        with urllib.request.urlopen(self.url("api/sessions")) as reply:
            for session in (s for s in json.load(reply) if notebook in (None, s["path"])):
                address = self.url(f"api/sessions/{session['id']}")
                urllib.request.urlopen(urllib.request.Request(address, method="DELETE")).close()

    def write(self, *cells):
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(notebook, path := self.folder / f"notebook{next(self._numbers)}.ipynb")
        return path

    def open(
        self,
        browser,
        *cells,
        size=(1366, 768),
        density=1,
        dark=False,
        subshells="perCommTarget",
        app="lab",
        port=None,
    ):
        """A new notebook with these cells, not yet run. ``port`` is that of a relay to us."""
        path = self.write(*cells)
        theme = "JupyterLab Dark" if dark else "JupyterLab Light"
        self.configure("@jupyterlab/apputils-extension:themes", theme=theme)
        self.configure(
            "@jupyterlab/apputils-extension:kernels-settings", commsOverSubshells=subshells
        )
        viewport = {"width": size[0], "height": size[1]}
        page = browser.new_context(viewport=viewport, device_scale_factor=density).new_page()
        route = f"lab/workspaces/{path.stem}/tree" if app == "lab" else "notebooks"
        tab = Notebook(page, path)
        page.goto(self.url(f"{route}/{path.name}", port))
        tab.wait_for_kernel()
        return tab


@contextmanager
def jupyter_server(folder, launcher=JUPYTERLAB, prefix="/", **variables):
    """JupyterLab in ``folder``, started by ``launcher`` with these environment variables."""
    server = Server(folder, prefix)
    server.configure(
        "@jupyterlab/apputils-extension:notification", fetchNews="false", checkForUpdates=False
    )
    private = {
        "JUPYTERLAB_SETTINGS_DIR": ".settings",
        "JUPYTERLAB_WORKSPACES_DIR": ".workspaces",
        "JUPYTER_RUNTIME_DIR": ".runtime",
        "JUPYTER_CONFIG_DIR": ".config",
        "IPYTHONDIR": ".ipython",
    }
    environment = os.environ | {name: str(server.folder / part) for name, part in private.items()}
    command = [
        *launcher,
        "--no-browser",
        f"--port={server.port}",
        f"--ServerApp.base_url={prefix}",
        f"--IdentityProvider.token={server.token}",
        "--LabApp.expose_app_in_browser=True",
        "--JupyterNotebookApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
    ]
    log = server.folder / ".server.log"
    with serving(command, server.url("api/status"), log, cwd=folder, env=environment | variables):
        yield server


class Page:
    """A page with dashboards on it."""

    def __init__(self, page):
        self.page = page
        self.errors, self.requests = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.received = 0
        """Bytes from the kernel and the server, over web sockets."""
        page.on("websocket", lambda socket: socket.on("framereceived", self._count))
        page.on("request", lambda request: self.requests.append(request.url))

    def _count(self, payload):
        self.received += len(payload)

    def dashboard(self, index=0):
        root = self.page.locator(".eac-dashboard").nth(index)
        failure = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        root.or_(failure).first.wait_for(timeout=SLOW)
        assert not failure.count(), failure.first.inner_text()
        return Dashboard(self.page, index).settle()


class Notebook(Page):
    _PANEL = "window.jupyterapp.shell.currentWidget"

    def __init__(self, page, path):
        super().__init__(page)
        self.path = path

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=SLOW)
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def restart_kernel(self):
        self.page.evaluate(f"() => {self._PANEL}.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def command(self, name):
        self.page.evaluate("name => { window.jupyterapp.commands.execute(name) }", name)

    def run(self, cell=0):
        self.page.evaluate(f"cell => {{ {self._PANEL}.content.activeCellIndex = cell }}", cell)
        self.command("notebook:run-cell")
        return self

    def show(self, call, last_line="ex"):
        """Run the first cell with a new dashboard, such as ``"Explorer()"``, as ``ex``."""
        source = f"import eac_widgets as ew\nex = ew.{call}; {last_line}"
        cell = f"{self._PANEL}.model.sharedModel.cells[0]"
        self.page.evaluate(f"text => {{ {cell}.setOutputs([]); {cell}.setSource(text) }}", source)
        expect(self.page.locator(".eac-dashboard")).to_have_count(0)
        return self.run().dashboard()

    def start(self, code):
        """Have the kernel run ``code``, and do not wait for it."""
        kernel = f"{self._PANEL}.sessionContext.session.kernel"
        self.page.evaluate(f"code => {{ {kernel}.requestExecute({{code}}) }}", code)

    def comes_to(self, value, expected):
        """Wait for an expression to have that value. Gestures travel apart from code."""
        until(lambda: self.get(value) == expected)

    def python(self, code="", value="None"):
        """Run ``code`` in the kernel, and return the expression ``value`` through JSON."""
        expression = f"__import__('json').dumps({value}, default=lambda x: x.tolist())"
        code += "\npass"  # Or a last value that is a dashboard would be displayed.
        reply = self.page.evaluate(
            f"""async request => (await {self._PANEL}.sessionContext.session.kernel
                .requestExecute(request).done).content""",
            {"code": code, "user_expressions": {"value": expression}, "store_history": False},
        )
        assert reply["status"] == "ok", reply
        answer = reply["user_expressions"]["value"]
        assert answer["status"] == "ok", answer
        return json.loads(literal_eval(answer["data"]["text/plain"]))

    def get(self, value):
        return self.python(value=value)


class Dashboard(Panels):
    def __init__(self, page, index):
        super().__init__(page, index)
        self.root = root = page.locator(".eac-dashboard").nth(index)
        self.status = root.locator(".eac-status")

    def settle(self, state="ready"):
        """Wait until the work is done and the pictures have stopped changing."""
        probe = """root => [...root.querySelectorAll('canvas')].filter(c => c.offsetParent).map(
            c => Math.abs(c.width - c.clientWidth * devicePixelRatio) <= 3 && c.dataset.frame)"""
        before, deadline = None, time.monotonic() + SLOW / 1000
        while time.monotonic() < deadline:
            self.root.locator(f"[data-state={state}], [data-state=error]").wait_for(timeout=SLOW)
            expect(self.status).to_have_attribute("data-state", state, timeout=5000)
            expect(self.root.locator(".eac-pending")).to_have_count(0, timeout=SLOW)
            frames = self.root.evaluate(probe)
            if frames == before and (state != "ready" or all(frames)):
                return self
            before = frames
            self.page.wait_for_timeout(120)
        raise TimeoutError(f"The pictures did not settle: {before}")

    def canvas(self, name):
        return self.root.locator(f"canvas[data-panel='{name}']")

    def pixels(self, name):
        """What is on screen there, as (height, width, 3)."""
        image = Image.open(io.BytesIO(self.canvas(name).screenshot()))
        return np.asarray(image.convert("RGB")).astype(int)

    @contextmanager
    def repaints(self, *names):
        """Expect the block to change what these canvases show."""

        def content(name):
            return self._on(name, "return canvas.toDataURL()")

        before = {name: content(name) for name in names}
        yield
        until(lambda: all(content(name) != before[name] for name in names))
        self.settle()

    def control(self, label):
        named = self.page.locator("label").get_by_text(label, exact=True)
        return self.root.locator(".widget-inline-hbox:visible").filter(has=named)

    def choose(self, label, option):
        self.control(label).locator("select").select_option(label=option)

    def slide(self, label, share):
        """Click a slider's track, that share of the way along."""
        track = self.control(label).locator(".noUi-base")
        box = track.bounding_box()
        track.click(position={"x": share * box["width"], "y": box["height"] / 2}, force=True)

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()

    def upload(self, path, button="Upload…"):
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files(path)

    def open(self, *labels):
        """A tab, by its group and then its own label."""
        for label in labels:
            self.root.locator(".eac-tabs").get_by_role("button", name=label, exact=True).click()

    def click(self, name, x, y):
        self.page.mouse.click(*self.point(name, x, y))

    def drag(self, name, *path):
        self.page.mouse.move(*self.point(name, *path[0]))
        self.page.mouse.down()
        for place in path[1:]:
            self.page.mouse.move(*self.point(name, *place), steps=4)
        self.page.mouse.up()

"""Debian's Firefox over WebDriver BiDi, with the few methods of Playwright's page that we use.

Playwright itself needs a patched Firefox, or commands that the ESR release lacks.
"""

import json
import subprocess
from contextlib import closing, contextmanager
from itertools import count

import websocket

from tests.browser.waiting import until

_KEYS = {"ArrowLeft": "\ue012", "ArrowDown": "\ue015", "Escape": "\ue00c", "Shift": "\ue008"}


@contextmanager
def firefox_page(executable, profile):
    command = [executable, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        note = profile / "WebDriverBiDiServer.json"
        port = json.loads(until(lambda: note.exists() and note.read_text(), 120))["ws_port"]
        address = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(address, 120, suppress_origin=True)) as socket:
            yield FirefoxPage(socket)
    finally:
        process.terminate()
        process.wait(60)


class FirefoxPage:
    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        size = {"width": 1366, "height": 768}
        self._call("browsingContext.setViewport", context=self._tab, viewport=size)
        self.mouse, self.keyboard = _Mouse(self._act), _Keyboard(self._act)

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, function, argument=None):
        expression = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)})))()"
        target = {"context": self._tab}
        reply = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply
        return json.loads(reply["result"].get("value", "null"))

    def _act(self, device, *actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]


class _Mouse:
    def __init__(self, act):
        self._act, self._place = act, {}

    def move(self, x, y):
        self._place = {"x": round(x), "y": round(y)}
        self._act("pointer", {"type": "pointerMove", **self._place})

    def down(self):
        self._act("pointer", {"type": "pointerDown", "button": 0})

    def up(self):
        self._act("pointer", {"type": "pointerUp", "button": 0})

    def wheel(self, dx, dy):
        self._act("wheel", {"type": "scroll", "deltaX": dx, "deltaY": dy, **self._place})


class _Keyboard:
    def __init__(self, act):
        self._act = act

    def down(self, key):
        self._act("key", {"type": "keyDown", "value": _KEYS.get(key, key)})

    def up(self, key):
        self._act("key", {"type": "keyUp", "value": _KEYS.get(key, key)})

    def press(self, key):
        self.down(key)
        self.up(key)

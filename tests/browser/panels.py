"""The panels on a page, in any browser. Places are a chart's data coordinates."""

from matplotlib.colors import to_rgb

from tests.browser.waiting import until

_COUNT = """
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let [count, colour] = [0, %s];
    for (let i = 0; i < data.length; i += 4) {
        count += colour.every((part, j) => Math.abs(data[i + j] - part) < 12);
    }
    return count;"""


class Panels:
    """Those of the page's dashboard number ``index``."""

    def __init__(self, page, index=0):
        self.page, self._index = page, index

    def _on(self, name, body):
        script = f"""([index, name]) => {{
            const root = document.querySelectorAll(".eac-dashboard")[index];
            const canvas = root?.querySelector(`canvas[data-panel="${{name}}"][data-frame]`);
            if (!canvas) return null;
            {body}
        }}"""
        return self.page.evaluate(script, [self._index, name])

    def says(self, name):
        return until(lambda: self._on(name, "return canvas.getAttribute('aria-label')"))

    def comes_to_say(self, name, words):
        until(lambda: words in self.says(name))

    def tip(self, name):
        return self._on(name, "return canvas.parentElement.querySelector('.eac-tip').textContent")

    def painted(self, name, colour):
        """How many of the canvas's pixels have about that colour."""
        return self._on(name, _COUNT % [255 * part for part in to_rgb(colour)])

    def edges(self, name):
        """The left, right, top and bottom of the canvas."""
        return [float(edge) for edge in self._on(name, "return canvas.dataset.edges").split()]

    def width(self, name):
        return self._on(name, "return canvas.clientWidth")

    def point(self, name, x, y):
        """The page's coordinates of a place on a canvas, given as shares from its top left."""
        scrolled = "canvas.scrollIntoView({block: 'nearest'});"
        box = self._on(name, f"{scrolled} return canvas.getBoundingClientRect().toJSON()")
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def place(self, name, x, y):
        """The page's coordinates of a place in the data."""
        left, right, top, bottom = self.edges(name)
        return self.point(name, (x - left) / (right - left), (y - top) / (bottom - top))

    def hover(self, name, x, y):
        self.page.mouse.move(*self.place(name, x, y))

    def trace(self, name, *path):
        """Drag through these places, or click on the only one."""
        first, *others = (self.place(name, *place) for place in path)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        for place in others:
            self.page.mouse.move(*place)
        self.page.mouse.up()

    def keys(self, name, *keys):
        self._on(name, "canvas.focus()")
        for key in keys:
            self.page.keyboard.press(key)

"""Controls that are tied, both ways, to a dashboard's traits. Each has a label and a tooltip."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import ipywidgets

from eac_widgets.widgets.base.closing import close_widgets
from eac_widgets.widgets.base.owner import Owner

UNSET = object()
"""Stands for None in a dropdown, since ipywidgets takes None for no choice at all."""


def _same(value: Any) -> Any:
    return value


class Binding:
    """Keeps a control and a trait equal, without the control's limits changing the trait."""

    def __init__(
        self,
        owner: Owner,
        name: str,
        control: Any,
        to_control: Callable[[Any], Any] = _same,
        to_trait: Callable[[Any], Any] = _same,
    ) -> None:
        self._owner, self._name, self.control = owner, name, control
        self._to_control, self._to_trait = to_control, to_trait
        self._showing = False
        self._sent: deque[float] = deque(maxlen=100)
        if isinstance(control, ipywidgets.IntRangeSlider):
            # Its handles are set one by one, and each state between is reported as a change.
            # The end of a drag, or a key, comes from the user alone.
            control.continuous_update = False
        self.show()
        owner.observe(lambda _: self.show(), name)
        control.observe(self._control_changed, "value")

    def show(self, **properties: Any) -> None:
        """Show the trait's value, after setting any of the control's other ``properties``."""
        self._showing = True
        try:
            # As one message: a slider that is told its limits first clamps its old value.
            with self.control.hold_sync():
                for name, value in properties.items():
                    setattr(self.control, name, value)
                self._show_value(self._to_control(getattr(self._owner, self._name)))
        finally:
            self._showing = False

    def _show_value(self, value: Any) -> None:
        control = self.control
        if hasattr(control, "max"):  # A value from Python may lie beyond a slider's ends.
            ends = value if isinstance(value, tuple) else (value,)
            control.min, control.max = min(control.min, *ends), max(control.max, *ends)
        if isinstance(control, ipywidgets.FloatSlider):
            self._sent.append(value)
        control.value = value

    def _control_changed(self, change: Any) -> None:
        if not self._showing and not self._is_echo(change.new):
            self._owner.guarded(self._assign)(change.new)

    def _assign(self, value: Any) -> None:
        value = round(value, 10) if isinstance(value, float) else value
        setattr(self._owner, self._name, self._to_trait(value))
        self._sent.clear()

    def _is_echo(self, value: Any) -> bool:
        """A slider in the browser rounds a value from Python to its step, and sends that back."""
        for sent in self._sent:
            if 0 < abs(value - sent) <= 0.51 * self.control.step:
                self._sent.remove(sent)
                return True
        return False


class Choice(Binding):
    """The binding of a dropdown, whose options may change and may include None."""

    def offer(self, options: Mapping[Any, str]) -> None:
        """List these values, each with its label."""
        if (pairs := _pairs(options)) != self.control.options:
            self.show(options=pairs)

    def _show_value(self, value: Any) -> None:
        control, value = self.control, UNSET if value is None else value
        if value not in [option for _, option in control.options]:
            control.options = (*control.options, (str(value), value))
        control.value = value

    def _assign(self, value: Any) -> None:
        super()._assign(None if value is UNSET else value)


def _pairs(options: Mapping[Any, str]) -> tuple[tuple[str, Any], ...]:
    return tuple((label, UNSET if value is None else value) for value, label in options.items())


def labelled(owner: Owner, control: Any, label: str, tooltip: str) -> Any:
    """``control`` with a label, and a tooltip that the status line puts on the whole of it."""
    control.description = label
    owner.status.tooltips = owner.status.tooltips | {label: tooltip}
    return control


def dropdown(
    owner: Owner,
    name: str,
    label: str,
    options: Mapping[Any, str],
    tooltip: str,
    **convert: Any,
) -> Choice:
    """``options`` maps each value to its label."""
    control = ipywidgets.Dropdown(options=_pairs(options))
    return Choice(owner, name, labelled(owner, control, label, tooltip), **convert)


def slider(
    owner: Owner,
    name: str,
    label: str,
    span: tuple[float, float, float],
    tooltip: str,
    readout: str = "",
    **convert: Any,
) -> Binding:
    """``span`` is (least, most, step). A whole step makes a slider of whole numbers."""
    low, high, step = span
    if readout.endswith("%"):  # The readout takes what is typed as a plain number, "5%" as 5.
        in_percent = (100 * low, 100 * high, 100.0 * step)
        convert = {
            "to_control": lambda share: round(100 * share, 8),
            "to_trait": lambda percent: round(percent / 100, 10),
        }
        binding = slider(owner, name, label, in_percent, tooltip, f"{readout[:-1]}f", **convert)
        binding.control.add_class("eac-percent")
        return binding
    kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
    control = labelled(owner, kind(min=low, max=high, step=step), label, tooltip)
    control.readout_format = readout or control.readout_format
    return Binding(owner, name, control, **convert)


def button(owner: Owner, label: str, tooltip: str, action: Callable[[], object]) -> Any:
    control = ipywidgets.Button(description=label, tooltip=tooltip)
    control.on_click(owner.guarded(lambda _: action()))
    return control


def row(*parts: Any) -> Any:
    """Bindings and widgets side by side."""
    return ipywidgets.HBox(_widgets(parts)).add_class("eac-row")


def fold(parts: Iterable[Any], label: str = "More") -> tuple[Any, Any]:
    """A button, and the hidden grid of controls that it unfolds."""
    grid = ipywidgets.GridBox(_widgets(parts)).add_class("eac-fold")
    toggle = ipywidgets.ToggleButton(description=f"{label} ▾", tooltip="Show or hide more settings")
    # Taken out of the page, not hidden: a slider there would force a layout at every change.
    holder = _Fold(grid).add_class("eac-more")
    toggle.observe(lambda change: setattr(holder, "children", [grid] * change.new), "value")
    return toggle, holder


class _Fold(ipywidgets.VBox):  # type: ignore[misc]
    def __init__(self, content: Any) -> None:
        super().__init__()
        self.content = content

    def close(self) -> None:
        close_widgets(self.content)
        super().close()


def set_visible(widget: Any, visible: bool) -> None:
    widget.layout.display = None if visible else "none"


def text_area() -> Any:
    """Room for ``paragraphs`` and a ``table``."""
    return ipywidgets.HTML().add_class("eac-text")


def paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line('th', header)}{''.join(line('td', cells) for cells in rows)}</table>"


def _widgets(parts: Iterable[Any]) -> list[Any]:
    return [part.control if isinstance(part, Binding) else part for part in parts]

"""Writing a script that loads a dashboard's data and repeats its work."""

import filecmp
import inspect
import sys
from pathlib import Path
from typing import Any

import numpy as np

from eac_widgets.data.origin import origin_of
from eac_widgets.data.user_table import UserTable
from eac_widgets.data.value import Data
from eac_widgets.widgets.base.traits import Settings
from eac_widgets.widgets.data_source.settings import DRAWING, dataset_arguments


class ScriptWriter:
    """Users' text enters the script only through ``repr``."""

    def __init__(self) -> None:
        self.imports = {"import eac_widgets as ew"}
        self.lines: list[str] = []

    def text(self) -> str:
        imports = sorted(self.imports, key=lambda line: (line[0] == "f", line))
        return "\n".join([*imports, "", *self.lines, ""])

    def end_with_labels(self, labels: str, data: Data) -> None:
        """``labels`` gets one for each of the user's rows, and -1 for a row left out."""
        if data.kept is not None:
            labels = f"prepared.align({labels}).to_numpy(int, na_value=-1)"
        self.lines.append(f"labels = {labels}")

    def load(self, settings: Settings, data: Data) -> str:
        """Write the lines that make the matrix, and return its name."""
        if settings.dataset == DRAWING:
            self.lines.append(f"X = {data.X.tolist()}")
            return "X"
        if data.table is None:
            arguments = self.keywords(dataset_arguments(settings))
            self.lines.append(f"X, y = ew.make_dataset({settings.dataset!r}, {arguments})")
            return "X"
        table = self._table(data.table, settings.read_options)
        if data.table.transposed and data.table.is_matrix:
            self.imports.add("import numpy as np")
            table = f"np.transpose({table})"
        elif data.table.transposed:
            table = f"ew.transpose_table({table})"
        if data.is_distances:
            return f"ew.distance_matrix({table})"
        if (prepared := data.preparation) is None:
            return table
        if data.table.is_matrix:
            self.imports.add("import pandas as pd")
            table = f'pd.DataFrame({table}).add_prefix("feature ")'
        options: dict[str, Any] = {"scaling": prepared.scaling_, "missing": prepared.missing}
        for name in ("categories", "log_scale", "most_variable"):
            options[name] = getattr(prepared, name) or None
        features = list(prepared.columns or ())
        groups = origin_of(data.table.frame).groups
        features = [name for name, group in groups.items() if list(group) == features] or features
        arguments = "".join(f"    {part},\n" for part in (table, features, self.keywords(options)))
        self.lines.append(f"prepared = ew.prepare(\n{arguments})")
        return "prepared.X"

    def _table(self, table: UserTable, read_options: dict[str, Any]) -> str:
        path = table.input.content
        if not isinstance(path, Path):
            if table.input.edited_since:
                self.lines.append("# The data was edited after the explorer copied it. For the")
                self.lines.append("# same labels, undo that, or load() it into the explorer again.")
            return self.variable(table.input.original, "X" if table.is_matrix else "table")
        if table.input.uploaded:
            self.lines.append("# Run this beside the file that you uploaded, or give its path.")
        if table.input.uploaded or (Path(path.name).is_file() and filecmp.cmp(path.name, path)):
            path = Path(path.name)
        arguments = ", ".join(filter(None, [repr(str(path)), self.keywords(read_options)]))
        self.lines.append(f"table = ew.read_table({arguments})")
        return "table"

    def variable(self, value: object, otherwise: str) -> str:
        """What the notebook calls ``value``, or else a name that a comment explains."""
        for name, held in list(vars(sys.modules["__main__"]).items()):
            if held is value and name.isidentifier() and not name.startswith("_"):
                return name
        self.lines.append(f"# First set {otherwise} to what you gave to the explorer.")
        return otherwise

    def keywords(self, values: dict[str, Any]) -> str:
        given = {name: value for name, value in values.items() if value is not None}
        return ", ".join(f"{name}={self.literal(value, name)}" for name, value in given.items())

    def literal(self, value: Any, name: str) -> str:
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if isinstance(value, float) and not np.isfinite(value):
            return f"float('{value}')"
        if value is None or isinstance(value, str | int | float):
            return repr(value)
        if isinstance(value, list | tuple):
            items = ", ".join(self.literal(item, name) for item in value)
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        if isinstance(value, dict):
            entries = (f"{key!r}: {self.literal(item, name)}" for key, item in value.items())
            return f"{{{', '.join(entries)}}}"
        if hasattr(value, "get_params") and self._import(type(value)):
            defaults = inspect.signature(type(value)).parameters
            changed = (
                f"{key}={self.literal(item, key)}"
                for key, item in value.get_params(deep=False).items()
                if key not in defaults or repr(item) != repr(defaults[key].default)
            )
            return f"{type(value).__name__}({', '.join(changed)})"
        if inspect.isfunction(value) and self._import(value):
            return value.__name__
        return self.variable(value, name)

    def _import(self, kind: Any) -> bool:
        """Import a class or function from the shortest module that has it, if any does."""
        name, parts = kind.__name__, kind.__module__.split(".")
        for module in (".".join(parts[: i + 1]) for i in range(len(parts))):
            found = getattr(sys.modules.get(module), name, None)
            if module != "__main__" and found is kind:
                self.imports.add(f"from {module} import {name}")
                return True
        return False

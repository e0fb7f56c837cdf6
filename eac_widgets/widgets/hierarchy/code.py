"""A script that gives the labels that the hierarchy explorer shows."""

from typing import Any

from eac_widgets.widgets.code import ScriptWriter


class HierarchyWriter(ScriptWriter):
    def script(self, scene: Any) -> str:
        settings, rows = scene.settings, self._load(scene)
        rule = "splinter" if settings.algorithm == "diana" else "linkage"
        options = self._keywords({name: getattr(settings, name) for name in (rule, "metric")})
        self.lines.append(f"Z = ew.{settings.algorithm}({rows}, {options})")
        self.lines.append(f"labels = ew.cut(Z, n_clusters={scene.result.n_clusters})")
        if scene.data.kept is not None:
            self.lines.append("labels = prepared.align(labels).to_numpy(int, na_value=-1)")
        return "\n".join([*sorted(self.imports), "", *self.lines, ""])

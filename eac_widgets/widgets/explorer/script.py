"""A script that gives the labels that the explorer shows."""

from eac_widgets.core.options import Options
from eac_widgets.widgets.explorer.scene import Scene
from eac_widgets.widgets.export.script import ScriptWriter


def explorer_script(scene: Scene) -> str:
    writer = ScriptWriter()
    (_combine if scene.data.given else _fit)(writer, scene)
    if scene.names:
        writer.lines.append(f"cluster_names = {writer.literal(scene.names, 'cluster_names')}")
    return writer.text()


def _fit(writer: ScriptWriter, scene: Scene) -> None:
    rows, defaults = writer.load(scene.settings, scene.data), vars(Options())
    options = {
        name: value
        for name, value in vars(scene.options).items()
        if type(value) is not type(defaults[name]) or value != defaults[name]
    }
    if scene.metric != "euclidean":
        options["metric"] = scene.metric
    writer.lines.append(f"model = ew.EAC({writer.keywords(options)}).fit({rows})")
    writer.end_with_labels("model.labels_", scene.data)


def _combine(writer: ScriptWriter, scene: Scene) -> None:
    given, plan = scene.data.given, scene.result.plan
    partitions = scene.data.partitions
    votes = writer.variable(partitions, "partitions")
    options = {
        name: getattr(plan, name)
        for name in ("n_clusters", "distance_threshold", "linkage", "k_rule", "weighting")
    }
    if (weights := scene.result.ensemble.weights) is not None:
        options["weights"] = weights
    if given and plan.n_partitions < given.n_partitions:
        writer.imports.add("import pandas as pd")
        votes = f"pd.DataFrame({votes}).iloc[:, :{plan.n_partitions}]"
    writer.lines.append(f"result = ew.consensus({votes}, {writer.keywords(options)})")
    writer.lines.append("labels = result.labels")

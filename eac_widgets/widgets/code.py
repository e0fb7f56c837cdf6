"""A script that gives the labels that the explorer shows."""

from eac_widgets.core.options import Options
from eac_widgets.widgets.data_dashboard import OWN_DATA, dataset_arguments
from eac_widgets.widgets.scene import Scene


def script(scene: Scene) -> str:
    settings, defaults = scene.settings, vars(Options())
    if settings.dataset == OWN_DATA:
        load = "# X is the data that you gave to the explorer."
    else:
        arguments = _keywords(dataset_arguments(settings))
        load = f"X, y = ew.make_dataset({settings.dataset!r}, {arguments})"
    options = {
        name: value for name, value in vars(scene.options).items() if value != defaults[name]
    }
    fit = f"model = ew.EAC({_keywords(options)}).fit(X)"
    return f"import eac_widgets as ew\n\n{load}\n{fit}\nlabels = model.labels_\n"


def _keywords(values: dict[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items() if value is not None)

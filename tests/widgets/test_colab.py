"""The output of a cell that ends in a dashboard, where ``google.colab`` is loaded."""

import nbclient
import nbformat.v4

WIDGET = "application/vnd.jupyter.widget-view+json"
# What anywidget uses of Colab's module.
COLAB = """import sys, types
widgets = types.SimpleNamespace(_installed_url=None)
sys.modules["google.colab"] = sys.modules["google.colab.output"] = types.SimpleNamespace(
    _widgets=widgets,
    enable_custom_widget_manager=lambda: setattr(widgets, "_installed_url", "manager.js"),
)
import eac_widgets as ew"""


# Not marked slow, so that it runs at the lowest versions too, which are Colab's.
def test_a_bare_dashboard_asks_for_the_custom_widget_manager():
    cells = [nbformat.v4.new_code_cell(source) for source in (COLAB, "ew.Explorer()")]
    notebook = nbclient.execute(nbformat.v4.new_notebook(cells=cells), timeout=600)
    (output,) = (o for o in notebook.cells[1].outputs if WIDGET in o.get("data", ()))
    assert output.metadata[WIDGET] == {"colab": {"custom_widget_manager": {"url": "manager.js"}}}
    assert "image/png" in output.data
    models = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"].state
    assert "eac-dashboard" in models[output.data[WIDGET]["model_id"]].state._dom_classes
    assert not [o for o in notebook.cells[1].outputs if o.output_type == "stream"]

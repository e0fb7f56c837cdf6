"""A dashboard's picture, for a notebook that is opened again without its kernel."""

from html import escape

from eac_widgets.widgets.base.assets import asset

_FUNCTION = asset("still.js").partition("export default ")[2]


def still_html(png: str, words: str) -> str:
    """An output that shows nothing while the widget after it lives. ``png`` is in base 64.

    It is a <style>, which the readers that run no script drop. They show the widget's own PNG.
    """
    return (
        f'<style data-picture="data:image/png;base64,{png}" data-words="{escape(words)}" '
        f'onload="({escape(_FUNCTION)})(this)"></style>'
    )

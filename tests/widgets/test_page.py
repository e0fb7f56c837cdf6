"""``save_html``, without a browser."""

import base64
import json
import re
import zlib
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import eac_widgets as ew


def content(path):
    page = json.loads(re.search(r'id="eac-page">(.*?)</script>', path.read_text("utf-8"))[1])
    return page, b"".join(zlib.decompress(base64.b64decode(blob)) for blob in page["blobs"])


def test_eight_settings_fit_in_4_mb_and_leave_the_explorer_alone(tmp_path):
    with closing(ew.Explorer()) as ex:
        before, vary = ex.result, {"noise": np.arange(4) / 50, "linkage": ["single", "average"]}
        path = ex.save_html(tmp_path / "page.html", vary=vary)
        assert ex.result is before
    assert path.stat().st_size < 4e6
    assert len(content(path)[0]["results"]) == 8


def test_a_page_holds_no_column_that_it_does_not_show(tmp_path):
    X, _ = ew.make_dataset("blobs", 50)
    table = pd.DataFrame(X, columns=["length", "width"]).assign(salary="secret")
    with closing(ew.Explorer(table, features=["length", "width"], name_column="")) as ex:
        path = ex.save_html(tmp_path / "page.html")
    everything = path.read_bytes() + content(path)[1]
    assert b"length" in everything
    assert not re.search(b"secret|salary", everything)


@pytest.mark.parametrize(
    ("name", "vary", "words"),
    [
        ("page.txt", None, "must end in .html"),
        ("page.html", ["noise"], "lists by name"),
        ("page.html", {"nois": [0]}, "no setting 'nois'"),
        ("page.html", {"noise": 0.1}, "list of values"),
        ("page.html", {"linkage": "single"}, "list of values"),
        ("page.html", {"linkage": ["median"]}, "linkage must be one of"),
        ("page.html", {"noise": ["much"]}, "noise"),
        ("page.html", {"random_state": range(201)}, "201 results"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(tmp_path, name, vary, words):
    with closing(ew.Explorer(n_samples=30)) as ex, pytest.raises(ValueError, match=words):
        ex.save_html(tmp_path / name, vary)
    assert not list(tmp_path.iterdir())

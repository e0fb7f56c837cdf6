"""The plots of stability, settling and confidence show the numbers they are given."""

import io

import numpy as np
import pytest

import eac_widgets as ew

X, _ = ew.make_dataset("blobs", 90, spread=0.2)


@pytest.fixture(scope="module")
def model():
    return ew.EAC(3, recipe="classic", linkage="average", n_partitions=30, random_state=0).fit(X)


@pytest.fixture(scope="module")
def evidence(model):
    return ew.evidence_for_k(model, (2, 5), n_seeds=2)


def shows(ax, values):
    ax.figure.savefig(io.BytesIO())
    low, high = ax.get_ylim()
    drawn = any(np.array_equal(line.get_ydata(), values) for line in ax.lines)
    return drawn and low <= min(values) and max(values) <= high


def test_each_curve_is_its_column(model, evidence):
    monti, settled = evidence.stability, ew.settling(model, n_seeds=2)
    assert shows(ew.plots.pac(monti), monti.table["pac"])
    assert shows(ew.plots.pac(monti), monti.table["reference_pac"])
    assert shows(ew.plots.delta_area(monti), monti.table["delta_area"])
    assert shows(ew.plots.consensus_cdf(monti), [0, *monti.cdf[2]])
    assert shows(ew.plots.settling(settled), settled.table["ari_other_seeds"])
    for ax, measure in zip(ew.plots.evidence_for_k(evidence).axes, evidence.choices, strict=True):
        assert shows(ax, evidence.table[measure])


def test_ribbons_are_as_thick_as_the_flows(evidence):
    monti = evidence.stability
    *steps, _ = ew.plots.assignment_flow(monti).collections
    for k, ribbons in zip((2, 3, 4), steps, strict=True):
        widths = [round(p.vertices[-2, 1] - p.vertices[0, 1]) for p in ribbons.get_paths()]
        flow = monti.flow(k).to_numpy()
        assert sorted(widths) == sorted(flow[flow > 0])


def test_bars_run_from_the_least_trusted_cluster(model):
    heights = [bar.get_height() for bar in ew.plots.cluster_confidence(model).patches]
    assert heights == sorted(model.cluster_confidence_)

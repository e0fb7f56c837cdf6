"""Three users' jobs, from the widget alone and at its defaults."""

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import adjusted_rand_score

from tests.browser.test_in_and_out import download
from tests.tables import ballots, birds, genes

KEYS = "{k.label: k.colour for k in ex.board.canvases['dendrogram'].frame.chart.legend}"


def opened(tab, table, path):
    table.to_csv(path, index=False)
    d = tab.show("Explorer()")
    with d.repaints("clusters"):
        d.upload(path)
    return d


def test_birds_get_tracks_names_a_report_and_next_years_rows(tab, tmp_path):
    table = birds()
    old, new = table[table["year"] < 2009], table[table["year"] == 2009]
    d = opened(tab, old, tmp_path / "birds.csv")
    assert adjusted_rand_score(old["species"], tab.get("ex.result.labels")) > 0.5
    colours = tab.get(KEYS)
    for panel in ("coassociation", "dendrogram"):
        d.comes_to_say(panel, "Tracks: species, island, sex, year")
        assert all(d.painted(panel, colours[level]) > 60 for level in ("Skye", "male", "2008"))
    d.choose("Colour by", "island")
    d.comes_to_say("clusters", "Coloured by island")
    assert d.painted("clusters", colours["Mull"]) > 200

    tab.python("ex.n_clusters = 3; ex.wait()")
    d.open("Result", "Profile")
    d.settle().choose("Cluster", str(tab.get("ex.result.labels[2]")))
    d.control("Name").locator("input").fill("<i>Coot</i>")
    d.page.keyboard.press("Enter")
    expect(d.root).to_contain_text("<i>Coot</i>, 53 rows")

    d.open("Data", "Predict")
    new.drop(columns="mass_g").to_csv(tmp_path / "short.csv", index=False)
    d.upload(tmp_path / "short.csv", "Upload new rows…")
    expect(d.root).to_contain_text("There is no column 'mass_g'")
    new.iloc[:, ::-1].to_csv(tmp_path / "2009.csv", index=False)
    d.upload(tmp_path / "2009.csv", "Upload new rows…")
    expect(d.root).to_contain_text("2009.csv: 80 rows placed")
    placed = pd.read_csv(download(d, "The new rows as .csv", tmp_path))
    assert adjusted_rand_score(placed["species"], placed["cluster"]) == 1
    assert set(placed["species"][placed["cluster_name"] == "<i>Coot</i>"]) == {"Coot"}

    d.open("Export")
    report = download(d, "Report as .html", tmp_path)
    with tab.page.context.new_page() as page:
        page.goto(report.as_uri())
        expect(page.locator(".eac-report")).to_contain_text("<i>Coot</i>, 53 rows")
        expect(page.locator(".eac-report")).to_contain_text("high mass_g")


def test_votes_of_yes_and_no_split_by_party(tab, tmp_path):
    d = opened(tab, table := ballots(), tmp_path / "votes.csv")
    expect(d.status).to_contain_text("12 categorical")
    assert adjusted_rand_score(table["Class"], tab.get("ex.result.labels")) > 0.9


def test_samples_in_columns_get_their_annotations_and_markers(tab, tmp_path):
    table, samples = genes()
    d = opened(tab, table, tmp_path / "genes.csv")
    d.open("Data")
    d.choose("Cluster the", "columns")
    expect(d.status).to_contain_text("300 features")
    samples.to_csv(tmp_path / "samples.csv", index=False)
    d.settle().upload(tmp_path / "samples.csv", "Annotate from a file…")
    expect(d.control("Annotations")).to_contain_text("lineage, age")
    d.open("Result", "Panels")
    d.comes_to_say("coassociation", "Tracks: lineage, age")
    assert d.settle().painted("coassociation", tab.get(KEYS)["T"]) > 100
    assert adjusted_rand_score(samples["lineage"][::-1], tab.get("ex.result.labels")) == 1
    d.press("More ▾")
    d.choose("Metric", "Spearman")
    expect(d.status).to_contain_text("spearman distance")
    d.open("Profile")
    expect(d.root).to_contain_text("markers: marker")

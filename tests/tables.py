"""Made-up tables of the kinds that users bring."""

import numpy as np
import pandas as pd


def birds(n=240):
    """Three species, two of them alike, with measurements in unlike units and three categories."""
    random, species = np.random.default_rng(0), np.arange(n) % 3
    centres = np.array([[0, 0, 0], [7, 0, 0], [5, 16, 16]])
    sizes = (centres[species] + random.normal(size=(n, 3))) * [1.3, 2, 90] + [38, 180, 3500]
    table = pd.DataFrame(sizes.round(1), columns=["bill_mm", "wing_mm", "mass_g"])
    table.insert(0, "species", np.array(["Auk", "Booby", "Coot"])[species])
    table["island"] = random.choice(["Skye", "Mull", "Iona"], n)
    table["sex"] = random.choice(["female", "male"], n)
    table["year"] = 2007 + 3 * np.arange(n) // n
    return table


def ballots(n=200):
    """Twelve votes of yes or no, on which members mostly follow their party, with gaps."""
    random, party = np.random.default_rng(0), np.arange(n) % 2
    ayes = (party[:, None] == np.arange(12) % 2) ^ (random.random((n, 12)) < 0.12)
    table = pd.DataFrame(np.where(ayes, "y", "n")).add_prefix("vote ")
    table = table.mask(random.random((n, 12)) < 0.04)
    return table.assign(Class=np.array(["Whig", "Tory"])[party])


def genes(n=60):
    """A column for each sample, of which lineage T raises the first 30 probes; and the samples."""
    random, is_t = np.random.default_rng(0), np.arange(n) % 3 == 0
    levels = random.normal(7, 1, (300, 1)) + random.normal(0, 0.7, (300, n))
    levels[:30, is_t] += 3
    names = [f"S{i:03}" for i in range(n)]
    table = pd.DataFrame(levels.round(2), columns=names)
    table.insert(0, "probe", [f"{'marker' if i < 30 else 'other'}{i}_at" for i in range(300)])
    samples = {"sample": names, "lineage": np.where(is_t, "T", "B")}
    return table, pd.DataFrame(samples).assign(age=random.integers(5, 60, n)).iloc[::-1]

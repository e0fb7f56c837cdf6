"""DIANA, one point at a time."""

import numpy as np

from eac_widgets._kernels.linkage.trees import division_matrix
from eac_widgets._support.arrays import Floats, Ints
from eac_widgets._support.progress import Progress, no_progress
from eac_widgets.core.tree import Tree
from eac_widgets.hierarchy.algorithms import split_up
from eac_widgets.hierarchy.metrics import Dissimilarity
from eac_widgets.hierarchy.steps import RowLabel, Step, Steps, Worksheet, figure, some_pairs


class Splits(Steps):
    """A split takes a step for each point that joins the splinter group S, and one to end it.

    R is the rest of the cluster.
    """

    def __init__(
        self,
        distances: Dissimilarity,
        splinter: str,
        progress: Progress = no_progress,
        row_label: RowLabel = str,
    ) -> None:
        super().__init__(distances, row_label)
        self._by_nearest = splinter == "nearest"
        self._division = division = split_up(distances, splinter, progress, with_moves=True)
        self.tree = tree = Tree(division_matrix(division))
        stayers = division.pairs[::-1, 0]
        self.heirs = (tree.starts[stayers] >= tree.starts[tree.children[:, 1]]).astype(np.intp)
        self._last_steps = np.cumsum(np.diff(division.spans).ravel() + 1)

    def __len__(self) -> int:
        return int(self._last_steps[-1])

    def number_of(self, merge: int) -> int:
        return int(self._last_steps[::-1][merge])

    def step(self, number: int, progress: Progress = no_progress) -> Step:
        tree, split = self.tree, int(np.searchsorted(self._last_steps, number))
        merge = tree.n_leaves - 2 - split
        members = np.sort(tree.leaves(tree.n_leaves + merge))
        movers = self._division.moves[slice(*self._division.spans[split])]
        moved = len(movers) - int(self._last_steps[split] - number)
        group, ends = movers[:moved], moved == len(movers)
        rest, height = np.setdiff1d(members, group, True), tree.linkage_matrix[merge, 2]
        point, diameter = None if ends else int(movers[moved]), ()
        split_made = f"The cluster splits, at its diameter of {figure(height)}."

        if moved == 0:
            assert point is not None
            diameter = tuple(self.extreme_pair(members, members, np.argmax, progress).tolist())
            value, pairs, words = self._start(point, rest[rest != point], diameter, height)
            title = f"{self._subject(point)} starts the splinter group S"
        elif len(rest) == 1 or height == 0:
            value, pairs = height, np.empty((0, 2), np.intp)
            last = f"{self._subject(rest[0])} is the last point of R, and stays."
            words = last if height else "These points coincide, so one leaves alone.", split_made
        else:
            point = self._next_in_line(rest, group, progress) if point is None else point
            value, pairs, formula = self._weigh(point, rest[rest != point], group, progress)
            title = f"{self._subject(point)} moves from R to S"
            reason = (
                "It is the nearest point that is no farther from S than from the rest of R."
                if self._by_nearest
                else "On average it is nearer to S than to the rest of R, by the widest margin."
            )
            stays = f"No point is left to move: even {self.name(point)} stays. {split_made}"
            words = stays if ends else f"{title}. {reason}", formula

        if ends:
            title = f"S and R split at {figure(height)}"
        shown = movers[: moved + 1]
        stayer, mover = tree.children[merge, [self.heirs[merge], 1 - self.heirs[merge]]].tolist()
        return Step(
            merge,
            split + 1 + ends,
            (shown, np.setdiff1d(members, shown, True)),
            (mover, stayer),
            "SR",
            value,
            title,
            words,
            pairs,
            point=point,
            diameter=diameter,
            worksheet=self._worksheet(members, rest, group, point) if self.by_hand else None,
        )

    def _subject(self, point: int) -> str:
        name = self.name(point)
        return name[0].upper() + name[1:]

    def _start(
        self, point: int, others: Ints, diameter: tuple[int, ...], height: float
    ) -> tuple[float, Ints, tuple[str, str]]:
        mean, name = self.distances.between(np.array([point]), others).mean(), self.name(point)
        words = (
            f"The cluster {'' if self.by_hand else 'of '}{self.name(point, *others)} has the "
            f"largest diameter (dashed): d({', '.join(map(self.name, diameter))}) = "
            f"{figure(height)}. {self._subject(point)} is farthest from the rest on average.",
            f"mean d({name}, R) = {figure(mean * len(others))} ÷ {len(others):,} = {figure(mean)}",
        )
        return mean, some_pairs(np.array([point]), others), words

    def _weigh(
        self, point: int, others: Ints, group: Ints, progress: Progress
    ) -> tuple[float, Ints, str]:
        """By how much the point is nearer to S than to R, the pairs measured, and the formula."""
        row, name = np.array([point]), self.name(point)
        to_rest, to_group = self._sides(row, np.append(others, point), group, progress)[0]
        if self._by_nearest:
            pairs = [self.extreme_pair(row, side, np.argmin, progress) for side in (others, group)]
        else:
            pairs = [some_pairs(row, side) for side in (others, group)]
        word, margin = "min" if self._by_nearest else "mean", to_rest - to_group
        formula = (
            f"{word} d({name}, R) − {word} d({name}, S) = "
            f"{figure(to_rest)} − {figure(to_group)} = {figure(margin)}"
        )
        return margin, np.vstack(pairs), formula

    def _sides(self, rows: Ints, rest: Ints, group: Ints, progress: Progress) -> Floats:
        """(len(rows), 2) the rule's distance from points of R to the rest of R, and to S."""
        by_nearest, sides = self._by_nearest and len(group), []
        for some, block in self.blocks(rows, np.concatenate([rest, group]), progress):
            to_rest, to_group = np.hsplit(block, [len(rest)])
            to_rest[some[:, None] == rest] = np.inf if by_nearest else 0
            if by_nearest:
                sides.append([to_rest.min(axis=1), to_group.min(axis=1)])
            else:
                means = to_group.mean(axis=1) if len(group) else np.full(len(some), np.nan)
                sides.append([to_rest.sum(axis=1) / (len(rest) - 1), means])
        return np.hstack(sides).T

    def _next_in_line(self, rest: Ints, group: Ints, progress: Progress) -> int:
        """The point that comes nearest to moving."""
        to_rest, to_group = self._sides(rest, rest, group, progress).T
        return int(rest[(to_rest - to_group).argmax()])

    def _worksheet(self, members: Ints, rest: Ints, group: Ints, point: int | None) -> Worksheet:
        """A row for each point of R: its distances to S and to R, and then what the rule reads."""
        columns = np.concatenate([group, rest])
        values = np.full((len(rest), len(members) + 2), np.nan)
        values[:, :-2] = np.where(
            rest[:, None] == columns, np.nan, self.distances.between(rest, columns)
        )
        if len(rest) > 1:
            values[:, -2:] = self._sides(rest, rest, group, no_progress)[:, ::-1]
        parts = np.repeat([0, 1, 0, 1], [len(group), len(rest), 1, 1])
        summary = np.arange(len(parts)) >= len(members)
        read = (rest == point)[:, None]
        word = "least" if self._by_nearest and len(group) else "mean"
        return Worksheet(
            f"Distances from R, and their {word} to S and to R",
            tuple(map(self.name, rest)),
            (*map(self.name, columns), "→S", "→R"),
            values,
            np.where(read | summary, parts, -1),
            read & summary,
        )

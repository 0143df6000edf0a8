"""What an artist can be: one of the user's labels, or a broad genre that none of them covers."""

from collections import defaultdict

import numpy as np

from analysis.features.votes import Vote
from analysis.linalg import Floats, matrix_of
from analysis.tags import Tag
from analysis.tags.ancestors import roots_of
from analysis.tags.labels import Anchors, Labels


class Classes(Anchors):
    """A forest of classes that follows the genre tree. A tag counts for the nearest one above it.

    An answer is a label or, after those in `names`, an unlisted genre. It is one class, unless
    its parts lie under different ones, as those of "Ska/Punk" do. A family is a tree of the forest.
    """

    def __init__(self, labels: Labels) -> None:
        vocabulary = labels.vocabulary
        listed = {tag.name for anchors in labels.anchors for tag in anchors}
        broad = [vocabulary.tags[name] for name in vocabulary.broad if labels.are_genres]
        unlisted = [tag for tag in broad if listed.isdisjoint(vocabulary.lineage(tag))]
        self.labels = labels
        self.names = labels.names + [tag.name for tag in unlisted]

        answers = [*labels.anchors, *([tag] for tag in unlisted)]
        owners = defaultdict(set)
        for answer, anchors in enumerate(answers):
            for tag in anchors:
                owners[tag.name].add(answer)
        groups: defaultdict[tuple[int, str | None], list[Tag]] = defaultdict(list)
        for answer, anchors in enumerate(answers):
            for tag in anchors:
                above = (name for name in vocabulary.lineage(tag) if owners[name])
                groups[answer, next((n for n in above if answer not in owners[n]), None)] += [tag]
        super().__init__(list(groups.values()), vocabulary)

        class_of = {tag.name: number for number, tags in enumerate(self.anchors) for tag in tags}
        parents = [None if name is None else class_of[name] for _, name in groups]
        lineages = [[number] for number in range(len(self))]
        for lineage in lineages:
            while (parent := parents[lineage[-1]]) is not None:
                lineage.append(parent)
        roots, self.family = np.unique([lineage[-1] for lineage in lineages], return_inverse=True)
        self.answer = np.array([answer for answer, _ in groups])
        self.is_listed = self.answer < len(labels)
        self.is_narrow = np.array([parent is not None for parent in parents])

        numbers, ones = np.arange(len(self)), np.ones(len(self))
        self.to_answers = matrix_of(ones, numbers, self.answer, (len(self), len(self.names)))
        self.to_families = matrix_of(ones, numbers, self.family, (len(self), len(roots)))
        lower = [lineage[0] for lineage in lineages for _ in lineage[1:]]
        upper = [number for lineage in lineages for number in lineage[1:]]
        self.to_ancestors = matrix_of(np.ones(len(lower)), lower, upper, (len(self), len(self)))
        narrow = np.flatnonzero(self.is_narrow)
        direct = [lineages[number][1] for number in narrow]
        self.to_parent = matrix_of(np.ones(len(narrow)), narrow, direct, self.to_ancestors.shape)
        is_broad = [any(tag.name in vocabulary.broad for tag in tags) for tags in self.anchors]
        self.is_fine = self.is_narrow & ~np.array(is_broad)  # not punk or metal
        # Class × class: synthpop, in the family of pop, is electronic too.
        lower, upper = [], []
        for number in narrow.tolist():
            for root in sorted(
                {r for tag in self.anchors[number] for r in roots_of(vocabulary, tag)}
            ):
                if self.family[other := class_of.get(root, number)] != self.family[number]:
                    lower.append(number)
                    upper.append(other)
        shape = self.to_ancestors.shape
        self.to_other_roots = matrix_of(np.ones(len(lower)), lower, upper, shape).sign()

    def shares(self, vote: Vote) -> Floats:
        """Artist × class. A source does not vote against a label that it could not have named."""
        of_tag = self.above(vote.tags)
        shares = vote.shares(of_tag)
        if vote.is_partial:
            unnamed = self.is_listed & (vote.terms.sum(axis=0) @ of_tag == 0)
            even = shares.sum(axis=1, keepdims=True) / self.is_listed.sum()
            shares *= 1 - unnamed.sum() / self.is_listed.sum()
            shares += even * unnamed
        return shares

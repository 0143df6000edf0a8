"""Learning from the user's labels."""

from analysis.evidence import Evidence
from analysis.genres.arrays import Floats, Numbers
from analysis.genres.fusion import fuse, inputs_of
from analysis.genres.labels import Labels


def learn(
    evidence: Evidence, labels: Labels, kinds: tuple[str, ...], profile: str | None, known: Numbers
) -> Floats:
    return fuse(inputs_of(evidence, labels, kinds, profile), known).probabilities

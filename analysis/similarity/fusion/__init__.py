"""The default measure: every kind of evidence in one score.

1. Each kind testifies with views, a short vector for each artist, and links between pairs.
2. What a kind knows little about is predicted from the other kinds, and the views are joined.
3. The likeness of two artists is the product of their vectors plus their links.
4. The likeliest candidates are ranked again by how their neighbourhoods agree.
"""

from analysis.knn.ranking import Neighbours
from analysis.similarity.fusion.candidates import likeliest
from analysis.similarity.fusion.joining import joined, renown
from analysis.similarity.fusion.reranking import CANDIDATES, reranked
from analysis.similarity.fusion.testimony import WITNESSES
from analysis.similarity.items import Items
from crawler.progress import progress


def fused(items: Items, top: int) -> Neighbours:
    if items.size < 2:
        return Neighbours.empty(items.size, top)
    with progress("Weighing the evidence", len(items.kinds)) as task:
        testimonies = []
        for kind in items.kinds:
            task.note = kind
            testimonies.append(WITNESSES[kind](items))
            task.done += 1
    vectors, links = joined(testimonies)
    known = renown(testimonies)
    del testimonies
    return reranked(likeliest(vectors, links, max(top, CANDIDATES)), known, top)

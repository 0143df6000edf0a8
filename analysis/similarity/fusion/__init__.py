"""The default measure: every kind of evidence in one score.

1. Each kind gives views, a short vector for each artist, and links between pairs.
2. What a kind knows little about is imputed from the other kinds, and the views are joined.
3. A candidate's score is the product of two artists' vectors plus their links.
4. The best candidates are ranked again by how their neighbourhoods agree.
"""

from analysis.features import KINDS
from analysis.knn.ranking import Neighbours
from analysis.similarity.fusion.candidates import best_candidates
from analysis.similarity.fusion.embedding import joint_embedding, popularity_percentiles
from analysis.similarity.fusion.reranking import CANDIDATES, reranked
from analysis.similarity.items import Items
from crawler.progress import progress


def fused(items: Items, top: int) -> Neighbours:
    if items.size < 2:
        return Neighbours.empty(items.size, top)
    with progress("Weighing the evidence", len(items.kinds)) as task:
        descriptions = []
        for kind in items.kinds:
            task.note = kind
            descriptions.append(KINDS[kind].describe(items))
            task.done += 1
    vectors, links = joint_embedding(descriptions)
    popularity = popularity_percentiles(descriptions)
    del descriptions
    return reranked(best_candidates(vectors, links, max(top, CANDIDATES)), popularity, top)

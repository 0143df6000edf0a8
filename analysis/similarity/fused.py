"""The default measure: every kind of evidence in one score."""

import numpy as np
from scipy import sparse

from analysis.similarity import formulas
from analysis.similarity.items import Items
from analysis.similarity.kernel import top_products
from analysis.similarity.ranking import Neighbours


def rank(items: Items, top: int) -> Neighbours:
    parts = []
    for kind in items.kinds:
        weights = sparse.csr_array(items.vectors(kind), dtype=np.float32).log1p()
        parts.append(formulas.unit_rows(formulas.bm25_weights(weights)))
    return top_products(sparse.hstack(parts, format="csr"), formulas.cosine, top, symmetric=True)

"""What is compared, artists or songs, and the evidence to compare them on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scipy import sparse

from analysis.features import KINDS, Scope
from analysis.linalg import unit_rows


@dataclass(frozen=True)
class Items(Scope):
    kinds: Sequence[str] = field(kw_only=True)

    def holders(self) -> sparse.csr_array:
        """Item × list, boolean. A list is a playlist, a listener, a document or a tag."""
        return _side_by_side([part.astype(bool, copy=False) for part in self._parts()])

    def weights(self) -> sparse.csr_array:
        """Item × list with the stored weights. Several kinds are first brought to one scale."""
        parts = self._parts()
        return _side_by_side([unit_rows(part) for part in parts] if len(parts) > 1 else parts)

    def _parts(self) -> list[sparse.csr_array]:
        return [KINDS[kind].rows(self) for kind in self.kinds]


def _side_by_side(parts: list[sparse.csr_array]) -> sparse.csr_array:
    return parts[0] if len(parts) == 1 else sparse.hstack(parts, format="csr")

import re

import bandkin
from bandkin.sandbox import Artist, Sandbox, World
from tests.support.command import ROOT

PRELUDE = """
import numpy as np
from analysis.evidence.facts import artist_facts
from analysis.features import KINDS, EvidenceKind
from analysis.linalg import matrix_of
{example}
KINDS["countries"] = Countries()
"""


def test_the_manuals_kind_of_evidence_needs_no_other_change(cli):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    prelude = PRELUDE.format(example=re.search(r"(class Countries.*?)```", page, re.S)[1])
    artists = [
        Artist("Ann", country="IS", tags={"jazz": 5}),
        Artist("Bo", country="IS"),
        Artist("Cy", country="BR", tags={"samba": 5}),
        Artist("Di", country="BR"),
    ]
    bandkin.add([artist.name for artist in artists])
    with Sandbox(World(artists)) as sandbox:
        bandkin.harvest(config=sandbox.config("musicbrainz"))
    first = cli("similar", "Bo", "--evidence", "countries", prelude=prelude).stdout.splitlines()[1]
    assert "Ann" in first
    assert "1 homeland" in first
    assert "shared homelands" in cli("explain", "Bo", prelude=prelude).stdout

import numpy as np

import bandkin
from analysis.evidence import open_evidence
from analysis.evidence.facts import artist_facts
from bandkin.sandbox import Artist, Sandbox, World
from tests.support.harvesting import configure


def test_search_replies_give_the_facts_and_the_unknown_stays_unknown():
    world = World(
        [
            Artist("Low", type="Group", country="US", begin="1993-04", end="2022", popularity=70),
            Artist("Mute", begin="????-03-01", popularity=0),
        ]
    )
    with Sandbox(world) as sandbox:
        configure(sandbox, "musicbrainz", "listenbrainz", add=["Low", "Mute", "Nobody"])
        bandkin.harvest()
    with open_evidence() as evidence:
        found = artist_facts(evidence)
    assert (found.type.tolist(), found.country.tolist()) == (["Group", "", ""], ["US", "", ""])
    np.testing.assert_equal(found.begin, [1993, np.nan, np.nan])
    np.testing.assert_equal(found.end, [2022, np.nan, np.nan])
    np.testing.assert_equal(found.listeners, [70, 0, np.nan])

import pytest

from tests.support.howto import PAGES, HowTo
from tests.support.jobs import JOBS


@pytest.mark.parametrize("name", sorted(page.stem for page in PAGES.glob("*.md")))
def test_a_how_to_works_at_a_hundredth_of_its_size(name):
    page = HowTo(name)
    JOBS[name](page, share=0.01)
    assert not page.left

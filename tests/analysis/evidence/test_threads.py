import shutil

from threadpoolctl import threadpool_limits

import bandkin
from tests.support.exports import scenes


def test_answers_do_not_depend_on_the_number_of_threads(stock):
    stock(**scenes(200))
    answers = []
    for threads in (1, 3):
        shutil.rmtree("state/cache", ignore_errors=True)
        with threadpool_limits(threads):
            answers.append([bandkin.export(what).to_dict() for what in ("similar", "clusters")])
    assert answers[0] == answers[1]

from math import inf

from hypothesis import given

import treeviz
from sample_searches import ragged_trees
from treeviz.teaching.practice import AnswerKey


def worked_by_hand(tree, entries, alpha=-inf, beta=inf, maximising=True):
    if not isinstance(tree, list):
        return tree
    entries += [("alpha", alpha), ("beta", beta)]
    seen = []
    for child in tree:
        entries.append(("cut", alpha >= beta))
        if alpha < beta:
            seen.append(worked_by_hand(child, entries, alpha, beta, not maximising))
            alpha, beta = (max(alpha, *seen), beta) if maximising else (alpha, min(beta, *seen))
    entries.append(("value", max(seen) if maximising else min(seen)))
    return entries[-1][1]


def questions(tree):
    search = treeviz.search(str(tree), record=True).trace.search()
    return list(AnswerKey(search, range(search.steps)).questions(0))


@given(ragged_trees)
def test_the_key_is_what_a_student_should_write_in_order(tree):
    entries = []
    worked_by_hand(tree, entries)
    assert [(question.kind, question.answer) for question in questions(tree)] == entries


def test_a_bound_from_far_above_is_traced_to_its_move():
    why = {question.asks: question.why for question in questions([5, [[[4, 9], 7], 8]])}
    assert "MAX has secured 5 with move 0, so α = 5" in why["α at the node after 1 0 0"]
    assert "three plies up" in why["move 1 of the node after 1 0 0"]

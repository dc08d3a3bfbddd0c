import random
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from treeviz.arena.elo import NORMALISED_ELO_SCALE, PairCounts, mean_and_deviation, score_to_elo
from treeviz.arena.ratings import rate
from treeviz.arena.sprt import Sprt

EVEN = [0.08, 0.22, 0.40, 0.22, 0.08]


def draw_pairs(rng, shares, count):
    drawn = rng.choices(range(5), shares, k=count)
    return PairCounts([drawn.count(score) for score in range(5)])


def shares_with(normalised_elo):
    """EVEN, tilted until it has this normalised Elo."""
    low, high = -1, 1
    for _ in range(50):
        tilt = (low + high) / 2
        weights = [share * 2 ** (tilt * score) for score, share in enumerate(EVEN)]
        shares = [weight / sum(weights) for weight in weights]
        mean, deviation = mean_and_deviation(shares)
        low, high = (tilt, high) if (mean - 0.5) / deviation * NORMALISED_ELO_SCALE < normalised_elo else (low, tilt)
    return shares


def test_the_figures_that_fastchess_prints():
    pairs = PairCounts([46, 496, 1073, 640, 79])
    assert f"{pairs.elo().value:.2f} ± {pairs.elo().margin:.2f}" == "15.64 ± 5.88"
    assert f"{pairs.normalised_elo().value:.2f} ± {pairs.normalised_elo().margin:.2f}" == "26.56 ± 9.97"
    assert f"{Sprt(0, 3).llr(pairs):.2f}" == "2.89"

    pairs = PairCounts([379, 10170, 21828, 10640, 343])
    assert f"{pairs.normalised_elo().value:.2f} ± {pairs.normalised_elo().margin:.2f}" == "3.05 ± 2.31"
    assert Sprt(0, 2).llr(pairs) == pytest.approx(2.946, abs=0.00051)  # 2.9455
    assert Sprt(0, 2).verdict(Sprt(0, 2).llr(pairs)) == "H1"


@pytest.mark.parametrize(("pairs", "least", "most"), [(3, 0, 0), (10, 0, 0.05), (50, 0.04, 0.065), (300, 0.04, 0.06)])
def test_equal_agents_are_told_apart_in_about_one_match_of_twenty(pairs, least, most):
    rng = random.Random(pairs)
    intervals = [draw_pairs(rng, EVEN, pairs).elo() for _ in range(4000)]
    assert least <= sum(not elo.low <= 0 <= elo.high for elo in intervals) / len(intervals) <= most


@pytest.mark.parametrize(("truth", "mistake"), [(0, "H1"), (80, "H0")])
def test_the_sequential_test_keeps_its_error_rates(truth, mistake):
    rng, test, shares = random.Random(truth), Sprt(0, 80, alpha=0.1, beta=0.1), shares_with(truth)
    mistakes, runs = 0, 400
    for _ in range(runs):
        counts, verdict = [0] * 5, None
        while verdict is None:
            counts[rng.choices(range(5), shares)[0]] += 1
            verdict = test.verdict(test.llr(PairCounts(counts)))
        mistakes += verdict == mistake
    assert 0.04 < mistakes / runs < 0.12


@given(st.lists(st.sampled_from([0, 1, 2, 50, 5000]), min_size=5, max_size=5))
def test_swapping_the_agents_mirrors_every_figure(counts):
    pairs, mirror = PairCounts(counts), PairCounts(counts[::-1])
    assert pairs.elo().low <= pairs.elo().value <= pairs.elo().high
    assert (pairs.elo().value, pairs.elo().low) == pytest.approx((-mirror.elo().value, -mirror.elo().high), abs=1e-6)
    assert Sprt(0, 10).llr(pairs) == pytest.approx(-Sprt(-10, 0).llr(mirror), abs=1e-3)


def test_repeats_of_one_pair_prove_nothing():
    repeated, varied = PairCounts([0, 0, 0, 0, 500], distinct=1), PairCounts([0, 0, 0, 0, 500])
    assert repeated.elo().low < 0 < varied.elo().low
    assert Sprt(0, 20).verdict(Sprt(0, 20).llr(repeated)) is None
    assert varied.elo().value < varied.elo().high == inf


@pytest.mark.parametrize("counts", [[46, 496, 1073, 640, 79], [0, 0, 0, 0, 30], [1, 0, 0, 0, 0]])
def test_two_agents_get_the_interval_of_their_duel(counts):
    duel, (first, second) = PairCounts(counts).elo(), rate(2, {(0, 1): PairCounts(counts)})
    assert first.value == 0
    assert (second.value, second.low, second.high) == pytest.approx((-duel.value, -duel.high, -duel.low), abs=0.01)


def test_round_robin_intervals_hold_the_true_ratings():
    rng, truth, held, runs = random.Random(1), [0, 120, -60], 0, 300
    for _ in range(runs):
        duels = {}
        for one, other in ((0, 1), (0, 2), (1, 2)):
            win = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            assert score_to_elo(win) == pytest.approx(truth[one] - truth[other])
            duels[one, other] = draw_pairs(rng, [(1 - win) ** 2, 0, 2 * win * (1 - win), 0, win**2], 100)
        held += sum(rating.low <= elo <= rating.high for rating, elo in zip(rate(3, duels)[1:], truth[1:], strict=True))
    assert 0.92 < held / (2 * runs) < 0.975

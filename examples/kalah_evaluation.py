"""An evaluation of your own, for a built-in game. It returns named terms, which treeviz adds up and can show.

treeviz search kalah alphabeta:depth=4,eval=kalah_evaluation.py:cautious
treeviz evals kalah score kalah_evaluation.py:cautious
"""

from treeviz import KalahState


def cautious(state: KalahState, player: int) -> dict[str, float]:
    """The value for `player`, who need not be the one to move."""
    me, you = player - 1, 2 - player
    mine, yours = state.pits[me], state.pits[you]
    return {
        "store": state.stores[me] - state.stores[you],
        "exposed": 0.25 * (exposed(yours, mine) - exposed(mine, yours)),
    }


def exposed(pits: tuple[int, ...], opposite: tuple[int, ...]) -> int:
    """The seeds that face an empty pit, from which they could be captured."""
    return sum(seeds for seeds, facing in zip(pits, reversed(opposite), strict=True) if facing == 0)

"""Picks the line for a wrong perspective, which is a disagreement between the update and selection."""

from treeviz.capturing.mcts.messages import Place, Plan
from treeviz.capturing.mcts.views import Views


def site_and_remark(plan: Plan, views: Views, has_extra_turns: bool) -> tuple[Place, str]:
    """The likelier line, and sentences that name the other one and say what the verdict rests on."""
    is_selection = _blames_selection(plan, views, has_extra_turns)
    site, other = (plan.selection, plan.handover) if is_selection else (plan.handover, plan.selection)
    remarks = []
    if site != other:
        file, line, function = other
        remarks.append(f"{'The reward is credited' if is_selection else 'Selection is'} in {function} ({file}:{line}).")
    if views.assumes_last_move_can_win:
        remarks.append("(This assumes that ending the game does not always lose; if it does, say misère in a comment.)")
    return site, " ".join(remarks)


def _blames_selection(plan: Plan, views: Views, has_extra_turns: bool) -> bool:
    if views.is_reversed:
        # Totals for the side to move are a convention, but wins that are counted for it are a slip.
        counts_wins = not plan.credit.is_estimate if plan.credit else plan.credits_by_player
        return plan.turns_in_selection or not counts_wins
    if views.has_one_view:
        return plan.turns_by_side and not has_extra_turns
    # Each side's sign is taken twice. An update that asks who won knows whose its totals are; a blind flip does not.
    return plan.turns_by_side and plan.credits_by_player and not has_extra_turns

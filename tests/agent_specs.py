"""Every combination of the alpha-beta family's exact options."""

from itertools import product

ORDERS = ["", "order=game", "order=eval", "order=history", "order=all+eval", "order=best", "order=worst"]
TABLES = ["table=off", "table=on", "table=on,table_size=7", "table=off,win_cutoffs=on"]
PASSES = ["", "deepen=on", "aspiration=1"]


def every_agent():
    names = ["minimax", "alphabeta", "pvs", "mtdf"]
    for name, *options in product(names, TABLES, PASSES, ORDERS, ["", "strict=on"], ["", "fail=hard"]):
        text = ",".join(filter(None, options))
        needless = {"minimax": ("strict", "fail", "aspiration", "win_cutoffs"), "mtdf": ("fail", "aspiration")}
        if not any(option in text for option in needless.get(name, ())):
            yield f"{name}:{text}"


AGENTS = list(every_agent())

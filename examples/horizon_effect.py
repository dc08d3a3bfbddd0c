"""The horizon effect: a search that stops just before a capture is misled. Quiescence plays the captures out.

python horizon_effect.py
"""

import treeviz

MOVES = "5 2 0 1 3 4 5 3"  # a position in Kalah

for options in ("depth=3", "depth=3,quiescence=on", "depth=8"):
    result = treeviz.search("kalah", f"alphabeta:{options}", moves=MOVES)
    print(f"{options}: pit {result.move}, value {result.value}, {result.nodes:,} nodes")

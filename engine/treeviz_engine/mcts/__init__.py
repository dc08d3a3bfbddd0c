"""Monte Carlo tree search: `search.py` is the algorithm, and `agent.py` makes mcts, puct and hybrid of it."""

"""Users' own games, agents, evaluations and networks, as FILE.py:NAME or as the objects themselves."""

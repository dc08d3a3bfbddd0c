"""The agents: the alpha-beta family, the MCTS family and the simple players."""

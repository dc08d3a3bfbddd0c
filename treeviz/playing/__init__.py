"""Whole games: playing one, and checking that a game keeps the rules that searches rely on."""

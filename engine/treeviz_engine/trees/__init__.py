"""Game trees that people type: their model, their text, and the game of walking down one."""

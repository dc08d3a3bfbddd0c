"""Trees made for exercises, and the questions and reasons of practice."""

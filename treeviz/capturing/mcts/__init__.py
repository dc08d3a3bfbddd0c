"""Capture of Monte Carlo tree search, which rarely recurses: it follows the changes to visits and totals."""

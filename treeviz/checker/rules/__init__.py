"""One rule, or one family of rules, a file. `registry.py` lists them."""

"""The screens and dialogs that `registry.py` lists."""

"""The Dash app: a shell, and one module for each screen."""

"""A search as a picture, apart from any file format: fold the tree, lay it out, draw it."""

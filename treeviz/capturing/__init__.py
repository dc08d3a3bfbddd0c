"""Tracing a program that was not written to be traced. `docs/capture.md` describes the parts."""

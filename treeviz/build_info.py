"""Which build this is. pip hides build warnings, so the product has to say when it is uncompiled."""

from importlib.metadata import version

from treeviz_traces import structure


def is_compiled() -> bool:
    return not structure.__file__.endswith(".py")


def describe_build() -> str:
    build = "compiled" if is_compiled() else "uncompiled: searches are slow; reinstall with a C compiler"
    return f"treeviz {version('treeviz-search')} ({build})"

"""The trace format: events, writing, reading and importing. Users reach it through `treeviz`."""

"""Games, evaluations and searches. Users reach them through `treeviz`."""

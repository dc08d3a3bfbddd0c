"""Bit counting for bitboards."""

# Compiled by mypyc.

from mypy_extensions import i64


def count_bits(bits: i64) -> i64:
    """Add up neighbouring bits, then pairs, then bytes. `bits` must not be negative."""
    bits -= (bits >> 1) & 0x1555555555555555
    bits = (bits & 0x3333333333333333) + ((bits >> 2) & 0x3333333333333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F
    return ((bits * 0x0101010101010101) >> 56) & 0x7F

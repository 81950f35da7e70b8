"""A compiled scan of rows of plain decimal numbers, for large matrices.

A general CSV parser first cuts every cell out and then converts it, and that is most of its time. This does
both in one pass. It gives up on anything unusual, which Arrow then reads or refuses.
"""

import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

_LINE_END, _QUOTE, _PLUS, _MINUS, _ZERO, _NINE, _A, _E, _N, _SMALL_E = b'\n"+-09AENe'
_MOST_POWER = 99
_POWERS = 10.0 ** np.arange(-_MOST_POWER, _MOST_POWER + 1)
# Eighteen digits fit in 64 bits, and are far more than a float32 keeps.
_MOST_DIGITS = np.uint64(18)
_FULL = np.uint64(10**17)


def scan(
    data: bytes, rows: int, separator: str, mark: str, is_numeric: NDArray[np.bool_]
) -> tuple[NDArray[np.float32], list[list[str]]] | None:
    """The numeric columns' values and each other column's cells, of `rows` lines that each end in LF."""
    values = np.empty((rows, is_numeric.sum()), np.float32)
    spans = np.empty((len(is_numeric) - values.shape[1], rows, 2), np.int64)
    if not _scan(np.frombuffer(data, np.uint8), ord(separator), ord(mark), is_numeric, values, spans):
        return None
    return values, [[data[start:end].decode() for start, end in column] for column in spans.tolist()]


# One flat function: Numba counts references to `data` on each call, which costs more than the scan itself.
@njit(cache=True, nogil=True, error_model="numpy")
def _scan(
    data: NDArray, separator: int, mark: int, is_numeric: NDArray, values: NDArray, spans: NDArray
) -> bool:
    # No step passes a line end but the one that ends a row, so `at` stays inside `data`.
    at, one, ten = uint64(0), uint64(1), uint64(10)
    for row in range(len(values)):
        numbers = texts = 0
        for column in range(len(is_numeric)):
            if not is_numeric[column]:
                quoted = data[at] == _QUOTE
                at += uint64(quoted)
                start, end = at, _QUOTE if quoted else separator
                while data[at] != end and data[at] != _LINE_END:
                    at += one
                if quoted and data[at] != _QUOTE:
                    return False
                spans[texts, row, 0], spans[texts, row, 1] = start, at
                at += uint64(quoted)
                texts += 1
            else:
                negative = data[at] == _MINUS
                at += uint64(negative)
                start, digits, power = at, uint64(0), 0
                while _ZERO <= data[at] <= _NINE:
                    digits = digits * ten + uint64(data[at] - _ZERO)
                    at += one
                if at - start > _MOST_DIGITS or (negative and at == start):
                    return False
                if at == start:
                    value = np.nan
                    at += uint64(2 if data[at] == _N and data[at + one] == _A else 0)
                else:
                    if data[at] == mark:
                        at += one
                        while _ZERO <= data[at] <= _NINE:
                            if digits < _FULL:
                                digits = digits * ten + uint64(data[at] - _ZERO)
                                power -= 1
                            at += one
                    if data[at] == _SMALL_E or data[at] == _E:
                        sign = data[at + one]
                        start = at = at + one + uint64(sign in (_MINUS, _PLUS))
                        exponent = 0
                        while _ZERO <= data[at] <= _NINE and exponent <= _MOST_POWER:
                            exponent = exponent * 10 + data[at] - _ZERO
                            at += one
                        power += -exponent if sign == _MINUS else exponent
                        if at == start:
                            return False
                    if abs(power) > _MOST_POWER:
                        return False
                    value = np.int64(digits) * _POWERS[uint64(power + _MOST_POWER)]
                values[uint64(row), uint64(numbers)] = -value if negative else value
                numbers += 1
            if data[at] != (separator if column < len(is_numeric) - 1 else _LINE_END):
                return False
            at += one
    return True

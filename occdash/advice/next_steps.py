"""What would help a table most, in words. Every command and page takes that advice from here."""

from collections.abc import Iterator

from occdash.advice.results import FACTOR, FIRST_OUTLIERS, Gain, Gains

_WORTHWHILE = 0.01  # the least typical gain in AUC that is worth gathering data for
_ALIKE = 0.8  # A gain that is this share of another is about as large.
_LITTLE = 0.1  # of the way to an AUC of 1: so small a gain leaves the problem as hard as it was
_NEARLY_PERFECT = 0.98  # an AUC


def next_steps(gains: Gains, rows: int, outliers: int, auc: float | None) -> tuple[str, ...]:
    """The answer, and then the forecasts that it rests on. `auc` is None for a table with too few outliers."""
    if gains == Gains():
        return ("There is no forecast, as this table is beyond the sizes that were measured.",)
    more_rows = f"{FACTOR * rows:,} normal rows instead of {rows:,}"
    if auc is None:
        first = zip(FIRST_OUTLIERS, (gains.first_5, gains.first_20), strict=True)
        forecasts = {f"the first {count} known outliers": gain for count, gain in first} | {more_rows: gains.rows}
        answer = _answer(gains.rows, gains.first_20, None)
    else:
        more_outliers = f"{FACTOR * outliers:,} known outliers instead of {outliers:,}"
        forecasts = {more_outliers: gains.outliers, more_rows: gains.rows}
        answer = _answer(gains.rows, gains.outliers, auc)
    return (answer, *_forecasts(forecasts, "size" if auc is None else "size and difficulty"))


def _answer(rows: Gain | None, outliers: Gain | None, auc: float | None) -> str:
    names = ("More known outliers" if auc is not None else "Some known outliers", "More normal rows")
    typical = {name: gain.median for name, gain in zip(names, (outliers, rows), strict=True) if gain}
    best = max(typical, key=typical.__getitem__, default="")
    is_little = auc is not None and typical.get(best, 0) < _LITTLE * (1 - auc)
    caveat = ", but only a little, so look for other columns too" if is_little else ""
    if rows and outliers and min(typical.values()) >= max(_WORTHWHILE, _ALIKE * typical[best]):
        return f"{names[0]} and more normal rows would help about equally{caveat}."
    if best and typical[best] >= _WORTHWHILE:
        return f"{best} would help{' most' if len(typical) > 1 else ''}{caveat}."
    if auc is not None and auc >= _NEARLY_PERFECT:
        return "Little is left to gain: the model already parts the classes almost perfectly."
    if len(typical) > 1:
        return "Neither more normal rows nor more known outliers would typically help much, so look for other columns."
    if best:
        return f"{best} would typically not help much. Other columns may."
    return "There is no forecast of what would help most."


def _forecasts(forecasts: dict[str, Gain | None], alike_in: str) -> Iterator[str]:
    for data, gain in forecasts.items():
        if gain:
            yield (
                f"With {data}, the AUC would typically change by {_signed(gain.median)} "
                f"({_signed(gain.low)} to {_signed(gain.high)})."
            )
        else:
            yield f"What {data} would bring is not forecast: this table is beyond the sizes that were measured."
    yield f"Such a range held for eight in ten problems of like {alike_in}, whose rows were drawn at random."


def _signed(gain: float) -> str:
    return f"{gain:+.3f}" if gain else "0.000"

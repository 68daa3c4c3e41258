"""Python that rebuilds a user's pipeline."""

from occdash.arrays import Json
from occdash.data.choices import Choices
from occdash.data.table import ReadOptions
from occdash.method.protocol import WIDE, Protocol
from occdash.model.fitting import recipe
from occdash.model.flagging import DEFAULT_FALSE_ALARM


def snippet(
    file_name: str,
    options: ReadOptions,
    choices: Choices,
    detector: str,
    false_alarm: float = DEFAULT_FALSE_ALARM,
    protocol: Protocol = WIDE,
) -> str:
    """`options` are the user's overrides. Whatever the user wrote enters the code as a string literal only."""
    spec, standardise = recipe(detector, protocol)
    settings: Json = {"detector": detector, "false_alarm": false_alarm, **choices.to_json(), "params": spec.params}
    settings = {name: value for name, value in settings.items() if value} | (
        {} if standardise else {"standardise": False}
    )
    overrides = ", ".join(f"{name}={value!r}" for name, value in options.to_json().items() if value is not None)
    return "\n".join(
        [
            f"from occdash import OutlierFlagger, {'ReadOptions, ' if overrides else ''}read_table",
            "",
            "model = OutlierFlagger(",
            *(f"    {name}={value!r}," for name, value in settings.items()),
            ")",
            f"table = read_table({file_name!r}{f', ReadOptions({overrides})' if overrides else ''})",
            "model.fit(table)",
            "",
            "new = table  # put your new rows here: another read_table(...), or a DataFrame",
            "p_values = model.score_samples(new)",
            "flags = model.predict(new)  # -1 flagged, +1 passed, 0 not scored",
            "",
        ]
    )

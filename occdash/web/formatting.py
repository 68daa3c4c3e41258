"""How the page writes numbers and names."""

from occdash.atlas.descriptions import auc_text
from occdash.atlas.profile import Profile
from occdash.tables.table import counted

NO_VALUE = "–"


def number(value: float) -> str:
    """Two or three significant digits, and never an exponent."""
    if value >= 100:
        return f"{value:,.0f}"
    return f"{float(f'{value:.3g}' if value >= 10 else f'{value:.2g}'):f}".rstrip("0").rstrip(".")


def auc(value: float | None) -> str:
    return NO_VALUE if value is None else auc_text(value)


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def sizes(profile: Profile) -> str:
    used = f" ({profile.targets_used:,} used)" if profile.targets_used < profile.targets else ""
    return f"{counted(profile.targets, 'normal row')}{used} · {counted(profile.features, 'feature')}"


def ease(profile: Profile) -> str:
    return "no outliers" if profile.mean_auc is None else f"mean AUC {auc(profile.mean_auc)}"

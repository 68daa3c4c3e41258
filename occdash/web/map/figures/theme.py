"""The map's colours in each theme. The greys and the classes follow assets/00-tokens.css."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    """The ramps are viridis and plasma, each without the end that would vanish against this background."""

    background: str
    ink: str
    muted: str
    faint: str
    grid: str
    upload: str
    classes: tuple[str, str]  # of a portrait's targets and outliers
    sizes: tuple[str, ...]
    aucs: tuple[str, ...]
    home_ground: str
    shortfalls: tuple[str, str]


THEMES = {
    "light": Theme(
        background="#ffffff",
        ink="#1a1e26",
        muted="#5b6472",
        faint="#d8dce3",
        grid="#e8eaee",
        upload="#f0262f",
        classes=("#1f66d6", "#ee7a21"),
        sizes=("#440154", "#46327e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#e3d81c"),
        aucs=("#0d0887", "#4b03a1", "#7d03a8", "#a82296", "#cb4679", "#e56b5d", "#f89441", "#fdc328"),
        home_ground="#e8710a",
        shortfalls=("#2f6bc4", "#c5d1e6"),
    ),
    "dark": Theme(
        background="#101217",
        ink="#f2f4f7",
        muted="#9ca5b4",
        faint="#313743",
        grid="#262b34",
        upload="#ff5a5f",
        classes=("#62a6ff", "#ff9d45"),
        sizes=("#5b3f9e", "#3f58a0", "#2d758e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"),
        aucs=("#5a2bc4", "#8612ae", "#ae2892", "#cc4778", "#e56b5d", "#f89441", "#fdc328", "#f0f921"),
        home_ground="#ffa23e",
        shortfalls=("#6ea3f5", "#3b4860"),
    ),
}

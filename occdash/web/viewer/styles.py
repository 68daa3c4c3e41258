"""How each kind of mark looks. A colour is a name in assets/ui/tokens.css, and so follows the theme.

A symbol has a `size` in pixels, or a `scale` of the size of the problems' dots. A style without a symbol is a line's.
"""

from occdash.arrays import Json

STYLES: dict[str, Json] = {
    "problem": {"symbol": "circle", "scale": 1, "opacity": 0.9},
    "missing": {"symbol": "cross", "scale": 1, "stroke": "muted", "width": 1.4, "opacity": 0.7},
    "dimmed": {"symbol": "circle", "scale": 0.75, "fill": "faint"},
    "near": {"symbol": "circle", "scale": 1.25, "stroke": "text", "width": 1},
    "selected": {"symbol": "circle", "size": 14, "stroke": "text", "width": 2.5},
    "upload": {"symbol": "star", "size": 18, "fill": "upload", "stroke": "surface", "width": 1.5},
    "suite": {"symbol": "diamond", "size": 11, "fill": "text", "stroke": "surface", "width": 1.5},
    "gap": {"symbol": "circle", "scale": 2.1, "fill": "gap", "opacity": 0.33},
    "step": {"symbol": "circle", "size": 8, "width": 2},
    "start": {"symbol": "star", "size": 16, "stroke": "surface", "width": 1.5},
    "path": {"width": 2},
    "join": {"stroke": "text", "width": 1, "opacity": 0.45},
    "outline": {"stroke": "muted", "width": 1, "opacity": 0.3},
    # These change another style.
    "faded": {"opacity": 0.28},
    "unsettled": {"fill": "surface", "stroke": "upload"},
    "trail": {"stroke": "upload", "width": 1.5, "opacity": 0.6},
}

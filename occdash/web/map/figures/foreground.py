"""Text in front of the 3D map. Plotly would draw it inside the scene, where dots hide it and its size is unsteady."""

from occdash.arrays import Json

_ANCHORS = {"left": "right", "center": "center", "right": "left", "top": "bottom", "middle": "middle", "bottom": "top"}
_AWAY = {"left": -1, "right": 1, "top": 1, "bottom": -1}


def lift_text(data: list[Json]) -> list[Json]:
    """Turn off the text of 3D traces, and return it as annotations of the scene, those of later traces on top."""
    lifted = []
    for trace in data:
        if "text" not in trace["mode"]:
            continue
        trace["mode"] = trace["mode"].removesuffix("+text").replace("text", "none")
        places, clearance = trace.get("textposition", "middle center"), trace.get("marker", {}).get("size", 0)
        for at, text in enumerate(trace["text"]):
            upward, across = (places if isinstance(places, str) else places[at]).split()
            lifted.append(
                {axis: trace[axis][at] for axis in "xyz"}
                | {"name": trace["name"], "text": text, "font": trace["textfont"], "showarrow": False}
                | {"xanchor": _ANCHORS[across], "xshift": _AWAY.get(across, 0) * clearance / 2}
                | {"yanchor": _ANCHORS[upward], "yshift": _AWAY.get(upward, 0) * clearance}
            )
    return lifted

"""Draws each engine's speed, as a multiple of ONNX Runtime's and as a share of the limit."""

from pathlib import Path
from typing import Any

from contestants import ONNX_RUNTIME, OURS, XLA

_COLOURS = {
    OURS: "#0072b2",
    ONNX_RUNTIME: "#555555",
    "OpenVINO": "#e69f00",
    "PyTorch": "#cc79a7",
    "IREE": "#009e73",
}


def draw(report: dict[str, Any], path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    # JAX's models have XLA as their only peer.
    models = {name: row for name, row in report["models"].items() if XLA not in row["engines"]}
    figure = Figure(figsize=(9, 1 + 0.62 * len(models)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    titles = {"speedup": "Speed over ONNX Runtime's", "of_limit": "Share of the machine's limit"}
    height = 0.85 / len(_COLOURS)
    for panel, (key, title) in zip(panels, titles.items(), strict=True):
        for slot, (engine, colour) in enumerate(_COLOURS.items()):
            values = {
                row + (slot - 2) * height: value
                for row, model in enumerate(models.values())
                if (value := model["engines"].get(engine, {}).get(key))
            }
            label = engine if values else None
            bars = panel.barh(list(values), values.values(), height, color=colour, label=label)
            panel.bar_label(bars, fmt="%.2f", padding=2, fontsize=6)
        panel.axvline(1, color="black", linewidth=0.5)
        panel.set_title(title, fontsize=10)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(models)), list(models))
    panels[0].set_ylim(len(models) - 0.5, -0.5)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    # Text stays text, which keeps the file small.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "mps-cpu"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)

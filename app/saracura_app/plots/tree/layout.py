"""Where a tree's nodes go, so that none overlap: E. Reingold and J. Tilford, Tidier drawings of trees, 1981."""

from collections.abc import Mapping, Sequence


def tidy(children: Mapping[int, Sequence[int]], breadths: Mapping[int, float], gap: float) -> dict[int, float]:
    """The centre of each node along its level, with the root at 0. `children` lists parents before their children."""
    # A subtree's outline is its two edges on each of its levels, measured from its own root.
    outlines: dict[int, list[tuple[float, float]]] = {}
    offsets: dict[int, float] = {}
    for node in reversed(list(children)):
        joined: list[tuple[float, float]] = []
        for child in children[node]:
            outline = outlines.pop(child)
            needs = [
                high - low + gap * (1.6 if level else 1)
                for level, ((_, high), (low, _)) in enumerate(zip(joined, outline, strict=False))
            ]
            offsets[child] = shift = max(needs, default=0.0)
            joined[: len(outline)] = [
                (joined[level][0] if level < len(joined) else low + shift, high + shift)
                for level, (low, high) in enumerate(outline)
            ]
        middle = offsets[children[node][-1]] / 2 if joined else 0.0
        for child in children[node]:
            offsets[child] -= middle
        half = breadths[node] / 2
        outlines[node] = [(-half, half), *((low - middle, high - middle) for low, high in joined)]
    centres = {next(iter(children)): 0.0}
    for node, below in children.items():
        centres |= {child: centres[node] + offsets[child] for child in below}
    return centres

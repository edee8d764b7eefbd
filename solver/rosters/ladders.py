"""Find where a ladder of foes, from weak to strong, crosses a score."""

from collections.abc import Callable


def climb(
    rungs: int,
    start: int,
    target: float,
    score: Callable[[int], float | None],
    wary: bool,
    close: float = 0,
) -> dict[int, float]:
    """The score at each rung that was tried. `score` gives None for a rung that cannot be used.

    It strides out from `start` before it halves, since far rungs can be far slower to solve.
    Scores should fall as the rungs rise; a `wary` climb looks past the crossing in case not.
    One that is not wary ends at the first rung nearer than `close`.
    """
    usable, found = list(range(rungs)), dict[int, float]()
    low, high = -1, rungs  # the nearest rungs known to be too weak and too strong
    aim, stride = float(start), 1

    def tried(rung: int) -> bool:
        if rung in usable and rung not in found:
            if (value := score(rung)) is None:
                usable.remove(rung)
            else:
                found[rung] = value
        return rung in found

    while between := [rung for rung in usable if low < rung < high]:
        if tried(rung := min(between, key=lambda rung: abs(rung - aim))):
            if not wary and abs(found[rung] - target) < close:
                break
            low, high = (rung, high) if found[rung] > target else (low, rung)
            aim = low + stride if high == rungs else high - stride if low < 0 else (low + high) / 2
            stride *= 2
    for rung, step in ((low, -1), (high, 1)) if wary else ():
        while rung in found and tried(rung + step):
            if abs(found[rung + step] - target) >= abs(found[rung] - target):
                break
            rung += step
    return found

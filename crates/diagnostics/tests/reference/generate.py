"""Write the reference tables beside this file. Needs ArviZ 0.21.

The draws use only exactly rounded arithmetic, so `../common/mod.rs` repeats them bit
for bit.
"""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import arviz as az
import numpy as np
from arviz.stats.diagnostics import _rhat, _split_chains, _z_scale
from numpy.typing import NDArray

Array = NDArray[np.float64]
Row = list[str | int | float]

PERSISTENCE = {"independent": 0.0, "sticky": 0.995, "antithetic": -0.9}
KINDS = [*PERSISTENCE, "correlated", "shifted", "stuck", "heavy", "ties", "binary"]
KINDS += ["close", "constant", "nan", "infinite"]
SHAPES = [(4, 1000), (3, 333), (1, 501), (2, 4), (2, 5), (2, 7), (2, 13), (4, 3)]
OBSERVATIONS = 30


def noise() -> Iterator[float]:
    """Nearly standard normal: twelve uniforms from a congruential generator."""
    state = 1
    while True:
        total = -6.0
        for _ in range(12):
            state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
            total += (state >> 11) / 2**53
        yield total


def draws(kind: str, chains: int, length: int) -> Array:
    """An AR(1) series, distorted according to `kind` and cut into chains."""
    values = []
    x = 0.0
    for index, shock in zip(range(chains * length), noise()):
        x = PERSISTENCE.get(kind, 0.6) * x + shock
        distorted = {
            "shifted": x + index // length,
            "stuck": 0.25 if index < length else x,
            "heavy": shock / x,
            "ties": math.floor(x) * 0.7,
            "binary": float(x > 1.0),
            "close": 1.0 + x * 1e-3 * (index % 2) + shock * 1e-14,
            "constant": 2.5,
            "nan": math.nan if index == 1 else x,
            "infinite": math.inf if index == 1 else x,
        }
        values.append(distorted.get(kind, x))
    return np.reshape(values, (chains, length))


def rhat(values: Array) -> float:
    """ArviZ's R-hat, extended to the halves of a single chain."""
    if len(values) > 1:
        return az.rhat(values)
    if np.isnan(values).any():
        return math.nan
    halves = _split_chains(values)
    folded = abs(halves - np.median(halves))
    return max(_rhat(_z_scale(halves)), _rhat(_z_scale(folded)))


def convergence() -> Iterator[Row]:
    yield ["kind chains length rhat ess_bulk ess_tail mcse_mean mcse_sd efficiency"]
    for kind in KINDS:
        for shape in SHAPES:
            values = draws(kind, *shape)
            row: Row = [kind, *shape, rhat(values)]
            row += [az.ess(values, method=method) for method in ["bulk", "tail"]]
            row += [float(az.mcse(values, method=of)) for of in ["mean", "sd"]]
            yield [*row, az.ess(values, method="mean") / values.size]


def leave_one_out() -> Iterator[Row]:
    yield ["kind draws scale efficiency elpd lppd pareto_k"]
    cases = [(4000, 0.1, 1.0), (1000, 0.5, 0.3), (333, 300.0, 1.7), (21, 0.5, 1.0)]
    for kind in ["independent", "sticky", "heavy", "ties", "constant"]:
        for count, scale, efficiency in [*cases, (20, 0.5, 1.0)]:
            x = draws(kind, 1, count)
            data = az.from_dict(log_likelihood={"y": -scale * (x * x)[..., None]})
            loo = az.loo(data, pointwise=True, reff=efficiency)
            row: Row = [kind, count, scale, efficiency, loo.elpd_loo]
            yield [*row, loo.elpd_loo + loo.p_loo, loo.pareto_k.item()]


def comparison() -> Iterator[Row]:
    """Normal models of the same data, whose means are uncertain about an offset."""
    yield ["model offset elpd se p_loo good_k unreliable elpd_diff dse weight"]
    offsets = [3.0, -0.7, 0.9, 0.2]
    data = draws("correlated", 1, OBSERVATIONS)[0]
    mean = 0.3 * draws("correlated", 4, 250)
    loos = {}
    for model, offset in enumerate(offsets):
        residual = data - (mean[..., None] + offset)
        fit = az.from_dict(
            posterior={"mean": mean}, log_likelihood={"y": -0.5 * residual * residual}
        )
        loos[model] = az.loo(fit, pointwise=True)
    for model, standing in az.compare(loos).iterrows():
        loo = loos[model]
        unreliable = int((loo.pareto_k > loo.good_k).sum())
        row: Row = [model, offsets[model], loo.elpd_loo, loo.se, loo.p_loo, loo.good_k]
        yield [*row, unreliable, standing.elpd_diff, standing.dse, standing.weight]


def write(name: str, rows: Iterable[Row]) -> None:
    cells = (
        [f"{cell:.13g}" if isinstance(cell, float) else str(cell) for cell in row]
        for row in rows
    )
    text = "".join(" ".join(row) + "\n" for row in cells)
    Path(__file__).with_name(f"{name}.txt").write_text(text)


if __name__ == "__main__":
    # The compiled variance takes one pass, and loses digits.
    az.Numba.disable_numba()
    for table in [convergence, leave_one_out, comparison]:
        write(table.__name__, table())

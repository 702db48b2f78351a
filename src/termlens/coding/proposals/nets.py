"""The list of common code names, and the nets that they and other themes fall under."""

from collections.abc import Sequence
from functools import cache
from importlib import resources

import numpy as np
import pandas as pd

from termlens.core.arrays import Floats, Ints

OTHER_NET = "Other"
GENERAL = "General comments"  # the name for a theme that no other name suits
NET_COST = 0.07  # in likeness, which one more net has to gain
OWN_NET = 0.08  # added for the net that a theme's name is listed under


@cache
def common_names() -> dict[str, str]:
    """Each common name's net."""
    text = (resources.files(__package__) / "common_names.txt").read_text(encoding="utf-8")
    lines = [line.split(": ") for line in text.splitlines() if not line.startswith("#")]
    return {name: net for net, names in lines for name in names.split(" | ")}


def net_numbers() -> Ints:
    """The place of each common name's net among the nets."""
    return pd.factorize(np.array(list(common_names().values())))[0]


def by_net(likeness: Floats) -> Floats:
    """From a column for each common name, one for each net: the mean of its three best names."""
    nets = net_numbers()
    best = [np.sort(likeness[:, nets == net], axis=1)[:, -3:] for net in range(nets.max() + 1)]
    return np.column_stack([each.mean(axis=1) for each in best])


def choose_nets(names: Sequence[str], likeness: Floats, least: float) -> list[str]:
    """Few nets that suit all themes, given the likeness of each theme to each common name."""
    nets, suits = list(dict.fromkeys(common_names().values())), by_net(likeness)
    for theme, name in enumerate(names):
        if name in common_names():
            net = nets.index(common_names()[name])
            suits[theme, net] = max(suits[theme, net], least) + OWN_NET
    best, chosen = np.full(len(names), least), np.full(len(names), OTHER_NET, object)
    while (gains := (suits - best[:, None]).clip(min=0).sum(axis=0)).max() >= NET_COST:
        better = suits[:, gains.argmax()] > best
        best[better], chosen[better] = suits[better, gains.argmax()], nets[gains.argmax()]
    return [OTHER_NET if name == GENERAL else net for name, net in zip(names, chosen, strict=True)]

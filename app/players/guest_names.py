"""The names under which guests appear on a leaderboard."""

from random import Random

_QUALITIES = (
    "Amber Bold Brave Bright Calm Clever Copper Coral Dapper Deft Eager Gentle Golden Hazel Indigo "
    "Jade Jolly Keen Lively Lucky Merry Nimble Noble Patient Quick Quiet Silver Steady Sunny Swift "
    "Velvet Witty"
)
_CREATURES = (
    "Badger Crane Curlew Dolphin Falcon Finch Fox Gecko Hare Hedgehog Heron Ibis Kestrel Koala "
    "Lark Lynx Magpie Marten Newt Ocelot Oriole Otter Owl Panda Pelican Puffin Robin Seal Sparrow "
    "Swan Tortoise Wren"
)


def guest_name(rng: Random) -> str:
    quality = rng.choice(_QUALITIES.split())
    creature = rng.choice(_CREATURES.split())
    return f"{quality} {creature} {rng.randrange(10, 100)}"

"""Wording that the core's explanation shares with the plots and the widgets."""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

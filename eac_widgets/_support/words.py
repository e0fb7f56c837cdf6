"""Wording that explanations, plots and widgets share."""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, most: int = 30) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def shorten_middle(text: str, most: int) -> str:
    """For names that often differ only at their ends."""
    tail = most // 3
    return text if len(text) <= most else shorten(text, most - tail) + text[-tail:]

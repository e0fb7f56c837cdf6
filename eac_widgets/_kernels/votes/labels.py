"""The two labels of a partition that name no cluster."""

NOISE = -1
"""The label of a row that a partition holds, together with nobody."""
LEFT_OUT = -2
"""The label of a row that a partition does not hold."""
FIRST_CLUSTER = -LEFT_OUT

"""Group translations by whether they began as a machine translation (`drafted`) or not."""

DRAFTED, FREE, CONTROL = GROUPS = ("drafted", "free", "control")
# The groups that each value of `draft_group` counts in. The control group is part of `free`.
COUNTS_IN = {DRAFTED: (DRAFTED,), FREE: (FREE,), CONTROL: (FREE, CONTROL)}

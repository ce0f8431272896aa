"""The assignment engine: exactly N different people answer each task, whatever its kind.

Locks are always taken in the order member, corpus, task. Every change to an assignment's state
or to a seat is made under its task's lock. On SQLite, each transaction locks the whole database.
"""

from annotation.engine.claiming import claim
from annotation.engine.leases import expire_leases, renew, skip
from annotation.engine.outcomes import Done, Wait
from annotation.engine.reseating import reseat
from annotation.engine.seats import add_tasks
from annotation.engine.submitting import Timing, submit

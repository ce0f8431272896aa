"""The engine's rules in their simplest form: no seat rows, cursors, locks or database.

People and tasks are numbers. A method raises Refused where the engine must refuse.
"""

from dataclasses import dataclass, field


class Refused(Exception):
    pass


@dataclass
class Work:
    """What one person has done with one task."""

    person: int
    task: int
    state: str = "leased"
    is_overdue: bool = False
    has_place: bool = True
    votes: list[bool] = field(default_factory=list)  # one for each revision


class Rules:
    def __init__(self, *, people, tasks, overlap):
        self.tasks, self.overlap = tasks, overlap
        self.status = dict.fromkeys(range(people), "active")
        self.work = {}  # by person and task
        self.answers = []  # in order of arrival

    def ask(self, person):
        """The tasks of which they must be given one, or else "wait" or "done"."""
        self._require_active(person)
        self.expire(lambda work: work.is_overdue and work.person != person)
        own = {work.task: work.state for work in self.work.values() if work.person == person}
        if in_hand := {task for task, state in own.items() if state == "leased"}:
            return in_hand
        allowed = {task for task in range(self.tasks) if own.get(task) in (None, "expired")}
        if with_room := {task for task in allowed if self.room(task)}:
            return with_room & set(own) or with_room
        may_come_back = any(w.state == "leased" and w.task in allowed for w in self.work.values())
        return "wait" if may_come_back else "done"

    def lease(self, person, task):
        self.work[person, task] = Work(person, task)

    def expire(self, is_due=lambda work: work.is_overdue):
        for work in self.work.values():
            if work.state == "leased" and is_due(work):
                work.state, work.has_place = "expired", False
        self._fill_places()

    def skip(self, work):
        if work.state == "submitted":
            raise Refused
        work.state, work.has_place = "skipped", False
        self._fill_places()

    def submit(self, work, vote, revision):
        self._require_active(work.person)
        if work.state != "submitted":
            if work.state != "leased":
                self.expire(lambda other: other.is_overdue and other.task == work.task)
            work.state, work.votes = "submitted", [vote]
            self.answers.append(work)
            self._fill_places()
        elif vote != work.votes[-1]:
            if revision != len(work.votes) + 1:
                raise Refused
            work.votes.append(vote)

    def set_status(self, person, status):
        self.status[person] = status
        if status == "excluded":
            for work in self.work.values():
                work.has_place &= work.person != person
        self.expire(lambda work: work.person == person and status != "active")

    def set_overlap(self, overlap):
        self.expire()
        if any(self.overlap - self.room(task) > overlap for task in range(self.tasks)):
            raise Refused
        self.overlap = overlap
        self._fill_places()

    def room(self, task):
        return self.overlap - sum(w.has_place for w in self.work.values() if w.task == task)

    def _fill_places(self):
        for work in self.answers:
            if self.status[work.person] != "excluded" and self.room(work.task):
                work.has_place = True

    def _require_active(self, person):
        if self.status[person] != "active":
            raise Refused

"""One person at three tabs on two devices, doing things at random, and a ledger of what they typed.

The ledger knows nothing of versions. It goes only by what a tab showed when the person acted.
"""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from random import Random

from annotation import kinds
from annotation.kinds.translation import versions
from annotation.models import Translation
from annotation.questions import layout
from tests.support.translation import review

SCRIPT = Path(__file__).with_name("tabs.js").read_text()
DEVICES = ("laptop", "laptop", "phone")
FAULTS = ("request is lost", "reply is lost", "reply is slow", "arrives late")
TAKES_INPUT = ("working", "checking", "submitting")
CONTESTED = 3  # fields, so that the tabs often meet


@dataclass
class Typed:
    assignment: int
    position: int
    value: object
    entry: tuple | None  # its writer and sequence number
    is_given_up: bool = False


class Tabs:
    def __init__(self, page, member, reviewer, seed):
        self.page, self.member, self.reviewer, self.random = page, member, reviewer, Random(seed)
        self.kind = member.campaign.kind
        self.numbers, self.typed, self.accepted, self.shown = count(1), [], set(), {}
        self.given_up_if_accepted, self.log = {}, []
        options = {
            "kind": self.kind,
            "campaign": member.campaign.slug,
            "person": member.person_id,
            "questions": layout.of(member.campaign.questions).for_script,
            "guidelineVersion": member.campaign.guideline_version,
        }
        page.evaluate(SCRIPT, options)
        self.writers = [self.open(device) for device in DEVICES]
        self.settle()

    def step(self, *step):
        self.log.append(step)
        before, result = self.shown, self.page.evaluate("(step) => window.step(...step)", step)
        self.shown, self.stored = result["shown"], result["stored"]
        for writer in self.shown.keys() & before.keys():
            self._note_new_entries(writer, before[writer], self.shown[writer])
        for entry in map(tuple, result["accepted"]):
            self.accepted.add(entry)
            for typed in self.given_up_if_accepted.get(entry, []):
                typed.is_given_up = True

    def _note_new_entries(self, writer, before, after):
        known = {(entry["writer"], entry["sequence"]) for entry in before["queue"]}
        for entry in after["queue"]:
            key = (entry["writer"], entry["sequence"])
            if key in known or entry["writer"] != writer:
                continue
            if entry["type"] == "edit" and entry["value"] not in (None, ""):
                self.typed.append(
                    Typed(entry["assignment"], entry["position"], entry["value"], key)
                )
            if entry["type"] in ("submit", "discard") and before["task"] == entry["assignment"]:
                # A submit gives up the conflicts in view, and a discard everything in view.
                self.given_up_if_accepted[key] = [
                    typed
                    for field in before["fields"]
                    for one in [*field["conflicts"], *[field] * (entry["type"] == "discard")]
                    for typed in self._typed_as(before["task"], field["position"], one["value"])
                ]

    def _typed_as(self, *place):
        return [one for one in self.typed if (one.assignment, one.position, one.value) == place]

    def _give_up(self, assignment, position, *values):
        for value in values:
            for typed in self._typed_as(assignment, position, value):
                typed.is_given_up = True

    def open(self, device):
        writer = f"tab-{next(self.numbers)}"
        self.step("open", writer, device)
        return writer

    def act_at_random(self):
        weights = {
            **{
                self.type: 10,
                self.fill_and_submit: 4,
                self.insist: 2,
                self.choose: 2,
                self.move: 3,
            },
            **{self.get_through: 12, self.fault: 6, self.wait: 4, self.look: 2, self.reload: 1},
            **{self.arrive_late: 1, self.change_device: 1, self.get_reviewed: 1},
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        action(self.random.choice(self.writers))

    def type(self, writer, position=None):
        tab = self.shown[writer]
        if tab["phase"] not in TAKES_INPUT:
            return
        field = tab["fields"][self.random.randrange(CONTESTED) if position is None else position]
        position, in_view = field["position"], [field["value"]]
        if self.kind == "rating":
            value = self.random.choice([n for n in range(1, 6) if n != field["value"]])
            event = {"name": "pick", "value": value}
            in_view += [conflict["value"] for conflict in field["conflicts"]]
        else:
            value = f"baat {next(self.numbers)}"
            event = {"name": "type", "text": value}
        self._give_up(tab["task"], position, *in_view)
        self.step("dispatch", writer, {"type": "input", "position": position, **event})
        assert self.shown[writer]["fields"][position]["value"] == value

    def fill_and_submit(self, writer):
        for field in self.shown[writer]["fields"]:
            if field["value"] in (None, ""):
                self.type(writer, field["position"])
        self.step("dispatch", writer, {"type": "submit"})

    def insist(self, writer):
        """Submit on a good connection, again and again if the page stops it."""
        task = self.shown[writer]["task"]
        for _ in range(self.random.randint(1, 4)):
            if self.shown[writer]["task"] == task:
                self.fill_and_submit(writer)
                for _ in range(4):
                    self.step("network", writer, "answered")

    def choose(self, writer):
        tab = self.shown[writer]
        disputed = [field for field in tab["fields"] if field["conflicts"]]
        if disputed and tab["phase"] in TAKES_INPUT:
            field, is_taken = self.random.choice(disputed), self.random.random() < 0.5
            conflict = self.random.choice(field["conflicts"])
            self._give_up(tab["task"], field["position"], field["value"], conflict["value"])
            choice = {"position": field["position"], "conflict": conflict, "isTaken": is_taken}
            self.step("dispatch", writer, {"type": "choose", **choice})

    def move(self, writer):
        tab = self.shown[writer]
        events = [{"type": name} for name in ("correctLast", "finishLater", "discard", "restore")]
        events += [{"type": "openUnfinished", **one} for one in tab["unfinished"]]
        self.step("dispatch", writer, self.random.choice(events))

    def get_through(self, writer):
        for _ in range(self.random.randint(1, 3)):
            self.step("network", writer, "answered")

    def fault(self, writer):
        self.step("network", writer, self.random.choice(FAULTS))

    def wait(self, _):
        self.step("wait", self.random.choice([400, 4000, 31000]))

    def look(self, writer):
        self.step("look", writer)

    def arrive_late(self, _):
        self.step("arriveLate", self.random.randint(1, 3))

    def reload(self, writer):
        # The page asks before a tab with work that the browser could not store is closed.
        if self.shown[writer]["isQueueKept"]:
            place = self.writers.index(writer)
            self.step("close", writer)
            self.writers[place] = self.open(DEVICES[place])

    def change_device(self, _):
        changes = {name: self.random.random() < 0.3 for name in ("isFull", "isSignedOut")}
        self.step("setDevice", self.random.choice(DEVICES), changes)

    def get_reviewed(self, _):
        translations = list(
            Translation.objects.filter(assignment__member=self.member).order_by("pk")
        )
        if not translations:
            return
        translation, position = self.random.choice(translations), self.random.randrange(CONTESTED)
        texts = [segment.text for segment in versions.current_segments(translation)]
        self._give_up(translation.assignment_id, position, texts[position])
        texts[position] = f"sudhaar {next(self.numbers)}"
        self.log.append(("review", translation.assignment_id, texts))
        review(
            translation, self.reviewer, texts=texts, send_back=self.random.random() < 0.5, note="x"
        )
        self.typed.append(Typed(translation.assignment_id, position, texts[position], None))

    def settle(self):
        """Let every request through, until no tab has another."""
        for _ in range(50):
            self.step("wait", 31000 if any(tab["queue"] for tab in self.shown.values()) else 0)
            sending = [writer for writer, tab in self.shown.items() if tab["isSending"]]
            if not sending and not any(tab["queue"] for tab in self.shown.values()):
                return
            for writer in sending:
                self.step("network", writer, "answered")
        raise AssertionError(f"The tabs do not come to rest: {self.shown}")

    def lost(self):
        """What was typed, and is neither stored, nor given up in view, nor offered to a new tab."""
        for device in set(DEVICES):
            self.step("setDevice", device, {"isFull": False, "isSignedOut": False})
        for writer in self.writers:
            self.look(writer)
        self.settle()
        self.step("arriveLate", 1000)
        for writer in self.writers:
            self.step("close", writer)
        assert self.stored == 0
        kept = self._stored() | self._offered()
        at_risk = [typed for typed in self.typed if not typed.is_given_up]
        return [one for one in at_risk if (one.assignment, one.position, one.value) not in kept]

    def _stored(self):
        fields = kinds.of(self.member.campaign).fields
        return {
            (assignment.pk, position, field.value)
            for assignment in self.member.assignments.filter(state="submitted")
            for position, field in enumerate(fields.stored(assignment))
        }

    def _offered(self):
        # A chat that was sent back comes before the one in hand.
        for sent_back in Translation.objects.filter(
            assignment__member=self.member, status="returned"
        ):
            review(sent_back, self.reviewer)
        writer, offered = self.open("another device"), set()
        self.settle()
        events = [{"type": "openUnfinished", **one} for one in self.shown[writer]["unfinished"]]
        for event in [{"type": "finishLater"}, *events]:
            self.step("dispatch", writer, event)
            self.settle()
            tab = self.shown[writer]
            for field in tab["fields"]:
                values = [one["value"] for one in (field, *field["conflicts"])]
                offered |= {(tab["task"], field["position"], value) for value in values}
        return offered

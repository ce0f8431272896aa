// The translation editor: the English chat beside one box for each turn and one for the summary.

import { DraftSaver } from "./draft_saver.js";
import { element, say } from "./frame.js";
import { Box } from "./translation_box.js";
import { Workbench } from "./workbench.js";

const SETTLE_MS = 2000;

class Sheet {
  constructor(workbench) {
    this.workbench = workbench;
    this.saver = new DraftSaver(workbench.api, element("workbench").dataset.storage, {
      onState: (id, state) => id === this.assignment?.id && this.#show(state),
      onSaved: () => workbench.busy || say("Draft saved."),
      onSubmittedElsewhere: (id) => {
        if (id !== this.assignment?.id) return;
        element("batch").textContent = "You submitted this chat elsewhere. Edits here are a correction.";
      },
      onProblem: (message) => say(`Not saved: ${message}`),
    });
    element("boxes").addEventListener("keydown", (event) => this.#onKey(event));
    element("boxes").addEventListener("focusin", (event) => this.#onFocus(event));
    addEventListener("focus", () => workbench.assignment && this.setAnswers());
    addEventListener("resize", () => this.resize());
    element("toggle-guidelines").addEventListener("click", () => setTimeout(() => this.resize()));
    this.saver.recover();
  }

  async open(assignment, unsent) {
    const { turns, summary, keep, suggestions, feedback, machine_draft: drafted } = assignment;
    const rows = turns.map(({ speaker, text }, at) => [`Turn ${at + 1}, ${speaker}`, speaker, text]);
    this.assignment = assignment;
    this.boxes = [...rows, ["Summary", "Summary", summary]].map(([label, speaker, source], position) => {
      const own = (feedback?.comments ?? []).filter((comment) => comment.position === position);
      const extras = { keep: keep[position], suggestions: suggestions[position], comments: own.map((c) => c.text) };
      const machineDraft = drafted?.[position] ?? "";
      return new Box({ position, label, speaker, source, machineDraft, ...extras }, (box) => this.#edited(box));
    });
    this.boxes.at(-1).row.hidden = summary === "";
    element("boxes").replaceChildren(...this.boxes.map((box) => box.row));
    element("batch").textContent = assignment.batch;
    element("feedback").hidden = !feedback?.sent_back;
    element("feedback-note").textContent = feedback?.note ?? "";
    element("machine-draft").hidden = element("machine-draft-key").hidden = !drafted;
    this.showsGaps = false;
    // A full draft can be sent as it is, so a doubled Ctrl+Enter would send the next chat unread.
    this.asksIfUntouched = Boolean(drafted) && assignment.revision === 0;
    this.#show(assignment);
    // An earlier page's edits may have reached the server after this assignment left it.
    await this.saver.refresh(assignment.id);
    if (unsent?.turns) {
      const texts = [...unsent.turns, unsent.summary];
      for (const box of this.boxes) if (box.text !== texts[box.position]) box.write(texts[box.position]);
    }
    const commented = feedback?.sent_back && this.boxes[feedback.comments[0]?.position];
    this.current = commented || this.#firstGap() || this.boxes[0];
  }

  setAnswers() {
    return this.saver.refresh(this.assignment.id);
  }

  // The server keeps the draft, so the workbench has nothing to keep.
  draft() {
    return null;
  }

  payload() {
    const texts = this.boxes.map((box) => box.text);
    return { turns: texts.slice(0, -1), summary: texts.at(-1) };
  }

  // Without a connection this gives up, so that the submit can wait in the outbox.
  async settle() {
    const warnings = () => this.findings.filter((f) => !f.blocks).map((f) => `${f.position} ${f.message}`);
    const seen = warnings();
    await Promise.race([this.flush(), new Promise((resume) => setTimeout(resume, SETTLE_MS))]);
    this.hasUnseenWarning = warnings().some((warning) => !seen.includes(warning));
  }

  flush() {
    return this.saver.flush();
  }

  async discard() {
    await this.flush();
    await this.workbench.api.post(`assignments/${this.assignment.id}/draft/discard/`);
  }

  isBegun() {
    return this.boxes.some((box) => !box.isAsDrafted);
  }

  isComplete() {
    return this.#blocked().length === 0 && !this.hasUnseenWarning && !this.#isUnconfirmed();
  }

  goToGap() {
    this.hasUnseenWarning = false;
    if (this.#isUnconfirmed() && this.#blocked().length === 0) {
      this.asksIfUntouched = false;
      return say("You have changed nothing in the machine draft. Submit again if it is all right.");
    }
    if (this.isComplete()) return say("There is a new reminder. Submit again if the text is right.");
    this.showsGaps = true;
    this.#showFindings();
    const blocked = this.#blocked();
    const count = blocked.length;
    say(count === 1 ? "One box needs mending first." : `${count} boxes need mending first.`);
    this.current = blocked[0];
  }

  focus() {
    this.current?.input.focus();
  }

  handleKey() {
    return false;
  }

  resize() {
    for (const box of this.boxes ?? []) box.resize();
  }

  #onKey(event) {
    // Safari ends a composition before the Enter that confirms it, and marks that with 229.
    if (!event.target.matches("textarea") || event.isComposing || event.keyCode === 229) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const box = this.current;
    if (event.key === "Enter") {
      const shown = this.boxes.filter((other) => !other.row.hidden);
      const to = shown[shown.indexOf(box) + (event.shiftKey ? -1 : 1)];
      if (to) to.input.focus();
      else if (!event.shiftKey) element("submit").focus();
    } else if (event.key === "F2") {
      box.copySource();
    } else if (event.key === "F4" && box.suggestions.length) {
      box.take(box.suggestions[(box.suggestions.indexOf(box.text) + 1) % box.suggestions.length]);
    } else if (event.key === "F8" && box.machineDraft) {
      box.clearOrRestore();
    } else {
      return;
    }
    event.preventDefault();
  }

  #onFocus(event) {
    this.current = this.boxes.find((box) => box.row.contains(event.target));
  }

  #edited(box) {
    if (this.workbench.stopwatch.phase !== "answering_seconds") {
      this.workbench.stopwatch.switchTo("answering_seconds");
    }
    this.saver.edit(this.assignment, box.edit());
    say("Saving…");
  }

  #show({ boxes, findings }) {
    for (const box of this.boxes) {
      if (!this.saver.isUnsaved(this.assignment.id, box.position)) box.show(boxes[box.position]);
    }
    this.findings = findings;
    this.#showFindings();
    this.workbench.showReadiness();
  }

  #showFindings() {
    // A box that has not been reached yet is no mistake.
    const due = this.findings.filter((finding) => this.showsGaps || finding.check !== "empty");
    for (const box of this.boxes) box.showFindings(due.filter((f) => f.position === box.position));
    const general = due.filter((finding) => finding.position === null);
    element("chat-findings").textContent = general.map((finding) => finding.message).join(" ");
    element("chat-findings").hidden = general.length === 0;
  }

  // A finding about text that has since been changed says nothing.
  #blocked() {
    const fails = (box) =>
      !this.saver.isUnsaved(this.assignment.id, box.position) &&
      this.findings.some((finding) => finding.blocks && finding.position === box.position);
    return this.boxes.filter((box) => isGap(box) || fails(box));
  }

  #isUnconfirmed() {
    return this.asksIfUntouched && !this.isBegun();
  }

  #firstGap() {
    return this.boxes.find(isGap);
  }
}

function isGap(box) {
  return box.source.trim() !== "" && box.text.trim() === "";
}

new Workbench((workbench) => new Sheet(workbench)).start();

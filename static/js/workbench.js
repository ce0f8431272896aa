// An annotator's loop for any kind of task: get one, keep its draft, send it, get the next.
//
// The sheet is the part that differs by kind. It has:
//   open(assignment, given)     show a task, with any answers so far
//   payload()                   the answers so far, as the submit route takes them
//   draft()                     what to keep in this browser, and hand back as `given`
//   setAnswers(given)           follow a change made in another tab
//   settle(), flush(), discard()   optional, for a draft on the server: wait briefly for its
//                               checks, wait until it is saved, and drop it
//   isBegun(), isComplete()     whether there is any answer, and whether they can be sent
//   goToGap()                   show what is missing
//   focus(), handleKey(key)     the latter says whether the key was its own

import { Api, Refusal } from "./api.js";
import * as frame from "./frame.js";
import { element, say } from "./frame.js";
import { idleMessage } from "./idle.js";
import { Rehearsal } from "./rehearsal.js";
import { Shelf } from "./shelf.js";
import { Stopwatch } from "./stopwatch.js";

const RENEW_AFTER_MS = 20000;
const LONGEST_POLL_SECONDS = 10;
const DOUBLE_PRESS_MS = 500;
const CORRECTING = "#correcting-";
const NEW_GUIDELINES = "#new-guidelines";

export class Workbench {
  constructor(makeSheet) {
    const { campaign, person, storage, review, guidelines, rehearsal } = element("workbench").dataset;
    this.hasReview = review !== undefined;
    this.campaign = campaign;
    this.guidelineVersion = Number(guidelines);
    const api = new Api(person, frame.showTrouble);
    this.api = rehearsal === undefined ? api : new Rehearsal(api, campaign);
    this.drafts = new Shelf(storage, "draft");
    // Submitted, and not yet acknowledged. It is sent again after a reload.
    this.outbox = new Shelf(storage, "outbox");
    this.flags = new Shelf(storage, "flag");
    this.stopwatch = new Stopwatch();
    this.assignment = null;
    this.sheet = makeSheet(this);
  }

  start() {
    const actions = {
      submit: () => this.run(() => this.#submit()),
      skip: () => this.run(() => this.#skip()),
      flag: () => this.run(() => this.#flag()),
      back: () => this.run(() => this.#correct(`campaigns/${this.campaign}/last/`)),
      "stop-correcting": () => this.run(() => this.#stopCorrecting()),
      "close-guidelines": () => element("toggle-guidelines").click(),
      "toggle-guidelines": () => this.#toggleGuidelines(),
    };
    // A button's key is the one printed on it.
    this.buttons = new Map();
    for (const [id, act] of Object.entries(actions)) {
      element(id).onclick = act;
      const key = element(id).querySelector("kbd")?.textContent;
      if (key) this.buttons.set(key === "Esc" ? "Escape" : key, element(id));
    }
    addEventListener("keydown", (event) => this.#onKey(event));
    for (const activity of ["keydown", "pointerdown", "pointermove", "scroll"]) {
      addEventListener(activity, () => this.#renew(), { passive: true });
    }
    addEventListener("pagehide", () => this.keepDraft());
    this.drafts.watch((key, draft) => this.#followOtherTab(key, draft));
    for (const key of this.flags.keys()) this.#sendFlag(key);
    if (location.hash === NEW_GUIDELINES) frame.showNewGuidelines();
    const [, corrected] = location.hash.split(CORRECTING);
    this.run(() => (corrected ? this.#correct(`assignments/${Number(corrected)}/`) : this.#resume()));
  }

  // A step within a task. Keys typed during it are played afterwards, or answers would shift.
  async runKeepingKeys(step) {
    if (this.busy) return;
    const keys = (this.keptKeys = []);
    await this.run(step);
    this.keptKeys = null;
    for (const key of keys) this.#act(key);
  }

  // One step at a time: while a step waits for the server, the task takes no input.
  async run(step) {
    if (this.busy) return;
    this.busy = true;
    element("task").inert = true;
    try {
      await step();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (this.assignment) say(error.message);
      else frame.showIdle("This task cannot be opened", error.message);
    } finally {
      this.busy = false;
      element("task").inert = false;
      if (this.assignment) {
        this.showReadiness();
        this.sheet.focus();
      }
    }
  }

  keepDraft() {
    if (!this.assignment) return;
    const draft = { given: this.sheet.draft(), timing: this.stopwatch.read() };
    this.drafts.put(draftKey(this.assignment), { ...draft, begun: this.sheet.isBegun() });
    this.showReadiness();
  }

  showReadiness() {
    element("submit").classList.toggle("incomplete", !this.sheet.isComplete());
  }

  #onKey(event) {
    // A held or doubled key must not work its way through the next task too.
    const repeats = event.repeat && [" ", "Enter"].includes(event.key);
    const doubled = event.key === "Enter" && Date.now() - this.enteredAt < DOUBLE_PRESS_MS;
    this.enteredAt = event.key === "Enter" && !event.target.matches("textarea") ? Date.now() : 0;
    const isTyping = event.target.matches("input, textarea") && !event.ctrlKey && !event.metaKey;
    if ((repeats || doubled) && !isTyping) {
      return event.preventDefault();
    }
    const key = frame.shortcut(event);
    if (!key || (event.repeat && key !== "Backspace" && !key.startsWith("Arrow"))) return;
    if (this.keptKeys) this.keptKeys.push(key);
    else if (this.#act(key)) event.preventDefault();
  }

  // Returns whether the key meant something.
  #act(key) {
    const closesGuidelines = key === "Escape" && !element("guidelines").hidden;
    const button = closesGuidelines ? element("toggle-guidelines") : this.buttons.get(key);
    if (button && !button.closest("[hidden]")) {
      button.click();
      return true;
    }
    return Boolean(this.assignment) && !this.busy && this.sheet.handleKey(key);
  }

  async #resume() {
    await this.#next();
    const current = this.assignment && draftKey(this.assignment);
    for (const key of this.drafts.keys().filter((key) => key.endsWith(":0") && key !== current)) {
      const draft = this.drafts.get(key);
      if (draft?.begun) say("The task that you had begun went to others while you were away.");
      // It is kept, in case that task comes back.
      this.drafts.put(key, { ...draft, begun: false });
    }
  }

  async #next() {
    clearTimeout(this.poll);
    if (!(await this.#sendOutbox())) return;
    this.assignment = null;
    history.replaceState(null, "", location.pathname);
    const reply = await this.api.post(`campaigns/${this.campaign}/next/`);
    if (reply.guideline_version > this.guidelineVersion) {
      location.hash = NEW_GUIDELINES;
      return location.reload();
    }
    frame.showProgress(reply.progress);
    if (this.isInQuiz && reply.assignment && !reply.assignment.quiz) {
      return location.assign(`/campaigns/${this.campaign}/quiz/`);
    }
    if (reply.state === "assigned") return this.#open(reply.assignment);
    frame.showIdle(...idleMessage(reply, this.hasReview), reply.exit);
    if (reply.state === "done" && !this.hasReview) return;
    const seconds = Math.min(reply.retry_after ?? Infinity, LONGEST_POLL_SECONDS);
    this.poll = setTimeout(() => this.run(() => this.#next()), 1000 * seconds);
  }

  async #open(assignment, given = null, correction = null) {
    clearTimeout(this.poll);
    const draft = this.drafts.get(draftKey(assignment));
    this.assignment = assignment;
    this.renewedAt = Date.now();
    this.stopwatch.start(draft?.timing, "reading_seconds");
    this.isInQuiz = Boolean(assignment.quiz);
    frame.showTask(correction, assignment);
    await this.sheet.open(assignment, draft?.given ?? given);
    this.keepDraft();
  }

  async #submit() {
    await this.sheet.settle?.();
    if (!this.sheet.isComplete()) return this.sheet.goToGap();
    const { id, revision } = this.assignment;
    const body = { ...this.sheet.payload(), timing: this.stopwatch.read() };
    this.outbox.put(id, { ...body, revision: revision + 1, guideline_version: this.guidelineVersion });
    say("Saving…");
    await this.#next();
  }

  // Returns false if an answer was not taken, and is open for the person to deal with.
  async #sendOutbox() {
    await this.sheet.flush?.();
    for (const id of this.outbox.keys()) {
      const body = this.outbox.get(id);
      if (!body) continue; // another tab has just sent it
      const sentDraft = draftKey({ id, revision: body.revision - 1 });
      try {
        const { counted } = await this.api.post(`assignments/${id}/submit/`, body);
        say(counted ? "✓ Saved." : "✓ Saved, but not counted: that task was finished or closed while you were away.");
      } catch (error) {
        if (error.status === 400) {
          this.outbox.remove(id); // the draft still has it, to be mended
          say(`Not submitted. ${error.message}`);
          if (this.assignment) return false;
          continue;
        }
        if (error.status !== 409) throw error;
        await this.#openConflict(id, body);
        return false;
      }
      this.assignment = null;
      this.outbox.remove(id);
      this.drafts.remove(sentDraft);
    }
    return true;
  }

  async #openConflict(id, body) {
    const { assignment, progress } = await this.api.get(`assignments/${id}/`);
    frame.showProgress(progress);
    this.drafts.remove(draftKey({ id, revision: body.revision - 1 }));
    say("Not saved yet.");
    const notice = "You answered this differently elsewhere. Submit to replace that with these answers.";
    await this.#open(assignment, body, notice);
  }

  async #correct(path) {
    if (!(await this.#sendOutbox())) return;
    const { assignment, answers, progress } = await this.api.get(path);
    this.keepDraft();
    frame.showProgress(progress);
    history.replaceState(null, "", CORRECTING + assignment.id);
    say("");
    await this.#open(assignment, { answers }, "You are correcting your last answer.");
  }

  async #stopCorrecting() {
    await this.sheet.discard?.();
    this.outbox.remove(this.assignment.id);
    this.drafts.remove(draftKey(this.assignment));
    say("Left as it was.");
    await this.#next();
  }

  async #skip() {
    const reason = await frame.askReason({
      title: "Skip this task",
      label: "It goes to someone else, without your work so far, and you will not see it again. Why? (optional)",
      confirm: "Skip",
      required: false,
    });
    if (reason === null) return;
    await this.api.post(`assignments/${this.assignment.id}/skip/`, { reason });
    this.drafts.remove(draftKey(this.assignment));
    say("Skipped.");
    await this.#next();
  }

  async #flag() {
    const reason = await frame.askReason({
      title: "Flag this task",
      label: "Tell the lead what is wrong with it.",
      confirm: "Flag",
      required: true,
    });
    if (reason === null) return;
    const key = `${this.assignment.id}:${Date.now()}`;
    this.flags.put(key, { reason });
    this.#sendFlag(key);
  }

  // In the background, so that answering goes on without a connection.
  async #sendFlag(key) {
    try {
      await this.api.post(`assignments/${parseInt(key)}/flag/`, this.flags.get(key));
      say("Flagged for your lead.");
    } catch (refusal) {
      say(refusal.message);
    }
    this.flags.remove(key);
  }

  #toggleGuidelines() {
    frame.toggleGuidelines();
    if (this.assignment) this.sheet.focus();
  }

  async #renew() {
    if (!this.assignment || this.renewing || Date.now() - this.renewedAt < RENEW_AFTER_MS) return;
    this.renewing = true;
    // A refusal here will come again, with its message, on submitting.
    await this.api.post(`assignments/${this.assignment.id}/renew/`).catch(() => {});
    this.renewedAt = Date.now();
    this.renewing = false;
  }

  #followOtherTab(key, draft) {
    if (!this.assignment || this.busy || key !== draftKey(this.assignment)) return;
    // A draft that is gone was submitted or skipped there.
    this.run(() => (draft ? this.sheet.setAnswers(draft.given) : this.#next()));
  }
}

function draftKey({ id, revision }) {
  return `${id}:${revision}`;
}

// A fake server for the annotator routes, while a lead tries the task. Answers last as long as the page.

import { areSame } from "./logic/draft.js";

export class Preview {
  // With `onlyTask`, that task comes again and again, in place of the campaign's.
  constructor(api, campaign, rules, hidesSource, onlyTask) {
    const again = (id) => ({ type: "answered", data: { state: "assigned", tasks: id, assignment: { ...onlyTask, id, revision: 0 } } });
    this.ask = onlyTask ? again : (number, texts) => api.send({ path: `campaigns/${campaign}/try/`, body: { number, texts } });
    Object.assign(this, { rules, hidesSource });
    this.opened = new Map(); // by number, which serves as the assignment's id
    this.number = 1;
  }

  async send({ type, assignment, wanted, body }) {
    if (wanted?.as === "next") return this.#next();
    const task = wanted?.as === "last" ? this.last : this.opened.get(wanted?.assignment ?? assignment);
    if (type === "reveal") return this.#answer(Object.assign(task, { revealed: true }));
    if (type === "save") for (const edit of body.edits) task.edits[edit.position] = { ...edit, writer: body.writer };
    if (type === "submit") {
      Object.assign(task, { stored: this.rules.valuesIn(task, body), edits: {}, discarded: [], revision: task.revision + 1 });
      this.last = task;
    }
    if (type === "discard") Object.assign(task, { discarded: Object.values(task.edits), edits: {} });
    if (type === "submit" || type === "skip") this.number = Math.max(this.number, task.id + 1);
    if (["save", "submit", "discard"].includes(type) && this.rules.hasChecks) {
      const checked = await this.ask(task.id, fieldsOf(task).map(([{ value }]) => value));
      if (checked.type !== "answered") return checked;
      task.findings = checked.data.assignment.findings;
    }
    const shown = this.#presented(task);
    return this.#answer(type === "save" ? shown : { assignment: shown, revision: task.revision, counted: true });
  }

  async #next() {
    const outcome = await this.ask(this.number);
    if (outcome.type !== "answered") return outcome;
    const { tasks, assignment: task, ...reply } = outcome.data;
    this.tasks = tasks;
    if (task && !this.opened.has(task.id)) {
      const stored = task.boxes?.map((box) => box.text) ?? this.rules.valuesIn(task, {});
      this.opened.set(task.id, { ...task, stored, edits: {}, discarded: [] });
    }
    const changed = this.#answered().filter(hasChanges);
    const unfinished = changed.map(({ id }) => ({ assignment: id, version: 0, went_to_others: false }));
    return this.#answer({ ...reply, unfinished, assignment: task && this.#presented(this.opened.get(task.id)) });
  }

  #answer(reply) {
    return { type: "answered", data: { ...reply, progress: { answered: this.#answered().length, tasks: this.tasks } } };
  }

  #answered() {
    return [...this.opened.values()].filter((task) => task.revision > 0);
  }

  // There is one tab, so every edit has seen what it replaces, and versions need not rise.
  #presented(task) {
    const { revision, discarded } = task;
    const draft = { version: 0, revision, discarded, has_changes: hasChanges(task), fields: fieldsOf(task), timing: {} };
    return { ...task, draft, ...(this.hidesSource && { source: undefined, turns: undefined }) };
  }
}

function fieldsOf({ stored, edits }) {
  return stored.map((value, position) => [{ value, suggestion: "", ...edits[position], version: 0, origin: "typed" }]);
}

function hasChanges({ stored, edits }) {
  return Object.values(edits).some(({ position, value }) => !areSame(value, stored[position]));
}

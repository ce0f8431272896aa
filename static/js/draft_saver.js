// Sends a translator's edits to the server in order, and keeps them here until it has them.

import { Shelf } from "./shelf.js";

const PAUSE_MS = 300;

export class DraftSaver {
  // `onState` hears the server's boxes and findings, with the assignment's id.
  constructor(api, owner, { onState, onSaved, onSubmittedElsewhere, onProblem }) {
    Object.assign(this, { api, onState, onSaved, onSubmittedElsewhere, onProblem });
    this.shelf = new Shelf(owner, "edits");
    this.writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.sequence = 0;
    this.unsaved = new Map(); // by assignment id
    this.queue = Promise.resolve();
  }

  edit({ id, revision }, edit) {
    const edits = { ...this.unsaved.get(id)?.edits, [edit.position]: edit };
    const batch = { id, revision, writer: this.writer, sequence: ++this.sequence, edits };
    this.unsaved.set(id, batch);
    this.shelf.put(`${id}:${this.writer}`, batch);
    // Not put off by each key, so that checks also appear during a long run of typing.
    this.timer ??= setTimeout(() => this.flush(), PAUSE_MS);
  }

  isUnsaved(id, position) {
    return Boolean(this.unsaved.get(id)?.edits[position]);
  }

  // Resolves once the server has every edit made so far.
  flush() {
    clearTimeout(this.timer);
    this.timer = null;
    return this.#inTurn(async () => {
      for (const batch of [...this.unsaved.values()]) await this.#send(batch);
    });
  }

  // Sends what an earlier page left behind. Sending another tab's edits twice does no harm.
  recover() {
    return this.#inTurn(async () => {
      for (const key of this.shelf.keys()) {
        const batch = this.shelf.get(key);
        if (batch) await this.#send(batch);
      }
    });
  }

  // Picks up what was typed in another tab or on another device.
  refresh(id) {
    return this.#inTurn(async () => {
      this.onState(id, (await this.api.get(`assignments/${id}/`)).assignment);
    });
  }

  #inTurn(step) {
    this.queue = this.queue.then(step).catch((error) => this.onProblem(error.message));
    return this.queue;
  }

  async #send(batch) {
    const { id, writer, sequence } = batch;
    const post = (revision) =>
      this.api.post(`assignments/${id}/draft/`, { revision, writer, sequence, edits: Object.values(batch.edits) });
    const state = await post(batch.revision).catch(async (refusal) => {
      if (refusal.status !== 409) throw refusal;
      // Submitted elsewhere meanwhile. These edits become the draft of a correction.
      this.onSubmittedElsewhere(id);
      return post((await this.api.get(`assignments/${id}/`)).assignment.revision);
    });
    const key = `${id}:${writer}`;
    if (this.shelf.get(key)?.sequence === sequence) this.shelf.remove(key);
    if (writer === this.writer && this.unsaved.get(id)?.sequence === sequence) {
      this.unsaved.delete(id);
      this.onSaved();
    }
    this.onState(id, state);
  }
}

// Runs one tab: feeds events to the reducer, keeps the queue in the browser, and sends what is due.

import { keyOf } from "./logic/queue.js";
import { initialState, reduce } from "./logic/reducer.js";
import { nextRequest, nextWake } from "./logic/requests.js";

export class Tab {
  // `server` has `send(request, signal)`, `store` is a LocalStore, and `clock` has `now()` and
  // `wakeAt(time, callback)`, which forgets the previous call. `onChange` hears each new state.
  constructor({ server, store, clock, onChange, ...options }) {
    Object.assign(this, { server, store, clock, onChange });
    this.state = initialState({ ...options, now: clock.now() });
    this.unkept = new Set();
    this.sending = null;
  }

  // Adopts the queue entries that other tabs have not sent, and fetches the task again.
  resync(details = {}) {
    const entries = this.store.keys().map((key) => this.store.get(key));
    this.dispatch({ type: "resync", entries: entries.filter(Boolean), ...details });
  }

  dispatch(event) {
    const before = this.state;
    this.#reduce(event);
    if (this.state.queue !== before.queue) this.#keepQueue(before.queue);
    this.#send();
    this.clock.wakeAt(nextWake(this.state), () => this.dispatch({ type: "tick" }));
    this.onChange(this.state);
  }

  #reduce(event) {
    this.state = reduce(this.state, { ...event, now: this.clock.now() });
  }

  // Each entry has a key of its own, so no tab overwrites another's.
  #keepQueue(before) {
    const { queue, writer } = this.state;
    const [earlier, current] = [before, queue].map((entries) => new Set(entries.map(keyOf)));
    const added = queue.filter((entry) => entry.writer === writer && !earlier.has(keyOf(entry)));
    for (const entry of added) if (!this.store.put(keyOf(entry), entry)) this.unkept.add(keyOf(entry));
    for (const key of [...earlier].filter((key) => !current.has(key))) {
      this.store.remove(key);
      this.unkept.delete(key);
    }
    this.#reduce({ type: "kept", isQueueKept: this.unkept.size === 0 });
  }

  async #send() {
    const request = nextRequest(this.state);
    if (!request || (this.sending && !(this.sending.request.canWait && !request.canWait))) return;
    this.sending?.controller.abort();
    const sending = (this.sending = { request, controller: new AbortController() });
    const outcome = await this.server.send(request, sending.controller.signal);
    if (sending !== this.sending) return;
    this.sending = null;
    this.dispatch({ ...outcome, request });
  }
}

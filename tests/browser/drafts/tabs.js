// Several tabs of the page's real logic in one page. The test holds their clock, their storage
// and each of their requests, which reach the real server only when it says so.
async ({ kind, campaign, person, questions, guidelineVersion }) => {
  const load = (path) => import(`/static/js/${path}.js`);
  const [{ LocalStore }, { Api }, { Tab }, { fieldsOf }, { gridRules }, { editorRules }] = await Promise.all(
    ["local_store", "workbench/api", "workbench/tab", "workbench/logic/draft", "questionnaire/rules", "translation/rules"].map(load),
  );
  const rules = kind === "rating" ? gridRules(questions) : editorRules;
  const [tabs, devices, late, accepted] = [new Map(), new Map(), [], []];
  let now = 0;

  class Device {
    items = new Map();
    get length() { return this.items.size; }
    key = (index) => [...this.items.keys()][index];
    getItem = (key) => this.items.get(key) ?? null;
    removeItem = (key) => this.items.delete(key);
    setItem(key, value) {
      if (this.isFull) throw new DOMException("Full", "QuotaExceededError");
      this.items.set(key, value);
    }
  }
  const device = (name) => devices.get(name) ?? devices.set(name, new Device()).get(name);

  async function deliver({ url, options, device }) {
    const credentials = device.isSignedOut ? "omit" : "same-origin";
    const response = await fetch(url, { ...options, credentials, signal: null, keepalive: false });
    const data = await response.json();
    const body = JSON.parse(options.body ?? "{}");
    if (response.status >= 500) throw new Error(`${url} failed`);
    if (response.ok && body.draft) accepted.push([body.draft.writer, body.draft.sequence]);
    if (response.ok && body.edits) accepted.push(...body.edits.map((edit) => [body.writer, edit.sequence]));
    return { status: response.status, json: async () => data };
  }

  function view({ tab, held }) {
    const { state } = tab;
    const fields = state.task ? fieldsOf(state) : [];
    const { phase, status: { text: status }, queue, unfinished, isQueueKept, justDiscarded } = state;
    return { phase, status, queue, unfinished, isQueueKept, justDiscarded, fields, task: state.task?.id, isSending: Boolean(held) };
  }

  const steps = {
    open(writer, deviceName) {
      const own = { device: device(deviceName) };
      const hold = (url, options) => new Promise((reply, fail) => {
        // A request that its tab gives up on may still arrive.
        if (own.held && !own.held.response) late.push(own.held);
        own.held = { url, options, device: own.device, reply, fail };
      });
      own.tab = new Tab({
        ...{ rules, campaign, writer, guidelineVersion, onChange() {} },
        server: new Api(person, hold),
        store: new LocalStore("member", "queue", () => own.device),
        clock: { now: () => now, wakeAt: (time, wake) => Object.assign(own, { time, wake }) },
      });
      tabs.set(writer, own);
      own.tab.resync();
    },
    close(writer) {
      const { held } = tabs.get(writer);
      if (held && !held.response) late.push(held);
      tabs.delete(writer);
    },
    dispatch: (writer, event) => tabs.get(writer).tab.dispatch(event),
    look: (writer) => tabs.get(writer).tab.resync(),
    setDevice: (name, changes) => Object.assign(device(name), changes),
    wait(ms) {
      now += ms;
      for (const own of tabs.values()) if (own.time <= now) own.wake();
    },
    async network(writer, fate) {
      const own = tabs.get(writer);
      const { held } = own;
      if (!held) return;
      if (["answered", "reply is lost", "reply is slow"].includes(fate)) held.response ??= await deliver(held);
      if (fate === "reply is slow") return;
      if (fate === "arrives late" && !held.response) late.push(held);
      own.held = null;
      if (fate === "answered") held.reply(held.response);
      else held.fail(new TypeError("Failed to fetch"));
    },
    async arriveLate(count) {
      for (const request of late.splice(0, count).reverse()) await deliver(request);
    },
  };

  // Each step returns what every tab shows, and the entries that the server has just accepted.
  window.step = async (name, ...details) => {
    now += 1;
    await steps[name](...details);
    await new Promise((resume) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resume;
      port2.postMessage(null);
    });
    const shown = Object.fromEntries([...tabs].map(([writer, own]) => [writer, view(own)]));
    const stored = [...devices.values()].reduce((sum, { length }) => sum + length, 0);
    return { shown, stored, accepted: accepted.splice(0) };
  };
}

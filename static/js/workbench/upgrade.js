// Hands the server any work that a page of Panch 0.1.0 left in this browser.

import { LocalStore } from "../local_store.js";

export async function upgrade(owner, api, rules) {
  const post = (id, route, body) => api.send({ path: `assignments/${id}/${route}/`, body });

  async function saveAsDraft(id, revision, given) {
    const fetched = await api.send({ path: `assignments/${id}/` });
    if (fetched.type !== "answered") return fetched;
    const task = fetched.data.assignment;
    const edits = rules.valuesIn(task, given).flatMap((value, position) => {
      const [shown] = task.draft.fields[position];
      const wasInView = shown.origin === "stored" && revision === task.revision;
      return value === null || value === shown.value ? [] : [{ position, value, stamp: wasInView ? shown.version : -1 }];
    });
    return post(id, "draft", { writer: `0.1.0-${revision}`, sequence: 1, edits });
  }

  const senders = {
    edits: (id, { edits, ...batch }) => post(id, "draft", { ...batch, edits: Object.values(edits) }),
    async outbox(id, body) {
      const outcome = await post(id, "submit", body);
      return outcome.type === "refused" ? saveAsDraft(id, body.revision - 1, body) : outcome;
    },
    draft: (id, { given }, revision) => (given ? saveAsDraft(id, revision, given) : { type: "answered" }),
    flag: (id, body) => post(id, "flag", body),
  };
  for (const [name, send] of Object.entries(senders)) {
    const store = new LocalStore(owner, name);
    for (const key of store.keys()) {
      const [id, revision] = key.split(":").map(Number);
      const kept = store.get(key); // another tab may have just sent it
      const outcome = kept && (await send(id, kept, revision));
      if (outcome?.type === "unanswered") return;
      if (outcome?.type === "answered") store.remove(key);
    }
  }
}

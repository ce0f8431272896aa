// One attempt at an annotator route. It ends as an event: answered, refused, outdated or unanswered.

const TIMEOUT_MS = 15000;
// Browsers allow 64 KiB in all for keepalive requests, which outlive their page.
const MAX_KEEPALIVE_BODY = 16000;

export class Api {
  constructor(person, fetch = (...request) => globalThis.fetch(...request)) {
    Object.assign(this, { person, fetch, inbox: null });
  }

  // A request with a `body` is a POST.
  async send({ type, path, body }, signal) {
    const json = JSON.stringify(body);
    const headers = {
      "Content-Type": "application/json",
      // Read each time, since signing in again changes it.
      "X-CSRFToken": document.cookie.match(/(?:^|; )panch_csrf=([^;]*)/)?.[1] ?? "",
      "Panch-Person": this.person,
      ...(this.inbox && { "Panch-Inbox": String(this.inbox.version) }),
    };
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), TIMEOUT_MS);
    signal?.addEventListener("abort", () => controller.abort());
    const keepalive = type === "save" && json.length < MAX_KEEPALIVE_BODY;
    try {
      const options = { method: body ? "POST" : "GET", headers, body: json, keepalive, signal: controller.signal };
      const response = await this.fetch(`/api/v1/${path}`, options);
      const data = response.status === 204 ? null : await response.json();
      if (response.status < 400) this.inbox?.receive(data?.inbox);
      return outcome(response.status, data);
    } catch {
      // No reply, or one that is not Panch's, such as a proxy's error page.
      return { type: "unanswered", trouble: "offline" };
    } finally {
      clearTimeout(timer);
    }
  }
}

function outcome(status, data) {
  if (status < 400) return { type: "answered", data };
  if (status >= 500 || status === 429) return { type: "unanswered", trouble: "offline" };
  if (status === 401 || data.detail.startsWith("CSRF")) return { type: "unanswered", trouble: "signed-out" };
  if (data.code === "consent") return { type: "unanswered", trouble: "consent" };
  if (data.code === "questions") return { type: "outdated" };
  return { type: "refused", status, detail: data.detail };
}

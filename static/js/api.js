// Calls to the annotator routes. Each is safe to repeat, so each is retried until it is answered.

const TIMEOUT_MS = 15000;
const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 4000;

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export class Api {
  // `onTrouble` hears "offline", "signed-out", or null once a call gets through.
  constructor(person, onTrouble) {
    this.person = person;
    this.onTrouble = onTrouble;
  }

  get(path) {
    return this.#untilAnswered("GET", path);
  }

  post(path, body = {}) {
    return this.#untilAnswered("POST", path, JSON.stringify(body));
  }

  async #untilAnswered(method, path, body) {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const reply = await this.#once(method, path, body);
      const trouble = troubleWith(reply);
      this.onTrouble(trouble);
      if (!trouble && reply.status < 400) return reply.data;
      if (!trouble) throw new Refusal(reply.status, reply.data.detail);
      await new Promise((resume) => setTimeout(resume, pause));
    }
  }

  async #once(method, path, body) {
    const headers = {
      "Content-Type": "application/json",
      // Read each time, since signing in again changes it.
      "X-CSRFToken": document.cookie.match(/(?:^|; )panch_csrf=([^;]*)/)?.[1] ?? "",
      "Panch-Person": this.person,
    };
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(`/api/v1/${path}`, { method, headers, body, signal });
      return { status: response.status, data: await response.json() };
    } catch {
      // No reply, or one that is not Panch's, such as a proxy's error page.
      return null;
    }
  }
}

function troubleWith(reply) {
  if (!reply || reply.status >= 500 || reply.status === 429) return "offline";
  if (reply.status === 401 || reply.data.detail?.startsWith("CSRF")) return "signed-out";
  return null;
}

// Notices and the answers to flags, as they reach an open page.
//
// They ride on the replies that the page gets anyway: see `with_inbox` in annotation/api/inbox.py.
// They stay out of the reducer, so that no message can touch typed work or move the focus.

import { element, make, setItems, setText } from "./view/dom.js";

const IDLE_POLL_MS = 60000;
const TITLES = { notice: "Notice to everyone", answer: "Answer to your flag" };
const LONGEST_REASON = 80;

export class Inbox {
  constructor(api, campaign, contents) {
    Object.assign(this, { api, contents, path: `campaigns/${campaign}/inbox/`, assignment: null });
    this.confirmed = new Set(); // here, whether or not the server knows yet
    this.isConfirming = false;
    api.inbox = this;
  }

  connect(tab) {
    const button = element("confirm-message");
    button.onmousedown = (event) => event.preventDefault(); // the caret stays where it is
    button.onclick = () => {
      const hadFocus = element("message").contains(document.activeElement);
      this.confirmed.add(this.#unread()[0].key);
      this.#show();
      this.#sendConfirmations();
      if (hadFocus && element("message").hidden) tab.dispatch({ type: "refocus" });
    };
    // Someone who has finished sends no requests that a message could ride on.
    const poll = async () => {
      if (document.hidden || tab.state.phase !== "idle" || tab.state.pollAt !== null) return;
      const { type, data } = await this.api.send({ path: this.path });
      if (type === "answered") this.receive(data);
    };
    setInterval(poll, IDLE_POLL_MS);
    addEventListener("focus", poll);
    this.#show();
  }

  get version() {
    return this.contents.version;
  }

  // Called for every reply that succeeds. `contents` is there only if they have changed.
  receive(contents) {
    if (contents && contents.version >= this.version) {
      this.contents = contents;
      this.#show();
    }
    this.#sendConfirmations();
  }

  follow({ task }) {
    if ((task?.id ?? null) === this.assignment) return;
    this.assignment = task?.id ?? null;
    this.#show();
  }

  #unread() {
    return this.contents.unread.filter(({ key }) => !this.confirmed.has(key));
  }

  // One that gets no reply goes again after the next request that does.
  async #sendConfirmations() {
    const keys = this.contents.unread.map(({ key }) => key).filter((key) => this.confirmed.has(key));
    if (keys.length === 0 || this.isConfirming) return;
    this.isConfirming = true;
    const { type } = await this.api.send({ path: `${this.path}read/`, body: { keys } });
    this.isConfirming = false;
    if (type !== "answered") return;
    this.contents.unread = this.contents.unread.filter(({ key }) => !keys.includes(key));
    this.#sendConfirmations();
  }

  #show() {
    const [first, ...rest] = this.#unread();
    const { flags, has_notices: hasNotices } = this.contents;
    element("message").hidden = !first;
    if (first) {
      const reason = [...first.reason];
      setText(element("message-title"), TITLES[first.type]);
      setText(element("message-reason"), reason.slice(0, LONGEST_REASON).join("") + (reason.length > LONGEST_REASON ? "…" : ""));
      element("message-reason").hidden = !first.reason;
      setText(element("message-place"), rest.length ? `(${rest.length} more)` : "");
      setText(element("message-text"), first.text);
    }
    const own = flags.filter(({ assignment }) => assignment === this.assignment);
    setItems(element("own-flags"), own.reverse(), flagItem);
    element("inbox-link").hidden = !hasNotices && flags.length === 0;
  }
}

function flagItem({ reason, answer, is_resolved: isResolved }) {
  const styled = (tag, text, className) => Object.assign(make(tag, text), { className, dir: "auto" });
  const item = styled("li", "", "card");
  const state = isResolved ? styled("span", "Your flag, resolved", "tag quiet") : styled("span", "Your flag, open", "tag");
  item.append(state, styled("p", reason, "typed"));
  if (answer) item.append(styled("p", answer, "typed reply"));
  return item;
}

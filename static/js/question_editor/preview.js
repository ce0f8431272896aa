// The annotators' page in a frame, drawn by the server with the unsaved questions.

const PAUSE_MS = 400;
const NARROWEST_FOR_LAPTOP = 520;
const UNREACHABLE = "Not up to date: the server cannot be reached, or you are signed out.";

export class Preview {
  // `onChecked` hears the server's problem with the questions, or null if there is none.
  constructor(onChecked) {
    this.onChecked = onChecked;
    [this.form, this.frames, this.state] = ["preview-form", "frames", "preview-state"].map((id) => document.getElementById(id));
    const screens = document.querySelectorAll("[name=screen]");
    screens[1].checked = this.frames.clientWidth < NARROWEST_FOR_LAPTOP;
    for (const screen of screens) screen.onchange = () => this.#fit();
    new ResizeObserver(() => this.#fit()).observe(this.frames);
    addEventListener("online", () => this.show(this.form.elements.definitions.value, 0));
  }

  show(definitions, pause = PAUSE_MS) {
    this.form.elements.definitions.value = definitions;
    clearTimeout(this.timer);
    this.request?.abort();
    this.timer = setTimeout(() => this.#load(), pause);
  }

  async #load() {
    const { signal } = (this.request = new AbortController());
    // Read each time, since signing in again changes it.
    this.form.elements.csrfmiddlewaretoken.value = csrfToken();
    try {
      const body = new URLSearchParams(new FormData(this.form));
      // Once the lead has asked for a hidden source, it stays open, since the questions come with it.
      if (this.frames.firstElementChild?.contentDocument.querySelector("[data-hides-source] #source:not([hidden])")) body.set("revealed", "yes");
      const reply = await fetch(this.form.action, { method: "POST", body, signal, redirect: "error" });
      const problem = reply.ok ? null : await reply.json();
      if (!problem) this.#swapIn(await reply.text());
      this.state.textContent = problem ? "Not up to date until the questions are in order." : "";
      this.form.querySelector("button").disabled = Boolean(problem);
      this.onChecked(problem);
    } catch {
      if (signal.aborted) return;
      this.state.textContent = UNREACHABLE;
      this.onChecked(null);
    }
  }

  // As `srcdoc`, so that the page can go on refusing to be framed by its address.
  // The old frame stays in view until the new one has loaded, so that nothing flashes.
  #swapIn(html) {
    this.frames.querySelector(".loading")?.remove();
    const frame = Object.assign(document.createElement("iframe"), { title: "The annotators’ page", className: "loading", srcdoc: html });
    frame.onload = () => {
      frame.contentDocument.body.classList.add("framed");
      requestAnimationFrame(() => {
        const old = frame.previousElementSibling;
        frame.contentWindow?.scrollTo(0, old?.contentWindow.scrollY ?? 0);
        old?.remove();
        frame.className = "";
      });
    };
    this.frames.append(frame);
  }

  #fit() {
    const width = Number(document.querySelector("[name=screen]:checked").value);
    const room = this.frames.clientWidth;
    // A phone's page can be narrower than 360 px, and a laptop's wider than 1,024 px.
    const drawn = width < NARROWEST_FOR_LAPTOP ? Math.min(width, room) : Math.max(width, room);
    this.frames.style.setProperty("--width", `${drawn}px`);
    this.frames.style.setProperty("--scale", Math.min(room / drawn, 1));
  }
}

export function csrfToken() {
  return document.cookie.match(/(?:^|; )panch_csrf=([^;]*)/)?.[1] ?? "";
}

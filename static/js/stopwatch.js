// Counts the seconds for which the page was in view, by phase.

export class Stopwatch {
  constructor() {
    this.start({}, null);
    document.addEventListener("visibilitychange", () => this.read());
  }

  start(seconds, phase) {
    this.seconds = { reading_seconds: 0, answering_seconds: 0, ...seconds };
    this.phase = phase;
    this.#mark();
  }

  switchTo(phase) {
    this.start(this.read(), phase);
  }

  read() {
    if (this.phase && this.wasVisible) {
      this.seconds[this.phase] += (performance.now() - this.since) / 1000;
    }
    this.#mark();
    return { ...this.seconds };
  }

  #mark() {
    this.since = performance.now();
    this.wasVisible = !document.hidden;
  }
}

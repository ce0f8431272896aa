// Stands in for the annotator routes while a lead tries the task. Answers last as long as the page.

export class Rehearsal {
  constructor(api, campaign) {
    this.ask = (number, texts) => api.post(`campaigns/${campaign}/try/`, { number, texts });
    this.opened = new Map(); // by number, which serves as the assignment's id
    this.number = 1;
    // A correction that was open before a reload has nothing to go back to.
    history.replaceState(null, "", location.pathname);
  }

  async get(path) {
    const { assignment, answers } = path.endsWith("/last/") ? this.last : this.#task(path);
    return structuredClone({ assignment, answers, progress: this.#progress() });
  }

  async post(path, body = {}) {
    if (path.startsWith("campaigns/")) return this.#next();
    const task = this.#task(path);
    const { assignment } = task;
    const action = path.split("/").at(-2);
    if (action === "reveal") assignment.revealed = true;
    if (action === "submit") {
      Object.assign(task, { answers: body.answers, submitted: assignment.boxes?.map((box) => box.text) });
      assignment.revision = body.revision;
      this.last = task;
    }
    if (action === "submit" || action === "skip") this.number = Math.max(this.number, assignment.id + 1);
    if (action === "discard") return this.#check(assignment, task.submitted);
    if (action === "draft") {
      const texts = assignment.boxes.map((box) => box.text);
      for (const { position, text } of body.edits) texts[position] = text;
      return this.#check(assignment, texts);
    }
    return { source: assignment.source, counted: true };
  }

  async #next() {
    const { tasks, ...reply } = await this.ask(this.number);
    this.tasks = tasks;
    if (reply.assignment && !this.opened.has(this.number)) this.opened.set(this.number, reply);
    return structuredClone({ ...(this.opened.get(this.number) ?? reply), progress: this.#progress() });
  }

  async #check(assignment, texts) {
    const { boxes, findings } = (await this.ask(assignment.id, texts)).assignment;
    Object.assign(assignment, { boxes, findings });
    return { boxes, findings };
  }

  #task(path) {
    return this.opened.get(Number(path.split("/")[1]));
  }

  #progress() {
    const answered = [...this.opened.values()].filter((task) => task.assignment.revision > 0);
    return { answered: answered.length, tasks: this.tasks };
  }
}

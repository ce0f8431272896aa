// What one member has not yet saved on the server, kept in this browser.

export class LocalStore {
  // With no owner, or where the browser refuses storage, nothing is kept and `put` says so.
  constructor(owner, name, storage = () => localStorage) {
    this.prefix = `panch:${owner}:${name}:`;
    this.storage = owner ? attempt(storage) : null;
  }

  get(key) {
    return attempt(() => JSON.parse(this.storage.getItem(this.prefix + key)));
  }

  // Returns whether it was kept.
  put(key, value) {
    return attempt(() => (this.storage.setItem(this.prefix + key, JSON.stringify(value)), true)) ?? false;
  }

  remove(key) {
    this.storage?.removeItem(this.prefix + key);
  }

  keys() {
    const all = Array.from({ length: this.storage?.length ?? 0 }, (_, index) => this.storage.key(index));
    return all.filter((key) => key?.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

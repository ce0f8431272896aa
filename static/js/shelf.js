// What one member has not yet saved on the server, kept in this browser.

export class Shelf {
  constructor(owner, name) {
    this.prefix = `panch:${owner}:${name}:`;
    // With no owner, or where the browser refuses storage, work goes on and lasts as long as the page.
    this.storage = (owner && attempt(() => localStorage)) || {};
  }

  get(key) {
    return attempt(() => JSON.parse(this.storage[this.prefix + key]));
  }

  put(key, value) {
    attempt(() => (this.storage[this.prefix + key] = JSON.stringify(value)));
  }

  remove(key) {
    delete this.storage[this.prefix + key];
  }

  keys() {
    const own = Object.keys(this.storage).filter((key) => key.startsWith(this.prefix));
    return own.map((key) => key.slice(this.prefix.length));
  }

  // Calls back with the key and the new value, or null, when another tab changes one.
  watch(callback) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key?.startsWith(this.prefix)) callback(key.slice(this.prefix.length), JSON.parse(newValue));
    });
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

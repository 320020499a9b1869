// What the book remembers for a reader. It stays in this browser, and is never sent anywhere.
window.book.kept = {
  // Several books may share one origin, as they do on GitHub Pages.
  prefix: `creators-and-the-algorithm ${new URL(window.book.root).pathname} `,

  // The value kept under a name, or null.
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name));
    } catch {
      return null; // the reader has turned storage off
    }
  },

  // Keeps a value, or forgets the name if the value is null. False if the browser refused.
  set(name, value) {
    try {
      if (value === null) localStorage.removeItem(this.prefix + name);
      else localStorage.setItem(this.prefix + name, JSON.stringify(value));
    } catch {
      return false;
    }
    dispatchEvent(new CustomEvent("book-kept", { detail: name }));
    return true;
  },

  // Notes that the exercise with this label has been answered rightly.
  finish(label) {
    return this.set(`finished ${label}`, true);
  },
};

// Searches the passages of book/_ext/passages.py as the reader types, in the theme's dialog or on search.html.
{
  const { book } = window;
  const MOST_HITS = 30;
  const EXCERPT = { before: 8, length: 36 }; // in words
  // A query that is a passage's name puts it first. If several share the name, they come in this order.
  const KINDS = ["result", "term", "chapter", "exercise", "symbol", "code", "section", "proof"];
  const WEIGHTS = { result: 2, term: 2, chapter: 1.5, code: 0.4, proof: 0.6, exercise: 0.6 };
  const FORMULA = /(\\\(.*?\\\))/;

  const split = (text) => text.match(/\p{L}+|\p{N}+/gu) ?? [];
  // A plural is read as its singular, and an American z as an s.
  const ENDINGS = [[/libria$/, "librium"], [/teria$/, "terion"], [/ies$/, "y"], [/(..[^s])s$/, "$1"], [/(...)iz/, "$1is"]];
  const stem = (word) => ENDINGS.reduce((rest, change) => rest.replace(...change), word.toLowerCase());
  const prose = (text) => text.split(FORMULA).filter((_, at) => at % 2 === 0).join(" ");
  const key = (name) => split(name.replace(/^\s*(the|an?) /i, "")).map(stem).join(" ");

  let index;
  const prepare = async () => {
    await Promise.all([book.load("vendor/minisearch.js"), book.load("passages.js")]);
    if (index) return;
    index = new window.MiniSearch({
      fields: ["title", "text"],
      tokenize: (text) => split(prose(text)),
      processTerm: stem,
      searchOptions: {
        combineWith: "AND",
        boost: { title: 4 },
        boostDocument: (id) => WEIGHTS[book.passages[id].kind] ?? 1,
        prefix: (word) => word.length > 2,
        fuzzy: (word) => (word.length > 4 ? 0.2 : false), // one slip in five letters
      },
    });
    book.passages.forEach((passage, id) => Object.assign(passage, { id, keys: passage.names.map(key) }));
    index.addAll(book.passages);
  };

  // The passages for a query, best first, each with the words that it matched.
  book.search = async (query) => {
    await prepare();
    const wanted = key(query);
    const named = book.passages
      .filter((passage) => wanted && passage.keys.includes(wanted))
      .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind))
      .map(({ id }) => ({ id, terms: [] }));
    const others = index.search(query).filter((hit) => !named.some(({ id }) => id === hit.id));
    return [...named, ...others].map(({ id, terms }) => ({ ...book.passages[id], terms }));
  };

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // A few lines around the first match. A formula counts as one word, so that it is never cut.
  const excerpt = (text, terms) => {
    const words = text.match(/\\\(.*?\\\)\s*|(?:(?!\\\()\S)+\s*/g) ?? [];
    const matches = (word) => split(prose(word)).some((part) => terms.includes(stem(part)));
    const start = words.length > EXCERPT.length ? Math.max(0, words.findIndex(matches) - EXCERPT.before) : 0;
    const shown = words.slice(start, start + EXCERPT.length).flatMap((word) => {
      const [, formula, space] = word.split(FORMULA);
      if (formula) return [make("span", { className: "math" }, formula), space];
      return matches(word) ? make("mark", {}, word) : word;
    });
    return [start > 0 ? "… " : "", ...shown, start + EXCERPT.length < words.length ? "…" : ""];
  };

  const item = ({ address, title, page, kind, text, terms }) =>
    make("li", {},
      make("a", { href: book.root + address }, ...excerpt(title, [])),
      make("small", {}, kind === "chapter" || kind === "section" ? page : `${kind} · ${page}`),
      make("p", {}, ...excerpt(text, terms)));

  const form = document.querySelector("form.bd-search");
  const input = form.elements.q;
  const isSearchPage = !form.closest("dialog");
  const status = make("p", { role: "status" });
  const list = make("ol", {});
  form.after(make("div", { id: "search-results" }, status, list));

  const update = async () => {
    const query = input.value;
    if (isSearchPage) history.replaceState(history.state, "", `?${new URLSearchParams({ q: query })}`);
    const hits = await book.search(query).catch((error) => error);
    if (query !== input.value) return;
    window.MathJax?.typesetClear?.([list]);
    list.replaceChildren();
    if (hits instanceof Error) return status.replaceChildren(`${hits.message} Check the connection, and try again.`);
    list.append(...hits.slice(0, MOST_HITS).map(item));
    const count = hits.length > MOST_HITS ? `The best ${MOST_HITS} of ${hits.length}` : `${hits.length} found`;
    status.textContent = hits.length ? count : query.trim() && `Nothing matches “${query}”. Try fewer words.`;
    book.typeset(list);
  };

  input.addEventListener("input", update);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await update();
    list.querySelector("a")?.click();
  });
  form.parentElement.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [input, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
  });
  if (isSearchPage) {
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    input.focus();
    update();
  }
}

// Shows a card with the meaning of a term, a reference or a formula's symbols, on hover, tap or focus.
// book/_ext/meanings.py marks them, and book/_ext/cards.py writes the cards.
{
  const { book } = window;
  const NOTATION = "book/reference/notation.html";
  const HOVER_DELAY = 300; // milliseconds: a pointer that is only passing opens nothing, and can reach the card
  const GAP = 8; // pixels between the card and its source, or the window's edge
  const LINE = 40; // pixels that an arrow key scrolls

  const card = Object.assign(document.createElement("div"), { id: "meaning", hidden: true });
  card.setAttribute("role", "tooltip");
  document.body.append(card);
  let source = null;
  let pointer = "";
  let timer;

  const sourceAt = (event) => event.target.closest?.("article .explained");
  const symbolsOf = (formula) => [...formula.classList].filter((name) => name.startsWith("symbol-"));

  const addresses = (element) =>
    element.href ? [element.href.replace(/\?[^#]*/, "").replace(book.root, "")]
      : symbolsOf(element).map((row) => `${NOTATION}#${row}`);

  const hide = () => {
    clearTimeout(timer);
    source?.removeAttribute("aria-describedby");
    source = null;
    card.hidden = true;
  };

  // Above or below its source, wherever there is more room, so that it never hides it.
  const position = () => {
    const box = source.getBoundingClientRect();
    const [above, below] = [box.top - 2 * GAP, innerHeight - box.bottom - 2 * GAP];
    card.style.maxHeight = `${Math.max(above, below)}px`;
    const left = Math.min(box.left, document.documentElement.clientWidth - card.offsetWidth - GAP);
    const top = card.offsetHeight <= below ? box.bottom + GAP : box.top - GAP - card.offsetHeight;
    card.style.translate = `${Math.round(scrollX + Math.max(GAP, left))}px ${Math.round(scrollY + top)}px`;
  };

  const show = async (element) => {
    hide();
    source = element;
    await book.load("cards.js");
    if (source !== element) return;
    const found = addresses(element);
    const onward = Object.assign(document.createElement("a"), { href: element.href ?? book.root + found[0] });
    onward.textContent = !element.href ? "Notation" : element.hash.startsWith("#term-") ? "Glossary" : "Go there";
    onward.tabIndex = -1; // Enter on the source does the same
    window.MathJax?.typesetClear?.([card]);
    card.innerHTML = found.map((address) => book.cards[address]).join("");
    card.append(onward);
    card.hidden = false;
    position();
    element.setAttribute("aria-describedby", card.id);
    await book.typeset(card);
    if (source === element) position();
  };

  addEventListener("pointerover", (event) => {
    if (event.pointerType !== "mouse") return;
    clearTimeout(timer);
    const element = sourceAt(event);
    if (card.contains(event.target) || element === source || (!element && source?.matches(":focus-visible"))) return;
    timer = setTimeout(() => (element ? show(element) : hide()), HOVER_DELAY);
  });

  // A first tap on a link shows its card, and a second follows it. A mouse has hovered already.
  addEventListener("pointerdown", (event) => (pointer = event.pointerType));
  addEventListener("click", (event) => {
    const element = sourceAt(event);
    const isTap = pointer !== "mouse" && event.detail > 0;
    if (element && element !== source && (isTap || !element.href) && !event.target.closest(".headerlink")) {
      event.preventDefault();
      show(element);
    } else if (event.target.closest("a") || (!card.contains(event.target) && (isTap || !element))) {
      hide();
    }
  });

  addEventListener("focusin", (event) => {
    if (!event.target.matches?.(":focus-visible")) return;
    if (sourceAt(event)) show(sourceAt(event));
    else hide();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") hide();
    const step = { ArrowDown: LINE, ArrowUp: -LINE }[event.key];
    if (step && source && card.scrollHeight > card.clientHeight) {
      event.preventDefault();
      card.scrollBy(0, step);
    }
  });
  addEventListener("resize", () => source && position());

  // A term is a tab stop only the first time on a page.
  const met = new Set();
  for (const term of document.querySelectorAll("article a.mention")) {
    if (met.has(term.href)) term.tabIndex = -1;
    met.add(term.href);
  }

  // Formulas are not tab stops, so each heading gets one button that stands for the formulas under it.
  for (const heading of document.querySelectorAll("article section > :is(h1, h2, h3)")) {
    const formulas = [...heading.parentElement.querySelectorAll(".math.explained")];
    const symbols = formulas.filter((formula) => formula.closest("section") === heading.parentElement).flatMap(symbolsOf);
    if (symbols.length) {
      const button = Object.assign(document.createElement("button"), { textContent: "Symbols in this section" });
      button.classList.add("symbols", "explained", ...symbols);
      heading.after(button);
    }
  }
}

// Gives each fold a name of its own, and opens the folded prose for printing.
{
  const article = document.querySelector("article");
  const uses = new Map();
  let heading = "";
  let subject = "";

  // "Proof" becomes "Proof: Theorem 1…", and "Show the code" becomes "Show the code: The sharp constant, 2".
  const landmarks = "h1, h2, h3, :is(.result, .exercise) > .admonition-title, summary";
  for (const element of article?.querySelectorAll(landmarks) ?? []) {
    const words = (element.querySelector(".collapsed") ?? element).textContent.replace(/#$/, "").trim();
    if (element.matches("summary")) {
      const isCode = element.parentElement.matches(".hide");
      const topic = isCode && !element.closest(".solution, .exercise") ? heading : subject;
      const count = (uses.get(words + topic) ?? 0) + 1;
      uses.set(words + topic, count);
      // It is added to the visible words, and not put in their place, since those change when a fold opens.
      const ending = Object.assign(document.createElement("span"), { className: "visually-hidden" });
      ending.textContent = count > 1 ? `: ${topic}, ${count}` : `: ${topic}`;
      element.append(ending);
      element.removeAttribute("aria-label"); // MyST-NB gives every cell's fold the same one
    } else {
      subject = words;
      if (!element.matches(".admonition-title")) heading = words;
    }
  }

  addEventListener("beforeprint", () => {
    const closed = document.querySelectorAll("article .admonition > details:not([open], .hide)");
    closed.forEach((fold) => (fold.open = true));
    addEventListener("afterprint", () => closed.forEach((fold) => (fold.open = false)), { once: true });
  });
}

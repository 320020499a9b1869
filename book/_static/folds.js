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
      const name = `${words}: ${isCode && !element.closest(".solution, .exercise") ? heading : subject}`;
      uses.set(name, (uses.get(name) ?? 0) + 1);
      element.setAttribute("aria-label", uses.get(name) > 1 ? `${name}, ${uses.get(name)}` : name);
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

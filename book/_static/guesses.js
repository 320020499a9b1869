// Turns the folds that book/_ext/guesses.py writes into buttons, and shows the reply to the one that is chosen.
// It runs before folds.js and place.js, which count the page's folds.
{
  const { kept } = window.book;
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

  for (const group of document.querySelectorAll("article .guess-options")) {
    const name = `guess ${group.dataset.name}`;
    const shown = create("div", { className: "guess-shown", ariaLive: "polite" });
    const waiting = create("div", { hidden: true }); // the other replies stay in the page, so that MathJax sets them

    const options = [...group.children].map((fold) => {
      const button = create("button", { type: "button" });
      const badge = create("small", { textContent: "your guess" });
      button.append(...fold.querySelector("summary").childNodes, " ", badge);
      return { words: fold.dataset.option, button, badge, reply: fold.querySelector(".guess-reply") };
    });

    // A guess at an option that has since been reworded counts as none.
    const firstGuess = () => options.find((option) => option.words === kept.get(name));
    let marked;

    const show = (chosen) => {
      for (const option of options) {
        option.button.ariaPressed = option === chosen;
        option.badge.hidden = option !== marked;
        (option === chosen ? shown : waiting).append(option.reply);
      }
    };

    for (const option of options) {
      option.button.addEventListener("click", () => (marked ? show(option) : kept.set(name, option.words)));
    }
    addEventListener("book-kept", () => {
      if (firstGuess() !== marked) show((marked = firstGuess()));
    });

    show((marked = firstGuess()));
    group.replaceChildren(...options.map((option) => option.button));
    group.after(shown, waiting);
  }
}

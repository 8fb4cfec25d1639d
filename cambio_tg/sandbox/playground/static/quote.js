// A quote that is folded to three lines until it is tapped.

/** Only a quote with more to show gets the arrow, and a stop for the Tab key. */
const sizes = new ResizeObserver((entries) => {
  for (const { target: quote } of entries) {
    if (!quote.isConnected) {
      sizes.unobserve(quote);
      continue;
    }
    const unfolded = quote.closest(".unfolded") !== null;
    if (!unfolded && quote.scrollHeight <= quote.clientHeight + 1) continue;
    quote.setAttribute("role", "button");
    quote.setAttribute("tabindex", "0");
    quote.setAttribute("aria-expanded", String(unfolded));
  }
});

export function foldedQuote() {
  const quote = document.createElement("blockquote");
  quote.className = "folding";
  // The message remembers, since an edit replaces its quotes.
  const toggle = () => quote.closest(".message")?.classList.toggle("unfolded");
  quote.addEventListener("click", ({ target }) => {
    if (target instanceof Element && !target.closest("a")) toggle();
  });
  quote.addEventListener("keydown", (event) => {
    if (event.target !== quote || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    toggle();
  });
  sizes.observe(quote);
  return quote;
}

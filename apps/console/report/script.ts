/** The static page's search, copying and printing. Without scripts every finding can still be unfolded and read. */
export const SCRIPT = `
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const cases = all(".case");
const texts = cases.map((each) => all(".talk, dd, .ticket pre", each).map((part) => part.textContent).join(" ").toLowerCase());
const folds = all(".fact, .more").map((fold) => [fold, fold.open]);
document.querySelector("#search")?.addEventListener("input", ({ target: { value } }) => {
  const words = value.toLowerCase().split(/\\s+/);
  cases.forEach((each, i) => { each.hidden = !words.every((word) => texts[i].includes(word)); });
  for (const group of all(".fact, .more, .problem")) group.hidden = value !== "" && !group.querySelector(".case:not([hidden])");
  for (const [fold, open] of folds) fold.open = value !== "" || open;
  document.querySelector("output").textContent = value && all(".case:not([hidden])").length + " of " + cases.length + " match";
});
addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".ticket button")) return;
  const text = button.parentElement.querySelector("pre");
  text.closest("details").open = true;
  getSelection().selectAllChildren(text);
  await navigator.clipboard.writeText(text.textContent);
  button.textContent = "Copied";
});
addEventListener("beforeprint", () => {
  const closed = all(".more, .fact[open] .passages").filter((fold) => !fold.open);
  for (const fold of closed) fold.open = true;
  addEventListener("afterprint", () => { for (const fold of closed) fold.open = false; }, { once: true });
});
`;

/** The page's policy allows only this script. It is written out because a browser cannot hash without HTTPS. A test checks it. */
export const SCRIPT_HASH = "F2Cb2LEgq9jpEXcMSGf1vDMY81Y6iM+BUQHY5ysFQvA=";

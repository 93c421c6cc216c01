import { type Filter, PAGE_SIZE, type PageData } from "../views/page-data.js";
import { createDecider, type Intent } from "./create-decider.js";
import { createWorkbench, find } from "./create-workbench.js";
import { reportSource, serverSource } from "./source.js";

const data: PageData = JSON.parse(find("#data").textContent);
const server = serverSource(data.review?.run ?? "");
const bench = createWorkbench(data, data.report ? reportSource(data.report) : server, (cell): void =>
  decider?.form.show(cell),
);
const decider = data.review && createDecider(bench, server, data.review.reviewer);

let queue = Promise.resolve();
let waiting = 0;

/** One action at a time, so that a quick "next, confirm" decides the next patient and not this one. */
function act(action: () => unknown, { thenFocus = true, onFailure = (): void => {} } = {}): void {
  if (waiting === 0) find("#problem").textContent = "";
  find("#bench").ariaBusy = String(++waiting > 0);
  queue = queue.then(async () => {
    try {
      await action();
    } catch (error) {
      onFailure();
      const message = `${error instanceof Error ? error.message : error}\n`;
      if (!find("#problem").textContent.includes(message)) find("#problem").append(message);
    }
    // A field keeps the focus, or the rest of what is being typed would be read as commands.
    if (thenFocus && !document.activeElement?.matches("input, select")) bench.focus();
    if (--waiting === 0) decider?.settle();
    find("#bench").ariaBusy = String(waiting > 0);
  });
}

/** Goes to another cell, and empties the form, whose draft was meant for this one. */
function go(move: () => unknown, { thenFocus = true } = {}): void {
  decider?.form.take();
  if (waiting === 0) decider?.setMoveFailed(false);
  act(move, { thenFocus, onFailure: () => decider?.setMoveFailed(true) });
}

function leaveField(): void {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  bench.focus();
}

function decide(intent: Intent): void {
  if (!decider) return;
  act(decider.prepare(intent));
  leaveField();
}

function list(): void {
  const filter = Object.fromEntries(new FormData(find<HTMLFormElement>("#filter"))) as Record<keyof Filter, string>;
  go(() => bench.list(filter), { thenFocus: false });
}

/** A key that moves the focus does so at once, since the focus settles what the next key means. */
const KEYS: Record<string, (() => void) | undefined> = {
  ArrowDown: () => go(() => bench.move(1, true)),
  ArrowUp: () => go(() => bench.move(-1, true)),
  ArrowRight: () => go(() => bench.sidestep(1)),
  ArrowLeft: () => go(() => bench.sidestep(-1)),
  PageDown: () => go(() => bench.move(PAGE_SIZE, true)),
  PageUp: () => go(() => bench.move(-PAGE_SIZE, true)),
  j: () => go(() => bench.move(1, false)),
  k: () => go(() => bench.move(-1, false)),
  e: () => act(bench.nextQuote),
  c: () => decide("confirm"),
  m: () => decider?.form.propose("met"),
  n: () => decider?.form.propose("not met"),
  u: () => decider?.form.propose("unknown"),
  "/": () => find<HTMLInputElement>('[name="search"]').select(),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof Element)) return;
  if (key === "Escape" || (key === "Enter" && target.matches('[name="search"]'))) {
    event.preventDefault();
    leaveField();
    return act(() => {});
  }
  // Arrows scroll a note, and letters belong to a field.
  if (target.matches("input, select") || (key.length > 1 && !target.matches("body, .grid *"))) return;
  const action = KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (!(target instanceof Element)) return;
  // The second half of a double click would save over the decision that has just refused the first.
  if (event.detail > 1 && target.matches("#decide button")) return event.preventDefault();
  const [row, at, quote] = ["row", "criterion", "quote"].map((name) => {
    const number = target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`);
    return number ? Number(number) : undefined;
  });
  if (row !== undefined) go(bench.aimAt(row, at));
  if (quote !== undefined) act(() => bench.showQuote(quote), { thenFocus: false });
  if (target.id === "withdraw") decide("withdraw");
  if (target.id === "next") go(() => bench.turn(1), { thenFocus: false });
  if (target.id === "previous") go(() => bench.turn(-1), { thenFocus: false });
});

find("#filter").addEventListener("input", list);
// Enter in the filter must not reload the page.
document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target === document.querySelector("#decide")) decide("save");
});

list();

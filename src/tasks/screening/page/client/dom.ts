import type { Html } from "../../../../engine/pages/html.js";

/** An element that the page is known to have. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** The only way in for markup, and it takes only what `html` has escaped. */
export function fill(selector: string, { markup }: Html): void {
  find(selector).innerHTML = markup;
}

export const field = (form: string, name: string): string =>
  String(new FormData(find<HTMLFormElement>(form)).get(name) ?? "");

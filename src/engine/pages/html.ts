/** Markup that is safe to put in a page. Only `html` makes it. */
export interface Html {
  readonly markup: string;
}

type Content = Html | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

function render(content: Content): string {
  if (content === undefined || content === false) return "";
  if (typeof content !== "object") return String(content).replace(/[&<>"']/g, (character) => ENTITIES[character]);
  return "markup" in content ? content.markup : content.map(render).join("");
}

/** A template tag that escapes every value but other `Html`. Lists are joined; `false` and `undefined` give nothing. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: literals.reduce((markup, literal, at) => markup + render(values[at - 1]) + literal) };
}

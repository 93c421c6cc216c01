import type { Patterns } from "./compile-patterns.js";

export interface RowMatch {
  name: string;
  scope: string;
  /** Positions among the symbols, end exclusive. */
  from: number;
  to: number;
}

/** Finds matches that do not overlap, from left to right. At each place, the first of the rows that matches wins. */
export function createRowMatcher(rules: Patterns["rules"]): (symbols: string) => RowMatch[] {
  // One expression a row is several times faster than their union, which is too large for V8 to optimise.
  const rows = rules.map(({ name, scope, source }) => ({
    name,
    scope,
    pattern: new RegExp(source, "g"),
    from: 0,
    to: 0,
  }));
  return (symbols) => {
    const found: RowMatch[] = [];
    for (const row of rows) row.from = -1;
    for (let at = 0; ; ) {
      let first = rows[0];
      for (const row of rows) {
        if (row.from < at) {
          row.pattern.lastIndex = at;
          row.from = row.pattern.exec(symbols)?.index ?? symbols.length;
          row.to = row.pattern.lastIndex;
        }
        if (row.from < first.from) first = row;
      }
      const { name, scope, from, to } = first;
      if (from === symbols.length) return found;
      found.push({ name, scope, from, to });
      at = to;
    }
  };
}

import type { WordEntry, WordTable } from "./word-table.js";

export interface PatternRow {
  name: string;
  scope: string;
  pattern: string;
}

export interface Patterns {
  /** In the table's order, without the parts. `source` is a regular expression over symbols. */
  rules: { name: string; scope: string; source: string }[];
  /** The source of a row whose scope is "part", which later rows and the code use by name. */
  part(name: string): string;
}

const ELEMENT = /<(\w+)>|"([^"]+)"|(\w+)=\(|\{[\d,]+\}|([a-z]+)|\(\?<?[=!]|\[\^?|\S|\s+/g;

/** The words and marks that a pattern names itself. Each becomes a class of its own. */
export function literalsIn(pattern: string): WordEntry[] {
  return [...pattern.matchAll(ELEMENT)].flatMap(([, , quoted, , bare]) => {
    const text = quoted ?? bare;
    return text ? { text, className: `"${text}"`, meaning: "" } : [];
  });
}

/** Turns patterns over words into regular expressions over their symbols, which V8 then compiles to machine code. */
export function compilePatterns(rows: PatternRow[], words: WordTable): Patterns {
  const parts = new Map<string, string>();
  const rules: Patterns["rules"] = [];
  for (const { name, scope, pattern } of rows) {
    let inSet = false;
    const source = pattern.replace(
      ELEMENT,
      (element, reference?: string, quoted?: string, role?: string, bare?: string) => {
        if (role) return `(?<${role}>`;
        if (element === "(") return "(?:";
        if (element[0] === "[" || element === "]") inSet = element !== "]";
        const literal = quoted ?? bare;
        if (!reference && !literal) return element.trim();
        if (reference && !inSet && parts.has(reference)) return `(?:${parts.get(reference)})`;
        const symbols = words.symbolsOf(reference ?? `"${literal}"`);
        if (!symbols) throw new Error(`A pattern for ${name} refers to ${element}, which is not defined.`);
        return inSet ? symbols : `[${symbols}]`;
      },
    );
    if (scope === "part") parts.set(name, source);
    else if (new RegExp(source).test("")) throw new Error(`A pattern for ${name} can match no words at all.`);
    else rules.push({ name, scope, source });
  }
  const part = (name: string): string => {
    const source = parts.get(name);
    if (!source) throw new Error(`The patterns lack the part ${name}.`);
    return source;
  };
  return { rules, part };
}

import { RefusedError } from "../../platform/errors.js";
import { LIMITS, over } from "../../platform/limits.js";

/** What is taken of a named concept. `listed` is a member of a code list, which spells out its own descendants. */
export type Reach = "self" | "listed" | "children" | "descendants" | "self and descendants";

/** Every way of writing a concept set is read into this. */
export type Expression =
  | {
      reach: Reach;
      concept: string;
      /** The place of a code in a table that a spreadsheet may have read as numbers. */
      mayLackZerosAt?: string;
    }
  | { operator: "OR" | "AND" | "MINUS"; operands: Expression[] };

const REACHES: Record<string, Reach> = { "<<": "self and descendants", "<": "descendants", "<!": "children" };
const OPERATORS: Record<string, "OR" | "AND" | "MINUS"> = { OR: "OR", AND: "AND", ",": "AND", MINUS: "MINUS" };
const CODE = /^(\d+|[a-z][\w-]*:[\w.-]+|[CD]\d{6,9})$/i;
const LONGEST_SHOWN = 200;

const withoutLabels = (text: string) => text.replace(/\|[^|]*\||\/\*(?:(?!\/\*).)*?\*\//gs, " ").trim();

export function isEcl(text: string): boolean {
  return /^[(\s]*([<>^*]|(\d{6,}|\w+:[\w.-]+|[CD]\d{6,9})(\s*([),{]|:\s)|\s+(OR|AND|MINUS)\b))/i.test(
    withoutLabels(text),
  );
}

/** Reads the common part of SNOMED CT's Expression Constraint Language. Any source's code may stand for an id. */
export function parseEcl(text: string): Expression {
  const tokens: string[] = withoutLabels(text).match(/<<!?|<!?|[a-z][\w-]*:[\w.-]+|\w+|\S/gi) ?? [];
  const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}...` : text;
  const refuse = (reason: string) => new RefusedError(`The ECL expression "${shown}" ${reason}.`);
  const unexpected = (token?: string) =>
    refuse(
      token === undefined
        ? "ends too soon"
        : `has "${token}" where it is not understood. Chartsift reads <<, <, <!, OR, AND, MINUS and brackets; expand anything else on a terminology server and give the ValueSet`,
    );

  function readOperand(depth: number): Expression {
    if (depth > LIMITS.eclNesting.most) throw refuse(`is nested ${over(LIMITS.eclNesting)}`);
    const reach = tokens[0]?.startsWith("<") ? REACHES[tokens[0]] : undefined;
    if (reach) tokens.shift();
    const token = tokens.shift();
    if (token !== undefined && CODE.test(token)) return { reach: reach ?? "self", concept: token };
    if (token !== "(" || reach) throw unexpected(token);
    const inner = readCompound(depth + 1);
    if (tokens[0] !== ")") throw unexpected(tokens[0]);
    tokens.shift();
    return inner;
  }

  function readCompound(depth: number): Expression {
    const operands = [readOperand(depth)];
    const next = () => OPERATORS[tokens[0]?.toUpperCase()];
    const operator = next();
    while (next()) {
      if (next() !== operator) throw refuse(`mixes ${operator} and ${next()}; add brackets to say which comes first`);
      tokens.shift();
      operands.push(readOperand(depth));
    }
    return operator ? { operator, operands } : operands[0];
  }

  const expression = readCompound(0);
  if (tokens.length > 0) throw unexpected(tokens[0]);
  return expression;
}

type Path = (string | number)[];

/** What lies at a path in parsed JSON, which may have any shape. */
export function valueAt(json: unknown, ...path: Path): unknown {
  let value = json;
  for (const step of path) value = (value as Record<string | number, unknown> | null | undefined)?.[step];
  return value;
}

export function textAt(json: unknown, ...path: Path): string | undefined {
  const value = valueAt(json, ...path);
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function listAt(json: unknown, ...path: Path): unknown[] {
  const value = valueAt(json, ...path);
  return Array.isArray(value) ? value : [];
}

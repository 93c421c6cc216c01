/** The object or array that a text is, with nothing around it. */
export function wholeJson(text: string): object | undefined {
  try {
    return /^\s*[{[]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

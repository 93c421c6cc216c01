/** The answer that a reply gives, however often. Of two that differ one is a draft, and nothing says which. */
export function soleAnswer<Answer>(answers: readonly Answer[]): Answer | undefined {
  return new Set(answers.map((answer) => JSON.stringify(answer))).size === 1 ? answers[0] : undefined;
}

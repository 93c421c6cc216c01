const SENTENCE_START = String.raw`(?:^|[.!?\n—–])\W{0,8}(?:(?:but|no|oh|okay),? )?`;

const SECOND_THOUGHTS = [
  String.raw`${SENTENCE_START}(?:hm+|actually|maybe|perhaps|or (?:is|was|does|did|not))\b`,
  // Not "Wait-list control" or "correction factor".
  String.raw`${SENTENCE_START}(?:wait|hold on|oops|sorry|correction)(?: ?[,.!:…—–]|\s*(?:\n|$)| (?:-|(?:no|a|I|s?he|it|that|this|the)\b))`,
  String.raw`\b(?:let me|let['’]s|I (?:need to|should|must)) (?:re-?(?:think|check|read|consider|examine|evaluate|vise|do)|think|look|(?:double.)?check|verify|correct|fix)\b`,
  String.raw`(?<!\bif )\b(?:that|this|I|answer|above)(?: is| was| am|['’]s) (?:wrong|incorrect|not (?:right|correct)|mistaken|a mistake)\b`,
  String.raw`\b(?:on (?:second thoughts?|reflection)|my mistake|I (?:misread|made a mistake)|(?:no|or),? rather|(?:corrected|revised) answer)\b`,
  String.raw`\b(?:scratch|ignore|disregard) (?:that|the above|my)\b`,
].map((pattern) => new RegExp(pattern, "i"));

/** Whether the words after an answer withdraw it or go on deliberating. An explanation or a courtesy does neither. */
export const takesBack = (remark: string): boolean => SECOND_THOUGHTS.some((words) => words.test(remark));

/** The token hashes of common marks. */
export const PERIOD = 46;
export const COMMA = 44;
export const COLON = 58;
export const SEMICOLON = 59;
export const HYPHEN = 45;
export const SLASH = 47;
export const APOSTROPHE = 39;
export const OPEN_BRACKET = 40;
export const CLOSE_BRACKET = 41;
export const QUESTION_MARK = 63;
export const PIPE = 124;
export const UNDERSCORE = 95;
export const PLUS = 43;
export const GREATER = 62;

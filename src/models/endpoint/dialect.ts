import type { ChatRequest } from "../chat-model.js";

/** What an endpoint accepts. A deployment's name says little, so most of this is learnt from its refusals. */
export interface Dialect {
  limitField: "max_tokens" | "max_completion_tokens";
  temperature: boolean;
  schema: boolean;
  systemRole: boolean;
  /** Spends reply tokens on reasoning. */
  thinks: boolean;
}

const THINKING_TOKENS = 4096;

const LESSONS: [complaint: RegExp, change: Partial<Dialect>][] = [
  [/use .?max_completion_tokens|unsupported.{0,20}max_tokens/i, { limitField: "max_completion_tokens", thinks: true }],
  [/(unsupported|invalid).{0,30}temperature|temperature.{0,30}(not support|deprecated)/i, { temperature: false }],
  [/response_format|json_schema|structured output/i, { schema: false }],
  [/system role|not support .?system|roles must alternate/i, { systemRole: false }],
];

export function guessDialect(model: string): Dialect {
  const thinks = /^(o\d|gpt-5(?!-chat))/.test(model);
  const limitField = thinks ? "max_completion_tokens" : "max_tokens";
  return { limitField, temperature: !thinks, schema: true, systemRole: true, thinks };
}

/** The change that an endpoint's complaint calls for, unless the request had already made it. */
export function lessonFrom(complaint: string, used: Dialect): Partial<Dialect> | undefined {
  const isNew = (change: Partial<Dialect>) => JSON.stringify({ ...used, ...change }) !== JSON.stringify(used);
  return LESSONS.find(([pattern, change]) => pattern.test(complaint) && isNew(change))?.[1];
}

export const replyLimit = ({ maxReplyTokens }: ChatRequest, { thinks }: Pick<Dialect, "thinks">): number =>
  maxReplyTokens + (thinks ? THINKING_TOKENS : 0);

export function requestBody(model: string, request: ChatRequest, dialect: Dialect) {
  const { system, user, schema } = request;
  return {
    model,
    messages: dialect.systemRole
      ? [
          { role: "system" as const, content: system },
          { role: "user" as const, content: user },
        ]
      : [{ role: "user" as const, content: `${system}\n\n${user}` }],
    [dialect.limitField]: replyLimit(request, dialect),
    temperature: dialect.temperature ? 0 : undefined,
    response_format:
      schema && dialect.schema
        ? { type: "json_schema" as const, json_schema: { name: "reply", strict: true, schema } }
        : undefined,
  };
}

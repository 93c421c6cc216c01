import type { OpenAIClient } from "@langchain/openai";
import { z } from "zod";
import { wholeJson } from "../whole-json.js";

type Message = OpenAIClient.ChatCompletionMessage & { reasoning?: unknown; reasoning_content?: unknown };

const textOf = (field: unknown): string => (typeof field === "string" && field.trim() ? field : "");

/** A message's answer and its reasoning, either of which may be empty. `schema` is the one that the server was sent. */
export function readMessage(message: Message, schema?: Record<string, unknown>): { answer: string; thought: string } {
  const content = textOf(message.content);
  const thought = textOf(message.reasoning_content) || textOf(message.reasoning);
  // Reasoning that never ended may come in both fields.
  if (content && content.trim() !== thought.trim()) return { answer: content, thought };
  // A model held to a schema cannot write "</think>", so LM Studio and vLLM may take its whole answer for reasoning.
  const json = wholeJson(thought);
  const isAnswer = json && schema && z.fromJSONSchema(schema).safeParse(json).success;
  return isAnswer ? { answer: thought, thought: "" } : { answer: "", thought };
}

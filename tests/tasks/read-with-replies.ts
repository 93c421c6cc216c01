import { createAsker } from "../../src/engine/create-asker.js";
import { openIndex } from "../../src/indexing/open-index.js";

const index = await openIndex();

/** Runs a task on a text, with a model that gives these replies in turn and then repeats the last. */
export async function readWithReplies(openTask, text, replies, settings = {}) {
  const outcome = { prompts: [], failures: [] };
  const dropped = { absent: 0, fromExample: 0 };
  const tagged = index.mapper.tag({ id: "1", patient: "1", text });
  const complete = async ({ user }) => ({
    text: replies[outcome.prompts.push(user) - 1] ?? replies.at(-1),
    promptTokens: 1,
    replyTokens: 1,
  });
  const ask = createAsker(tagged, {
    model: { name: "scripted", complete },
    chunkCharacters: 1500,
    onFailure: (reason) => outcome.failures.push(reason),
    dropped,
  });
  const rows = await (await openTask(index, settings)).read(tagged, { ask, isCascade: false });
  return { ...outcome, rows, dropped: dropped.absent + dropped.fromExample };
}

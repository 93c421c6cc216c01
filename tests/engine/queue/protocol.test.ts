import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { filesOf } from "../../../src/engine/queue/protocol.js";

test.each([
  { run: "/../../elsewhere", batch: 0 },
  { run: randomUUID(), batch: "../../elsewhere" },
])("the reference %o cannot lead out of the shared folder", (reference) => {
  expect(() => filesOf("shared", reference)).toThrow(/no job of Chartsift's/);
});

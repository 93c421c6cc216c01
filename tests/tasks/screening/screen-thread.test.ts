import { expect, test } from "vitest";
import { indexSetup } from "../../../src/engine/index-setup.js";
import { openIndex } from "../../../src/indexing/open-index.js";
import { loadProtocol } from "../../../src/tasks/screening/protocol/load-protocol.js";
import { prepare, protocolStamp } from "../../../src/tasks/screening/screen-thread.js";

test("a worker with another protocol or other tags than the run's does no work", async () => {
  const index = await openIndex();
  const setup = {
    index: indexSetup(index, {}),
    protocol: "n2c2-2018",
    protocolStamp: protocolStamp(loadProtocol("n2c2-2018", index.ontology)),
  };
  await expect(prepare(setup)).resolves.toBeTypeOf("function");
  await expect(prepare({ ...setup, protocol: "heart-failure-example" })).rejects.toThrow(/not the protocol/);
  await expect(prepare({ ...setup, index: { stamp: "other" } })).rejects.toThrow(/another index/);
});

import { expect, it } from "vitest";
import { checkProtocol, formatProtocolCheck, inspectProtocol } from "../../../src/tasks/screening/check-protocol.js";
import { index } from "../../mapper/tag-text.js";
import { protocolFrom } from "./protocols.js";

const trial = (otherCancer) =>
  protocolFrom(`name: lung
criteria:
  - id: LUNG
    kind: inclusion
    question: Lung cancer?
    rule: { mention: lung cancer }
    examples:
      - { note: Has NSCLC., verdict: met }
      - { note: Father had lung cancer., verdict: met }
  - { id: OTHER, kind: exclusion, question: Another cancer?, reviewed: false, rule: { mention: ${otherCancer} } }`);

it("reports matches, overlaps, drafts and failed examples", async () => {
  const notes = [{ id: "1", patient: "1", text: "NSCLC. Lung cancer, NSCLC." }];
  const check = await inspectProtocol(trial("malignant neoplasm"), index.mapper, notes);
  expect(check.sets[0].matches).toEqual([
    { text: "nsclc", count: 2 },
    { text: "lung cancer", count: 1 },
  ]);
  const printed = formatProtocolCheck(check);
  expect(printed).toMatch(/OTHER may exclude the patients that LUNG asks for/);
  expect(printed).toMatch(/Not yet reviewed.*OTHER/);
  expect(printed).toMatch(/Failed: LUNG is unknown, not met, for "Father had lung cancer."/);
  expect(printed).toMatch(/1 of 2 examples pass/);
});

it("sees no overlap once the trial's own cancer is excepted", async () => {
  const { warnings } = await inspectProtocol(
    trial("{ include: malignant neoplasm, except: lung cancer }"),
    index.mapper,
    [],
  );
  expect(warnings.join()).not.toMatch(/may exclude/);
});

it("passes the shipped example's own examples", async () => {
  const { examples } = await checkProtocol("heart-failure-example");
  expect(examples.length).toBeGreaterThan(0);
  expect(examples.map(({ verdict }) => verdict)).toEqual(examples.map(({ expected }) => expected));
});

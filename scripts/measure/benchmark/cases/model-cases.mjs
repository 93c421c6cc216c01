import { packagePath } from "../../../../dist/platform/paths.js";
import { extract, MEGABYTES, PATIENTS, screen } from "./note-cases.mjs";

export const PICO = packagePath("tasks/pico.yaml");
export const REPLIES = {
  relations: { drugs: [{ drug: "aspirin", facts: [{ text: "81 mg", type: "Strength" }] }] },
  arms: { arms: ["aspirin"] },
  coreference: "aspirin",
  inference: "neutral",
  [PICO]: { participants: [], interventions: ["aspirin"], outcomes: [] },
};
export const FEW_MEGABYTES = { ...MEGABYTES, usual: 0.03 };

export const byMock = (baseUrl) => ({ reader: "model", model: "mock", baseUrl });

const screenByMock = (name, options) => ({
  ...screen,
  ...PATIENTS,
  name,
  usual: 5,
  reply: { sentences: [2], answer: "yes" },
  async prepare({ inputs, amount, out, url }) {
    return { args: [await inputs.patients(amount)], protocol: "n2c2-2018", out, ...byMock(url), ...options };
  },
});

export const modelCases = [
  screenByMock("screen by a mock model"),
  { ...screenByMock("screen by a 100 ms mock model", { concurrency: 64 }), latency: 100, library: undefined },
  ...Object.entries(REPLIES).map(([task, reply]) => {
    const row = extract(task);
    const hypothesis = task === "inference" ? "She has gout." : undefined;
    const prepare = async (context) => ({ ...(await row.prepare(context)), ...byMock(context.url), hypothesis });
    return { ...row, ...FEW_MEGABYTES, name: `${row.name} by a mock model`, reply, prepare };
  }),
];

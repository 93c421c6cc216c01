import { printable } from "../../platform/format.js";
import type { ProtocolCheck } from "./inspect-protocol.js";

export function formatProtocolCheck({ name, sets, warnings, examples }: ProtocolCheck): string {
  const failed = examples.filter(({ verdict, expected }) => verdict !== expected);
  const passed = `${examples.length - failed.length} of ${examples.length} examples pass.`;
  const lines = [
    ...sets.flatMap(({ name: set, size, members, matches }) => [
      size === 0 ? `${set}: the protocol's own terms` : `${set}: ${size} ${size === 1 ? "concept" : "concepts"}`,
      ...(size > 0 ? [`  holds    ${members.join(", ")}${size > members.length ? ", ..." : ""}`] : []),
      ...(matches.length > 0
        ? [`  matches  ${matches.map(({ text, count }) => `${text} (${count})`).join(", ")}`]
        : []),
    ]),
    "",
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...failed.map(
      ({ criterion, note, expected, verdict, reason }) =>
        `Failed: ${criterion} is ${verdict}, not ${expected}, for "${note}" (${reason}).`,
    ),
    `${name} is valid. ${examples.length > 0 ? passed : "It has no examples."}`,
  ];
  return lines.map(printable).join("\n");
}

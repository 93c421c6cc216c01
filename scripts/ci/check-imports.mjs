// Imports run one way: down the list of layers, and with no cycle among the files and sub-folders of any folder.
// The timeline and screening's rules leave the reading of tokens to the mapper.
import { readFileSync } from "node:fs";
import { cruise } from "dependency-cruiser";

const LAYERS =
  "platform text input ontology mapper timeline models indexing engine evaluation tasks training cli index.ts".split(
    " ",
  );

const READS_NO_TOKENS = /^src\/(?:timeline\/|tasks\/screening\/(?:rules\/|chart\.ts|noted-death\.ts))/;
// Tokens come with a tagged note, so no import need show their use.
const TOKEN_CODE = /^(?!\s*(?:\/\/|\/?\*)).*\b(tokens|tokenize|scanTokens|(?:first|last|body)Token)\b/m;

const { output } = await cruise(["src"], { includeOnly: "^src/", tsPreCompilationDeps: true });
const faults = [];

/** From each file or folder to the siblings that it imports, with one import that shows it. */
const uses = new Map();
for (const { source, dependencies } of output.modules) {
  const read = READS_NO_TOKENS.test(source) && TOKEN_CODE.exec(readFileSync(source, "utf8"));
  if (read) faults.push(`Only the mapper reads tokens: ${source} uses ${read[1]}`);
  for (const { resolved } of dependencies) {
    const [from, to] = [source.split("/"), resolved.split("/")];
    const depth = from.findIndex((name, at) => name !== to[at]) + 1;
    const [user, used] = [from, to].map((path) => path.slice(0, depth).join("/"));
    const example = `${source} imports ${resolved}`;
    if (depth > 2) uses.set(user, (uses.get(user) ?? new Map()).set(used, example));
    else if (!LAYERS.slice(0, Math.max(0, LAYERS.indexOf(from[1]))).includes(to[1])) faults.push(`Upwards: ${example}`);
  }
}

const cleared = new Set();
function findCycles(path) {
  const user = path.at(-1);
  for (const used of uses.get(user)?.keys() ?? []) {
    if (path.includes(used)) {
      const cycle = [...path.slice(path.indexOf(used)), used];
      faults.push(["Cycle:", ...cycle.slice(1).map((next, at) => uses.get(cycle[at]).get(next))].join("\n  "));
    } else if (!cleared.has(used)) findCycles([...path, used]);
  }
  cleared.add(user);
}
for (const user of uses.keys()) if (!cleared.has(user)) findCycles([user]);

for (const fault of faults) console.error(fault);
console.log(`${output.modules.length} modules checked, ${faults.length} import faults`);
// An unsupported TypeScript version makes the scan see no modules, which must not pass.
if (output.modules.length === 0 || faults.length > 0) process.exit(1);

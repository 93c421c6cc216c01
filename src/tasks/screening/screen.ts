import { statSync } from "node:fs";
import { resolve } from "node:path";
import { aboutReader, describeChanges, earlierManifest, expand } from "../../engine/manifest.js";
import type { NoteInput } from "../../engine/open-notes.js";
import type { TaskResult } from "../../engine/run-job.js";
import { withStoredTags } from "../../engine/stored-tags.js";
import type { Job, TaskOptions } from "../../engine/task.js";
import type { Index } from "../../indexing/open-index.js";
import { readNoteDate } from "../../input/dates/read-note-date.js";
import type { NoteOptions } from "../../input/note-options.js";
import { RefusedError } from "../../platform/errors.js";
import { sha256 } from "../../platform/sha256.js";
import { type AdmissionOptions, admitPatients, keepReviewedPatients } from "./admit-patients.js";
import { UP_TO_DATE_DAYS } from "./chart.js";
import { openSelector, type SelectorOptions } from "./open-selector.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { Protocol } from "./protocol/protocol.js";
import { packPatient } from "./ranking/pack-patient.js";
import type { ScreeningSummary } from "./ranking/summary.js";
import type { ScreeningGoldOptions } from "./scoring/score-screening.js";
import { type SentPatient, screenOne } from "./screen-patient.js";
import { type Screened, writeScreening } from "./write-screening.js";

function readAsOf(written: string, dateOrder: NoteOptions["dateOrder"]): string {
  const read = readNoteDate(written) ?? {};
  const dates = new Set(typeof read === "string" ? [read] : dateOrder ? [read[dateOrder]] : Object.values(read));
  const [date, other] = [...dates].filter((reading) => reading !== undefined);
  if (date && !other) return date;
  throw new RefusedError(
    `\`asOf\` ${written} ${date ? `could be ${date} or ${other}` : "is not a date"}. Write it as YYYY-MM-DD.`,
  );
}

/** How to tell the reader what was taken as now, where no date was given. */
function describeNow({ now }: Protocol, today: string): string {
  if (now === "as-of") return today;
  return now === "automatic"
    ? `${today}, or the newest record where all are in the future, or both where the newest is over ${UP_TO_DATE_DAYS} days old`
    : "each patient's newest record";
}

export interface ScreenOptions extends TaskOptions, AdmissionOptions, SelectorOptions {
  /** A shipped protocol's name, or a YAML file. */
  protocol: string;
  /** "Now", by default today. */
  asOf?: string;
  /** Asks the model even about patients whom the rules have ruled out. */
  askAll?: boolean;
  /** Replaces a reviewed run even if the input lacks its patients. Their decisions stay in the log. */
  replace?: boolean;
}

export interface EvaluateScreeningOptions
  extends Partial<Omit<ScreenOptions, "dryRun" | "patients">>,
    ScreeningGoldOptions {
  /** n2c2 XML, a table of labels, or a folder that holds either. */
  gold: string;
}

interface ScreenFacts {
  /** The date that was taken as now, or "each patient's newest record". */
  asOf: string;
  /** How the concept sets differ from those of the last run into the same folder. */
  changes: string[];
}

export interface ScreenResult extends TaskResult<ScreeningSummary>, ScreenFacts {}

export async function openScreening(
  index: Index,
  options: ScreenOptions,
  input: NoteInput,
): Promise<Job<SentPatient, Screened, ScreeningSummary, ScreenFacts>> {
  const paths = input.filter((each) => typeof each === "string");
  if (paths.length < input.length)
    throw new RefusedError("Screening reads files and folders. For notes in memory, call screenPatient.");
  const protocol = loadProtocol(options.protocol, index.ontology);
  const isFile = statSync(options.protocol, { throwIfNoEntry: false })?.isFile();
  const name = isFile ? resolve(options.protocol) : options.protocol;
  const conceptSets = expand(protocol.conceptSets);
  const asOf = options.asOf === undefined ? undefined : readAsOf(options.asOf, options.dateOrder);
  const { select, knowledge, settings } = await openSelector(options);
  const mapper = withStoredTags(index);
  const on = (today: string) => ({ protocol, mapper, asOf: asOf ?? today, asOfIsDefault: asOf === undefined });
  return {
    name: "screen",
    shared: { protocol: name, asOf },
    // The concept sets cover the code lists that the protocol names.
    source: { kind: "protocol", name, hash: sha256(JSON.stringify([protocol.hash, conceptSets])) },
    writtenLast: ["cohort.csv"],

    byRules(today) {
      const screening = { ...on(today), reader: "rules" } as const;
      return {
        async read({ brief = false, ...patient }) {
          const result = await screenOne(patient, screening);
          return "deceased" in result ? result : packPatient(result, { criteria: protocol.criteria, brief });
        },
      };
    },

    async byModel({ reader, today }) {
      const screening = { ...on(today), reader, select, askAll: options.askAll };
      return {
        prompt: { knowledge, ...settings },
        read: (patient, context) => screenOne(patient, { ...screening, ...context }),
      };
    },

    begin({ run, prompt, leftOut }) {
      const now = asOf ?? describeNow(protocol, run.today);
      const earlier = earlierManifest(options.out)?.conceptSets ?? conceptSets;
      const changes = describeChanges(earlier, conceptSets, index.ontology);
      const admission = { ...options, leftOut };
      const { patients, account, factTally } = admitPatients(paths, { index, protocol, asOf }, admission);
      function isAccountedFor() {
        const unscreened = new Set([...account.deceased, ...account.failures].map(({ patient }) => patient));
        return (patient: string) => unscreened.has(patient) || Boolean(leftOut.list?.has(patient));
      }
      return {
        items: patients,
        extra: { asOf: now, changes },
        async write(results, files) {
          const kept = options.replace ? results : keepReviewedPatients(results, { ...options, isAccountedFor });
          const vocabulary = ["starter", ...index.ontology.sourceNames].join(", ");
          const { summary, outcome } = await writeScreening(kept, files, {
            ...account,
            protocol,
            reportWithoutText: options.reportWithoutText,
            about: { ...aboutReader(run, prompt?.knowledge), "As of": now, Vocabulary: vocabulary },
          });
          return {
            summary,
            settings: { protocol: { name: protocol.name, hash: protocol.hash }, asOf: now, ...prompt },
            outcome: { facts: factTally.summary(), changes, conceptSets, ...outcome },
          };
        },
      };
    },
  };
}

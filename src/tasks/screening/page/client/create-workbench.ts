import { type Html, html } from "../../../../engine/pages/html.js";
import { formatCount } from "../../../../platform/format.js";
import type { AppliedDecision } from "../../ranking/decision.js";
import type { CitedRecord } from "../../ranking/pack-patient.js";
import { funnelView, gridCells, gridView, overviewView } from "../views/cohort-view.js";
import {
  type CohortRow,
  type Filter,
  type Listing,
  PAGE_SIZE,
  type PageData,
  type Update,
} from "../views/page-data.js";
import { evidenceView, patientView } from "../views/patient-view.js";
import type { Source } from "./source.js";

/** An element that the page is known to have. */
export function find<Found extends HTMLElement = HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

/** All markup enters the page here, and only once `html` has escaped it. */
export function fill(selector: string, { markup }: Html): void {
  find(selector).innerHTML = markup;
}

export type Workbench = ReturnType<typeof createWorkbench>;

/** One criterion of one patient. */
export interface Cell {
  patient: string;
  criterion: string;
  /** The run's verdict. */
  was: string;
  decision?: AppliedDecision;
}

/** The criterion that most needs a person: one whose evidence has changed, then one that rules out, then an open one. */
function firstConcern({ effects, decisions }: CohortRow, ids: string[]): number {
  const stale = ids.findIndex((id) => decisions.some(({ criterion, isStale }) => isStale && criterion === id));
  return (
    [stale, effects.indexOf("rules out"), effects.indexOf("flags"), effects.indexOf("open")].find((at) => at >= 0) ?? 0
  );
}

/** The grid, the chosen cell and its evidence. Its actions must be run one at a time. */
export function createWorkbench({ protocol }: PageData, source: Source, onShow: (cell: Cell | undefined) => void) {
  const { criteria } = protocol;
  const ids = criteria.map(({ id }) => id);
  let listing: Listing = { total: 0, offset: 0, rows: [] };
  let filter: Filter = { search: "", status: "", criterion: "", review: "" };
  let chosen: { place: number; row: CohortRow; record: CitedRecord; at: number; quote: number } | undefined;

  const square = () => chosen && find(`[data-row="${chosen.place}"] [data-criterion="${chosen.at}"]`);

  function cell(): Cell | undefined {
    if (!chosen) return undefined;
    const { row, record, at } = chosen;
    const decision = row.decisions.find(({ criterion }) => criterion === ids[at]);
    return { patient: row.patient, criterion: ids[at], was: record.verdicts[at].verdict, decision };
  }

  function showQuote(quote: number): void {
    if (!chosen) return;
    const { quotes } = chosen.record.verdicts[chosen.at];
    chosen.quote = (quote + quotes.length) % (quotes.length || 1);
    const hadFocus = find("#evidence").contains(document.activeElement);
    fill("#evidence", evidenceView(chosen.record, quotes, chosen.quote));
    for (const shown of document.querySelectorAll<HTMLElement>('.quotes [aria-pressed="true"], mark.chosen')) {
      // scrollIntoView would move the whole page too.
      shown.parentElement?.scrollTo({ top: shown.offsetTop - shown.parentElement.clientHeight / 3 });
    }
    if (hadFocus) find('.quotes [aria-pressed="true"]').focus();
  }

  function show(place: number, record: CitedRecord, at: number): void {
    const row = listing.rows[place];
    chosen = { place, row, record, at, quote: 0 };
    for (const earlier of document.querySelectorAll(".grid [tabindex]"))
      for (const name of ["tabindex", "aria-selected"]) earlier.removeAttribute(name);
    square()?.setAttribute("tabindex", "0");
    square()?.setAttribute("aria-selected", "true");
    fill("#finding", patientView(row, record, protocol, at));
    onShow(cell());
    // The newest quote is the last.
    showQuote(-1);
  }

  async function choose(place: number, at?: number): Promise<void> {
    const row = listing.rows[place];
    if (!row) return;
    const record = chosen?.row.patient === row.patient ? chosen.record : await source.record(row.patient);
    show(place, record, at ?? firstConcern(row, ids));
  }

  /** The action for a click on a row. The list may be drawn up again before its turn comes. */
  function aimAt(place: number, at?: number): () => Promise<void> {
    const { patient } = listing.rows[place] ?? {};
    return () => {
      const now = listing.rows.findIndex((row) => row.patient === patient);
      if (now < 0) throw new Error("That patient is no longer on this page.");
      return choose(now, at);
    };
  }

  /** The criterion that the list is filtered by, if any. */
  const filtered = () => (filter.criterion ? Number.parseInt(filter.criterion, 10) : undefined);

  async function list(wanted: Filter, offset?: number): Promise<void> {
    [listing, filter] = [await source.list(wanted, offset), wanted];
    const [first, last] = [listing.offset + 1, listing.offset + listing.rows.length];
    fill("#grid", gridView(listing.rows, criteria));
    find("#grid").scrollTop = 0;
    fill(
      "#range",
      html`${last === 0 ? "No patients" : `${formatCount(first)}–${formatCount(last)} of ${formatCount(listing.total)}`}`,
    );
    find<HTMLButtonElement>("#previous").disabled = listing.offset === 0;
    find<HTMLButtonElement>("#next").disabled = last >= listing.total;
    chosen = undefined;
    for (const pane of ["#finding", "#evidence"]) fill(pane, html``);
    onShow(undefined);
    await choose(0, filtered());
  }

  /** Moves by patients, over the ends of pages too. */
  async function move(rows: number, keepsColumn: boolean): Promise<void> {
    if (!chosen) return;
    const at = keepsColumn ? chosen.at : filtered();
    const target = Math.max(0, Math.min(listing.total - 1, listing.offset + chosen.place + rows));
    const offset = target - (target % PAGE_SIZE);
    if (offset !== listing.offset) await list(filter, offset);
    await choose(target - offset, at);
  }

  /** Shows the chosen patient as the server now has them. */
  function update({ standing, overview }: Update): void {
    if (!chosen) return;
    const { place, record, at } = chosen;
    // The row keeps its place and rank until the list is drawn up again, so that nothing jumps under the reviewer's hand.
    listing.rows[place] = { ...listing.rows[place], ...standing };
    fill(`[data-row="${place}"]`, gridCells(listing.rows[place], criteria));
    fill("#overview", overviewView(overview));
    fill("#steps", funnelView(overview, criteria));
    show(place, record, at);
  }

  return {
    list,
    aimAt,
    move,
    showQuote,
    cell,
    update,
    turn: (pages: number) => list(filter, Math.max(0, listing.offset + pages * PAGE_SIZE)),
    focus: () => square()?.focus(),
    sidestep: (by: number) => chosen && choose(chosen.place, Math.max(0, Math.min(ids.length - 1, chosen.at + by))),
    nextQuote: () => chosen && showQuote(chosen.quote + 1),
  };
}

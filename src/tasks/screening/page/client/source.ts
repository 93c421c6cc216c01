import type { Choice } from "../../ranking/decision.js";
import type { CitedRecord } from "../../ranking/pack-patient.js";
import { type Filter, type Listing, PAGE_SIZE, type PageData, passesFilter, type Update } from "../views/page-data.js";

/** Where the page gets its patients: from its own data, or from `chartsift review`. */
export interface Source {
  /** Without an `offset` the list is drawn up afresh. Its pages then keep their order, whatever is decided. */
  list(filter: Filter, offset?: number): Promise<Listing>;
  record(patient: string): Promise<CitedRecord>;
}

export type ServerSource = ReturnType<typeof serverSource>;

export function reportSource({ rows, records }: NonNullable<PageData["report"]>): Source {
  return {
    async list(filter, offset = 0) {
      const found = rows.filter(passesFilter(filter));
      return { total: found.length, offset, rows: found.slice(offset, offset + PAGE_SIZE) };
    },
    record: async (patient) => records[rows.findIndex((row) => row.patient === patient)],
  };
}

export function serverSource(run: string) {
  async function ask<Reply>(route: string, question: object): Promise<Reply> {
    const response = await fetch(route, { method: "POST", body: JSON.stringify({ run, ...question }) }).catch(() => {
      throw new Error("That did not reach `chartsift review`, and nothing was saved. Is it still running?");
    });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return {
    list: (filter: Filter, offset?: number) => ask<Listing>("list", { filter, offset }),
    record: (patient: string) => ask<CitedRecord>("record", { patient }),
    standing: (patient: string) => ask<Update>("standing", { patient }),
    decide: (choice: Choice) => ask<Update>("decide", choice),
  };
}

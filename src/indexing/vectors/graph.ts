import { statSync } from "node:fs";
import { importOptional } from "../../platform/optional-packages.js";

/** The part of hnswlib-node that is used, declared here so that Chartsift builds where the addon did not. */
export interface Graph {
  initIndex(capacity: number, links: number, candidates: number): void;
  resizeIndex(capacity: number): void;
  readIndexSync(path: string): void;
  writeIndexSync(path: string): void;
  addPoint(vector: number[], label: number): void;
  getIdsList(): number[];
  getCurrentCount(): number;
  setEf(candidates: number): void;
  searchKnn(vector: number[], count: number): { neighbors: number[]; distances: number[] };
}

export type CreateGraph = (dimensions: number) => Graph;

export async function importGraph(): Promise<CreateGraph> {
  type Hnswlib = { default: { HierarchicalNSW: new (space: "ip", dimensions: number) => Graph } };
  const hnswlib = await importOptional<Hnswlib>("hnswlib-node", {
    purpose: "The vector index",
    advice: "It compiles, with a C++ compiler and Python.",
  });
  return (dimensions) => new hnswlib.default.HierarchicalNSW("ip", dimensions);
}

/** The addon may crash on a file that was cut short, so it is given only one of the size that was written. */
export function isWholeGraph(path: string, bytes: number | null): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === bytes;
}

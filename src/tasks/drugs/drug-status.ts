export type { DrugStatus } from "../../timeline/drug-status.js";

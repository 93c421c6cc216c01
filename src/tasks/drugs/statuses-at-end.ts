export { MEDICATION_STATUSES } from "../../timeline/drug-status.js";

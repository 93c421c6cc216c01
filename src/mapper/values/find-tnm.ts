import { expandChoices } from "../../platform/expand-choices.js";
import { hashOf, type Tokens } from "../../text/tokenize.js";

/** Letters run together into one token, so "pTxN1" starts with the word "pTxN". */
export const TNM_STARTS = expandChoices("{,c,p,yc,yp,r,rp}t{,x,is,a}{,n,nx,nxm,nxmx}");

const TNM =
  /([ycpr]{0,2})(T(?:[xX]|is|a|[0-4][a-dA-D]?))(?:mic?)?(?:[ ,]*[ycp]{0,2}(N(?:[xX]|[0-3][a-cA-C]?))(?:mi|\([a-z+-]{1,4}\))?)?(?:[ ,]*[ycp]{0,2}(M(?:[xX]|[01][a-dA-D]?)))?(?![A-Za-z\d])/y;
const STAGE = hashOf("stage");

/** The T, N and M of a tumor, as written from token `at`. A "T2" on its own is more often a vertebra or an MRI sequence. */
export function findTnm({ text, starts, ends, hashes }: Tokens, at: number) {
  TNM.lastIndex = starts[at];
  const [written, prefix, ...categories] = TNM.exec(text) ?? [];
  if (!written || !(prefix || categories[1] || categories[2] || hashes[at - 1] === STAGE)) return undefined;
  let lastToken = at;
  while (ends[lastToken] < starts[at] + written.length) lastToken++;
  return { categories, lastToken };
}

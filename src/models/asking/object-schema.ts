/** The JSON Schema of an object, as strict endpoints want it: every property is required, and no other allowed. */
export const objectSchema = (properties: object) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});

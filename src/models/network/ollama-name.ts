/** A model's name as Ollama lists it, which is the same for "Mine", "mine:latest" and "registry.ollama.ai/library/mine". */
export function ollamaName(name: string): string {
  const short = name
    .trim()
    .toLowerCase()
    .replace(/^(\w+:\/\/)?(registry\.ollama\.ai\/)?(library\/)?|@.*/g, "");
  return /:[^/]*$/.test(short) ? short : `${short}:latest`;
}

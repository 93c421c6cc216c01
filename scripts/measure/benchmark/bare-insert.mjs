// The yardstick for `ontology load`: puts each name of a release in SQLite, with one index, and does nothing else.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";

const [release, path] = process.argv.slice(2);
const database = new Sqlite(path).exec("CREATE TABLE name (cui, text); BEGIN");
const insert = database.prepare("INSERT INTO name VALUES (?, ?)");
for (const line of readFileSync(join(release, "MRCONSO.RRF"), "utf8").trimEnd().split("\n")) {
  const fields = line.split("|");
  insert.run(fields[0], fields[14]);
}
database.exec("CREATE INDEX by_text ON name (text); COMMIT").close();

import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openCohort } from "../../../../src/tasks/screening/decisions/open-cohort.js";
import { followCohort } from "../../../../src/tasks/screening/review/review.js";
import { screened, writeRun } from "./small-run.js";

vi.mock("node:fs", async (original) => {
  const fs = await original();
  return { ...fs, appendFileSync: vi.fn(fs.appendFileSync) };
});

const choice = (verdict, seen) => ({ patient: "1", criterion: "A", verdict, comment: "", seen });

test.each(["met", null])("saving %s replaces only a decision that was seen, or one's own", async (verdict) => {
  const { at, lines } = await writeRun([screened("1", "met,met,unknown")]);
  const [ana, ben] = [openCohort(at()), openCohort(at())];
  onTestFinished(() => [ana, ben].forEach((cohort) => void cohort.close()));
  const shownTo = (cohort) => cohort.standing("1").decisions[0].id;
  ana.decide(choice("unknown"), "Ana");
  const first = shownTo(ana);
  ana.decide(choice("not met"), "Ana");
  for (const seen of [undefined, null, first])
    expect(() => ben.decide(choice(verdict, seen), "Ben")).toThrow("Ana has decided this as not met");
  expect(() => ana.decide(choice(verdict, first), "Ana")).toThrow("nothing was saved");
  expect(ben.summary().counts).toMatchObject({ ineligible: 1, decisions: 1 });
  ben.decide(choice(verdict, shownTo(ben)), "Ben");
  expect(() => ana.decide(choice("met", shownTo(ana)), "Ana")).toThrow("nothing was saved");
  expect(lines("decisions.jsonl").map(({ by }) => by)).toEqual(["Ana", "Ana", "Ben"]);
});

test("of two processes that save at the same instant, one is refused", async () => {
  const patients = Array.from({ length: 40 }, (_, id) => `p${id}`);
  const { at, lines } = await writeRun(patients.map((id) => screened(id, "met,met,unknown")));
  const script = `import { openCohort } from "./dist/tasks/screening/decisions/open-cohort.js";
    const cohort = openCohort(process.argv[1]);
    process.on("message", (patient) => {
      try {
        cohort.decide({ patient, criterion: "A", verdict: "met", comment: "", seen: null }, process.argv[2]);
        process.send("saved");
      } catch (error) {
        process.send(error.name);
      }
    });
    process.send("ready");`;
  const reviewers = ["Ana", "Ben"].map((name) =>
    spawn(process.execPath, ["--input-type=module", "-e", script, at(), name], { stdio: [0, 1, 2, "ipc"] }),
  );
  onTestFinished(() => reviewers.forEach((each) => void each.kill()));
  const replies = async () =>
    (await Promise.all(reviewers.map((each) => once(each, "message")))).map(([reply]) => reply);
  await replies();
  for (const patient of patients) {
    for (const each of reviewers) each.send(patient);
    expect((await replies()).sort()).toEqual(["RefusedError", "saved"]);
  }
  expect(lines("decisions.jsonl").map(({ patient }) => patient)).toEqual(patients);
});

test("a line that lands just after a server's own is not missed", async () => {
  const { at } = await writeRun([screened("1", "met,met,unknown"), screened("2", "met,met,unknown")]);
  const followed = followCohort(at());
  const append = appendFileSync.getMockImplementation();
  appendFileSync.mockImplementationOnce((path, line) => {
    append(path, line + line.replace('"patient":"1"', '"patient":"2"'));
  });
  followed.decide(choice("not met"), "Ana");
  expect(followed.current().cohort.standing("2").status).toBe("ineligible");
  await followed.close();
});

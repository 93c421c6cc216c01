import { expect, test } from "vitest";
import { DateColumn } from "../../src/input/dates/read-note-date.js";

test.each([
  "2019-03-14",
  " 2019/3/14 ",
  "2019.03.14",
  "2019-03-14T23:30:00-05:00",
  "2019-03-14 00:00:00.000",
  "2019-Mar-14",
  "20190314",
  "43538.4375",
  "20190314103000",
  "3/14/2019",
  "03/14/19 4:05 PM",
  "14/03/19",
  "14.03.2019",
  "14-03-2019",
  "14-Mar-19",
  "14MAR2019:10:30:00",
  "14th of March, 2019",
  "March 14, 2019",
  "Mar. 14th 2019",
  "Thursday, March 14, 2019",
  "Thu, 14 Mar 2019 10:30:00 GMT",
])("reads %s", (written) => {
  expect(new DateColumn().read(written)).toEqual({ date: "2019-03-14" });
});

test.each([
  "2019-02-30",
  "2019-13-01",
  "2019-03-00",
  "0000-00-00",
  "March 2019",
  "21622",
  "14 Marx 2019",
  "3/14",
  "Mar 14 10:30",
  "3/14/201",
])("does not make a date of %s", (written) => {
  expect(new DateColumn().read(written)).toEqual({ fault: "unreadable" });
});

test("the order of day and month is settled by other dates, never guessed", () => {
  const dates = new DateColumn();
  expect(dates.read("04/04/2019")).toEqual({ date: "2019-04-04" });
  expect(dates.read("03/04/2019")).toEqual({ fault: "ambiguous" });
  expect(dates.read("13/04/2019")).toEqual({ date: "2019-04-13" });
  expect(dates.read("03/04/2019")).toEqual({ date: "2019-04-03" });
  expect(dates.read("04/13/2019")).toEqual({ fault: "mixed" });
  expect(new DateColumn().read("19-03-14")).toEqual({ fault: "ambiguous" });
});

test("a given order is kept to", () => {
  expect(new DateColumn("mdy").read("03/04/2019")).toEqual({ date: "2019-03-04" });
  expect(new DateColumn("mdy").read("13/04/2019")).toEqual({ fault: "unreadable" });
  expect(new DateColumn("ymd").read("19/03/14")).toEqual({ date: "2019-03-14" });
});

import { expect } from "@playwright/test";
import { test } from "./user";

const PIPELINE = `decant: 1
steps:
  - name: Staff
    rows: {fields: [name, {name: age, type: integer}], data: [[Ada, 36], [Bob, 9]]}
    at: [48, 48]
  - name: Adults
    filter: age > 17  # by law
    at: [176, 48]
  - name: Out
    write_text: out.csv
    at: [304, 48]
`;

for (const [sample, file, part] of [
  ["Summarise a CSV file", "totals.csv", "customer,total"],
  ["Set bad rows aside", "bad_readings.csv", "cellar,n/a"],
  ["Load a database", "shop.db", "Orchard Foods"],
] as const) {
  test(`the sample "${sample}" runs`, async ({ user, project, page }) => {
    await user.visit();
    await page.getByRole("button", { name: sample }).click();
    await user.press("Run with parameters");
    await user.press("Run");
    await user.expectRun("Finished");
    expect(project.read(`samples/${file}`)).toContain(part);
  });
}

test("a condition is edited as tests, and its problems show on the step", async ({
  user,
  project,
}) => {
  project.write("a.yaml", PIPELINE);
  await user.open("a.yaml");
  await user.step("Adults").click();
  await user.type("Field 1", "agee");
  await expect(user.step("Adults").getByRole("img", { name: /agee/ })).toBeVisible();
  await expect(user.inspector.getByRole("alert")).toContainText('you mean "age"');
  await user.pick("Field 1", "name");
  await (await user.field("Test 1")).selectOption("starts with");
  await user.type("Value 1", "B");
  await expect(user.results.getByRole("cell")).toHaveText(["Bob", "9"]);
  await user.save();
  expect(project.read("a.yaml")).toBe(PIPELINE.replace("age > 17", "name starts with 'B'"));
});

test("a grid takes a paste from a spreadsheet", async ({ user, project, page }) => {
  project.write("a.yaml", PIPELINE);
  await user.open("a.yaml");
  await user.step("Staff").click();
  await page.evaluate(() => navigator.clipboard.writeText('Cy\t50\r\n"Di ""D"""\t\r\n'));
  await user.inspector.getByLabel("name 2", { exact: true }).click();
  await page.keyboard.press("Control+v");
  await expect(user.results.getByRole("cell")).toHaveText([
    "Ada",
    "36",
    "Cy",
    "50",
    'Di "D"',
    "null",
  ]);
  await expect(user.results.getByRole("columnheader", { name: "age" })).toContainText(
    "36 – 5033% null",
  );
});

test("steps are copied, joined by a named hop, deleted and brought back", async ({
  user,
  project,
  page,
}) => {
  project.write("a.yaml", PIPELINE);
  await user.open("a.yaml");
  await user.step("Out").click();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await user.type("File", "young.csv");
  await user.press("Auto layout");
  await user.join("Adults", "Out 2");
  await page.getByRole("radio", { name: "Else" }).check();
  await user.step("Adults").click();
  await (await user.field("Then")).selectOption("Out");
  await user.step("Out 2").click();
  await user.type("Name of the step", "Young");
  await user.step("Staff").click({ modifiers: ["Control"] });
  await page.keyboard.press("Delete");
  await expect(page.locator(".react-flow__node")).toHaveCount(2);
  await page.keyboard.press("Control+z");
  await page.keyboard.press("F9");
  await user.expectRun("Finished");
  for (const text of ["2 rows", "then1 row", "else1 row"]) {
    await expect(page.locator(".hop-label", { hasText: text })).toBeVisible();
  }
  expect([project.read("out.csv"), project.read("young.csv")]).toEqual([
    "name,age\nAda,36\n",
    "name,age\nBob,9\n",
  ]);
});

test("a text file is set up beside its sample", async ({ user, project, page }) => {
  project.write("data/pay.csv", "name;paid;day\nAda;1,50;31.01.2026\n");
  await user.create("transformation", "pay");
  await user.drag("Read CSV", 100, 120);
  await user.press("Browse for File");
  await user.press("data");
  await user.press("pay.csv");
  await user.press("Choose");
  await expect(page.getByRole("region", { name: "Sample" })).toContainText("Ada;1,50;31.01.2026");
  await user.pick("Separator", ";");
  await user.press("Get fields");
  await expect(user.results.getByRole("cell")).toHaveText(["Ada", "1.50", "2026-01-31"]);
  await user.save();
  expect(project.read("pay.yaml")).toContain("file: data/pay.csv");
  expect(project.read("pay.yaml")).toContain("{name: day, type: date, format: dd.MM.yyyy}");
});

test("an edit outlives its tab, and never overwrites a change on disk", async ({
  user,
  project,
  page,
}) => {
  project.write("a.yaml", PIPELINE);
  await user.open("a.yaml");
  await user.step("Out").click();
  await user.type("File", "mine.csv");
  await page.goto("about:blank");
  project.write("a.yaml", `${PIPELINE}# Theirs\n`);
  await user.open("a.yaml");
  await user.press("Save");
  await expect(user.dialog).toContainText("changed on disk");
  await user.press("Save a copy");
  await expect(page.getByRole("heading", { name: "a-mine.yaml" })).toBeVisible();
  expect(project.read("a.yaml")).toBe(`${PIPELINE}# Theirs\n`);
  expect(project.read("a-mine.yaml")).toBe(PIPELINE.replace("out.csv", "mine.csv"));
});

test("a run shows its rates, outlives its tab, and stops", async ({ user, project, page }) => {
  project.write(
    "a.yaml",
    "decant: 1\nsteps:\n  - generate: {count: 999999999999, fields: n}\n  - filter: n = 'x'\n",
  );
  await user.open("a.yaml");
  await user.press("Run");
  await expect(page.locator(".hop-label")).toContainText("/s");
  await page.reload();
  await user.press("Stop");
  await user.expectRun("Stopped");
});

import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { test } from "./user";

test("builds the job that loads the rows of max(hiredate) from an empty canvas", async ({
  user,
  project,
  page,
}) => {
  project.sql(
    "hr.db",
    "CREATE TABLE emp (id integer, name text, hiredate date)",
    "INSERT INTO emp VALUES (1, 'Ada', '2015-10-21'), (2, 'Bob', '2015-10-22'), (3, 'Cy', '2015-10-22')",
  );
  await user.create("transformation", "latest");
  await user.drag("Read table", 100, 120);
  await user.press("New connection");
  await user.type("Name", "hr");
  await (await user.field("Kind")).selectOption("SQLite");
  await user.type("File", "hr.db");
  await user.press("Test");
  await expect(user.dialog).toContainText("which has 1 table");
  await user.press("Add connection");
  await expect(user.dialog).toBeHidden();
  await user.type("SQL", "SELECT max(hiredate) AS latest FROM emp");
  await page.keyboard.press("Control+Enter");
  await expect(user.results.getByRole("cell", { name: "2015-10-22" })).toBeVisible();
  await user.drag("Set variables", 320, 120);
  await user.join("Read table", "Set variables");
  await user.press("Add row");
  await user.type("Name 1", "LATEST");
  await user.pick("Field 1", "latest");
  await user.save();

  await user.create("transformation", "load");
  await user.press("Settings");
  await user.press("Add row");
  await user.type("Name 1", "LATEST");
  await user.drag("Read table", 100, 120);
  await user.pick("Connection", "hr");
  await user.type("SQL", "SELECT * FROM emp WHERE hiredate = '${LATEST}'");
  await (await user.field("Variables")).check();
  await user.drag("Write table", 320, 120);
  await user.join("Read table", "Write table");
  await user.pick("Connection", "hr");
  await user.type("Table", "newest");
  await user.press("Create or alter table…");
  await expect(user.dialog).toContainText("CREATE TABLE");
  await user.press("Run the SQL");
  await expect(user.dialog).toBeHidden();
  await user.save();

  await user.create("job", "main");
  await user.step("Start").click();
  for (const file of ["latest.yaml", "load.yaml"]) {
    await page.keyboard.press("/");
    await page.keyboard.type("transformation\n");
    await user.pick("File", file);
    await (await user.field("File")).blur();
  }
  await user.save();
  await user.press("Run");
  await user.expectRun("Finished");
  expect(project.sql("hr.db", "SELECT name FROM newest")).toEqual([["Bob"], ["Cy"]]);

  await expect(page.getByRole("button", { name: "Open load.yaml" }).first()).toBeVisible();
  await user.step("Transformation 2").dblclick();
  await expect(user.step("Write table")).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Trail" })).toContainText("main.yaml");
});

test("copies three tables with the wizard, and the saved job brings a new row", async ({
  user,
  project,
  page,
}) => {
  const tables = ["customers", "orders", "products"];
  for (const table of [...tables, "secrets"]) {
    project.sql(
      "shop.db",
      `CREATE TABLE ${table} (id integer PRIMARY KEY, name text)`,
      `INSERT INTO ${table} VALUES (1, 'a'), (2, 'b')`,
    );
  }
  project.write("decant.yaml", "decant: 1\nconnections:\n  shop: sqlite:shop.db  # the source\n");
  await user.visit("Copy tables");
  await user.press("shop");
  await user.press("Next");
  await user.press("New connection");
  await user.type("Name", "warehouse");
  await (await user.field("Kind")).selectOption("Any, by its URL");
  await user.type("URL", "sqlite:warehouse.db");
  await user.press("Add connection");
  await expect(user.dialog).toBeHidden();
  await user.press("Next");
  for (const table of tables) await page.getByRole("checkbox", { name: table }).check();
  await user.press("Next");
  await page.getByRole("radio", { name: "Incremental" }).check();
  await expect(page.getByLabel("Cursor of orders")).toHaveValue("id");
  await user.press("Next");
  await user.type("Job name", "nightly");
  await user.press("Save and run");
  await expect(page.getByText("Copied 6 rows of 3 tables")).toBeVisible();
  expect(project.read("decant.yaml")).toContain("# the source\n  warehouse: sqlite:warehouse.db\n");

  project.sql("shop.db", "INSERT INTO orders VALUES (3, 'c')");
  await user.press("Show the saved job");
  await user.press("Run now");
  await expect(page.getByText("Copied 1 row of 3 tables")).toBeVisible();
  const counts = tables.map((table) => `(SELECT group_concat(name) FROM ${table})`);
  expect(project.sql("warehouse.db", `SELECT ${counts.join()}`)).toEqual([["a,b", "a,b,c", "a,b"]]);
  expect(project.sql("warehouse.db", "SELECT 1 FROM sqlite_master WHERE name = 'secrets'")).toEqual(
    [],
  );
  await expect(page.getByRole("figure").getByRole("img")).toHaveCount(2);

  const orders = page
    .getByRole("table", { name: "Last values" })
    .getByRole("row", { name: "orders" });
  await expect(orders.getByRole("cell").nth(2)).toHaveText("3");
  await user.press("Reset orders");
  await user.type("Value", "1");
  await user.press("Reset to this value");
  await expect(orders.getByRole("cell").nth(2)).toHaveText("1");
});

test("changes one option of a Kettle file, which then runs from the command line", async ({
  user,
  project,
  page,
}) => {
  const original = readFileSync(new URL("files/staff.ktr", import.meta.url), "utf8");
  project.write("staff.ktr", original);
  project.write("staff.csv", "name,salary\n<b>Ada</b>,4000\n");
  await user.open("staff.ktr");
  await expect(page.getByText("<img src=x onerror=alert(1)> Ask René first")).toBeVisible();
  await user.step("Write staff").click();
  await expect(user.results.getByRole("cell", { name: "<b>Ada</b>" })).toBeVisible();
  expect(() => project.read("out.txt")).toThrow();
  await user.type("Separator", "|");
  await user.save();
  expect(project.read("staff.ktr")).toBe(original.replace("<separator>;<", "<separator>|<"));
  project.decant("run", "staff.ktr");
  expect(project.read("out.txt")).toBe("name|salary\n<b>Ada</b>|4000\n");
});

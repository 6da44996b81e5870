import { expect } from "@playwright/test";
import type { ElementType } from "../src/catalog/catalog";
import { titleOf } from "../src/catalog/titles";
import { test } from "./user";

for (const part of ["steps", "entries"] as const) {
  test(`the form of every type of ${part} has a control for each option`, async ({
    user,
    project,
    page,
  }) => {
    test.slow();
    const answer = page.waitForResponse("**/api/catalog");
    await user.visit("Connections");
    const types = ((await (await answer).json()) as Record<string, ElementType[]>)[part] ?? [];
    const items = types.map(({ name, options }, index) => {
      // Without a connection, a step `sql` would be read as a query.
      const values = options.some(({ key }) => key === "connection") ? "connection: none" : "";
      const at = `[${(index % 16) * 48}, ${Math.floor(index / 16) * 48}]`;
      return `  - {name: ${name}, ${name}: {${values}}, ${part === "steps" ? "from" : "on_success"}: [], at: ${at}}\n`;
    });
    project.write("all.yaml", `decant: 1\n${part}:\n${items.join("")}`);
    await user.open("all.yaml");
    expect(types.length).toBeGreaterThan(8);
    for (const { name, options } of types) {
      await user.step(name).dispatchEvent("click");
      await expect(user.inspector.getByLabel(/^Name of the/)).toHaveValue(name);
      const labels = await user.inspector.evaluate((form) =>
        [
          ...form.querySelectorAll(
            ".labelled:has(input, select, button, [contenteditable]) > .labelled-head",
          ),
        ].map((head) => head.textContent.replace(" *", "")),
      );
      expect(labels, name).toEqual(expect.arrayContaining(options.map(({ key }) => titleOf(key))));
    }
  });
}

test("panning 200 steps draws none of them again", async ({ user, project, page }) => {
  const steps = Array.from(
    { length: 200 },
    (_, index) => `  - {pass: {}, at: [${(index % 20) * 112}, ${Math.floor(index / 20) * 96}]}\n`,
  );
  project.write("big.yaml", `decant: 1\nsteps:\n${steps.join("")}`);
  const checked = page.waitForResponse("**/api/news");
  await user.open("big.yaml");
  await checked;
  await expect(page.locator(".react-flow__edge")).toHaveCount(199);
  const viewport = page.locator(".react-flow__viewport");
  const before = await viewport.getAttribute("style");
  const changes = await viewport.evaluateHandle((root) => {
    const seen: MutationRecord[] = [];
    const observer = new MutationObserver((records) => seen.push(...records));
    for (const layer of root.children)
      observer.observe(layer, { subtree: true, attributes: true, childList: true });
    return seen;
  });
  await page.mouse.move(290, 70);
  await page.mouse.down();
  await page.mouse.move(700, 300, { steps: 30 });
  await page.mouse.up();
  expect(await viewport.getAttribute("style")).not.toBe(before);
  expect(await changes.evaluate((seen) => seen.length)).toBe(0);
});

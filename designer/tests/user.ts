import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Project } from "./project";

/** What a user does, with the mouse and the keyboard. */
export class User {
  readonly inspector: Locator;
  readonly dialog: Locator;
  readonly results: Locator;

  constructor(
    readonly page: Page,
    readonly address: string,
  ) {
    this.inspector = page.getByRole("complementary", { name: "Inspector" });
    this.dialog = page.getByRole("dialog");
    this.results = page.getByRole("tabpanel");
  }

  async visit(screen = "Files"): Promise<void> {
    if (this.page.url() === "about:blank") await this.page.goto(this.address);
    await this.page.getByRole("navigation", { name: "Screens" }).getByLabel(screen).click();
  }

  async open(path: string): Promise<void> {
    await this.visit();
    await this.page.getByRole("link", { name: path, exact: true }).click();
    await expect(this.page.getByRole("heading", { name: path })).toBeVisible();
  }

  async create(kind: "job" | "transformation", name: string): Promise<void> {
    await this.visit();
    await this.press(`New ${kind}`);
    await this.type("Name", name);
    await this.press("Create");
    await expect(this.page.getByRole("heading", { name })).toBeVisible();
  }

  /** An open dialog covers the rest. */
  private async front(): Promise<Locator> {
    return (await this.dialog.count()) > 0 ? this.dialog.last() : this.page.locator("body");
  }

  async press(name: string): Promise<void> {
    await (await this.front()).getByRole("button", { name, exact: true }).click();
  }

  async field(label: string): Promise<Locator> {
    return (await this.front())
      .getByLabel(label, { exact: true })
      .and(this.page.locator(":not([role=group])"));
  }

  /** In place of what the field holds. */
  async type(label: string, text: string): Promise<void> {
    await (await this.field(label)).click();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(text);
    await (await this.field(label)).blur();
  }

  /** From the suggestions of a field. */
  async pick(label: string, suggestion: string): Promise<void> {
    await (await this.field(label)).click();
    await this.page.getByRole("listbox").getByText(suggestion, { exact: true }).click();
  }

  step(name: string): Locator {
    return this.page.locator(".react-flow__node").and(this.page.getByLabel(name, { exact: true }));
  }

  /** From the palette to a point of the canvas. */
  async drag(title: string, x: number, y: number): Promise<void> {
    const palette = this.page.getByRole("complementary", { name: "Palette" });
    const item = palette.getByRole("button", { name: title, exact: true });
    await item.dragTo(this.page.locator(".canvas"), { targetPosition: { x, y } });
    await expect(this.inspector.getByLabel(/^Name of the/)).toHaveValue(new RegExp(title));
  }

  /** The view glides after a layout, and to a step that was hidden. */
  async waitForView(): Promise<void> {
    const place = () => this.page.locator(".react-flow__viewport").getAttribute("style");
    await expect(async () => {
      const before = await place();
      await this.page.waitForTimeout(300);
      expect(await place()).toBe(before);
    }).toPass();
  }

  async join(from: string, to: string): Promise<void> {
    await this.waitForView();
    await this.step(from).locator(".source").hover();
    await this.page.mouse.down();
    await this.page.mouse.move(600, 100);
    await this.step(to).hover();
    await this.page.mouse.up();
    await expect(this.page.getByLabel(`Hop from ${from} to ${to}`)).toBeAttached();
  }

  async save(): Promise<void> {
    await this.page.keyboard.press("Control+s");
    await expect(this.page.getByRole("button", { name: "Saved", exact: true })).toBeVisible();
  }

  async expectRun(status: "Finished" | "Failed" | "Stopped"): Promise<void> {
    await expect(this.page.getByRole("status", { name: "Last run" })).toContainText(status);
  }
}

/** Each test also fails if the page throws, or asks anything of another site. */
export const test = base.extend<{ project: Project; user: User }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  project: async ({}, use) => {
    const project = new Project();
    await use(project);
    await project.close();
  },
  user: async ({ page, project }, use) => {
    const address = await project.serve();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on(
      "request",
      (request) => request.url().startsWith(new URL(address).origin) || faults.push(request.url()),
    );
    await use(new User(page, address));
    expect(faults).toEqual([]);
  },
});

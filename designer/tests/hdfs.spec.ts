import { expect } from "@playwright/test";
import { test } from "./user";

// tests/test_designer_in_a_browser.py makes this folder with in/staff.csv and out/, and checks
// what is written there.
const FOLDER = process.env["DECANT_TEST_HDFS_FOLDER"];

test("browses HDFS, reads a file and writes it to another folder @hdfs", async ({ user }) => {
  if (!FOLDER) throw new Error("run this with ./dev test --all -m browser");
  const { username, hostname, port, pathname } = new URL(FOLDER);
  const browseTo = async (folder: string) => {
    await user.press("Connect");
    await user.press(pathname.slice(1));
    await user.press(folder);
  };
  await user.create("transformation", "move");
  await user.drag("Read CSV", 100, 120);
  await user.press("Browse for File");
  await user.press("HDFS");
  await (await user.field("Protocol")).selectOption("webhdfs");
  await user.type("Address", `${username}@${hostname}`);
  await user.type("Port", port);
  await browseTo("in");
  await user.press("staff.csv");
  await user.press("Choose");
  await user.pick("Separator", ";");
  await user.press("Get fields");
  await expect(user.results.getByRole("cell")).toHaveText(["Ada", "4000", "Bob", "100"]);

  await user.drag("Write text", 320, 120);
  await user.join("Read CSV", "Write text");
  await user.press("Browse for File");
  await user.press("HDFS");
  await browseTo("out");
  await expect(user.dialog).toContainText("This folder is empty");
  await user.type("Name", "copy.csv");
  await user.press("Choose");
  await user.press("Run");
  await user.expectRun("Finished");
});

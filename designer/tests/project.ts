import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { DatabaseSync } from "node:sqlite";

const BINARY = process.env["DECANT_BIN"] ?? resolve(import.meta.dirname, "../../build/bin/decant");

/** A folder of one test's own, with a designer on it. */
export class Project {
  private readonly home = mkdtempSync(join(tmpdir(), "decant-designer-"));
  readonly folder = join(this.home, "project");
  private readonly options = {
    cwd: this.folder,
    env: { PATH: process.env["PATH"], HOME: this.home, TZ: "UTC", LC_ALL: "en_US.UTF-8" },
  };
  private server?: ReturnType<typeof spawn>;

  /** Gives the address that it prints. */
  async serve(): Promise<string> {
    mkdirSync(this.folder);
    const server = spawn(BINARY, ["ui", "--port", "0", "--no-browser"], this.options);
    this.server = server;
    const [address] = await once(createInterface(server.stdout), "line");
    return String(address);
  }

  async close(): Promise<void> {
    if (this.server?.kill()) await once(this.server, "exit");
    rmSync(this.home, { recursive: true });
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** Runs statements in a SQLite file, and gives the rows of the last. */
  sql(file: string, ...statements: string[]): unknown[][] {
    const database = new DatabaseSync(join(this.folder, file));
    const results = statements.map((statement) => database.prepare(statement).all());
    database.close();
    return (results.at(-1) ?? []).map(Object.values);
  }

  /** Throws unless it exits with 0. */
  decant(...words: string[]): string {
    return execFileSync(BINARY, words, { ...this.options, encoding: "utf8", stdio: "pipe" });
  }
}

import { call } from "../api/client";
import { checkAgain } from "../checking/useCheck";
import type { Connection, Drawing, Edit } from "../document/drawing";
import { fetchFile } from "../document/wire";

/** By Kettle's names for them. */
export const DATABASES: Record<string, { title: string; port: string }> = {
  POSTGRESQL: { title: "PostgreSQL", port: "5432" },
  MYSQL: { title: "MySQL", port: "3306" },
  MARIADB: { title: "MariaDB", port: "3306" },
  SQLITE: { title: "SQLite", port: "" },
  ORACLE: { title: "Oracle", port: "1521" },
  MSSQLNATIVE: { title: "SQL Server", port: "1433" },
  REDSHIFT: { title: "Redshift", port: "5439" },
};

export const NO_CONNECTION: Connection = {
  name: "",
  url: "",
  type: "",
  access: "",
  server: "",
  port: "",
  database: "",
  user: "",
  password: "",
  server_name: "",
  attributes: [],
};

export function summaryOf({ url, type, server, port, database }: Connection): string {
  const place = [server && (port ? `${server}:${port}` : server), database]
    .filter(Boolean)
    .join("/");
  return url || [DATABASES[type]?.title ?? type, place].filter(Boolean).join(" · ");
}

/** In place of `old`, or else as a new one. */
export function withConnection(
  drawing: Drawing,
  old: Connection | undefined,
  connection: Connection,
): Drawing {
  const revised = drawing.connections.map((each) => (each === old ? connection : each));
  return { ...drawing, connections: old ? revised : [...revised, connection] };
}

/** decant.yaml, whose connections every file of the folder can use. */
export async function openProject(): Promise<Edit> {
  return (await fetchFile("decant.yaml")).edit;
}

export async function saveProject(project: Edit, drawing: Drawing): Promise<void> {
  await call("save", { ...project, drawing });
  checkAgain();
}

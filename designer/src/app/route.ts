import { useSyncExternalStore } from "react";

const SCREENS = ["files", "edit", "connections", "copy", "saved"] as const;

export interface Route {
  screen: (typeof SCREENS)[number];
  /** Of the file or the saved job. */
  name?: string;
  /** The files from which this one was entered. */
  trail?: string[];
}

export function linkTo({ screen, name, trail = [] }: Route): string {
  const query = new URLSearchParams(trail.map((each) => ["from", each]));
  if (name) query.set("name", name);
  return `#/${screen}${query.size > 0 ? `?${query}` : ""}`;
}

function routeOf(hash: string): Required<Route> {
  const [path, rest] = hash.split("?");
  const query = new URLSearchParams(rest);
  const screen = SCREENS.find((each) => path === `#/${each}`) ?? "files";
  return { screen, name: query.get("name") ?? "", trail: query.getAll("from") };
}

export function go(route: Route): void {
  location.hash = linkTo(route);
}

/** From the open file into one that it calls. */
export function goInto(path: string): void {
  const { name, trail } = routeOf(location.hash);
  if (path !== name) go({ screen: "edit", name: path, trail: [...trail, name] });
}

function watch(onChange: () => void): () => void {
  window.addEventListener("hashchange", onChange);
  return () => window.removeEventListener("hashchange", onChange);
}

export function useRoute(): Required<Route> {
  return routeOf(useSyncExternalStore(watch, () => location.hash));
}

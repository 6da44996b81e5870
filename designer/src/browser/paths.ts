import type { Edit } from "../document/drawing";

export const isUrl = (path: string) => path.includes("://");

export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** Each folder from the root down to this one, which ends in a slash. */
export function crumbsOf(folder: string): { name: string; path: string }[] {
  const root = /^(\w+:\/\/[^/]*)?\//.exec(folder)?.[0] ?? "/";
  const names = folder.slice(root.length).split("/").filter(Boolean);
  const below = names.map((name, index) => ({
    name,
    path: `${root}${names.slice(0, index + 1).join("/")}/`,
  }));
  return [{ name: isUrl(root) ? root.slice(0, -1) : "/", path: root }, ...below];
}

/** How a file names a path so that the project can move: from its own folder, where both are in `root`. */
export function asWritten(path: string, root: string, edit: Edit): string {
  if (!path.startsWith(`${root}/`)) return path;
  const from = folderOf(edit.path).split("/").filter(Boolean);
  const to = path
    .slice(root.length + 1)
    .split("/")
    .filter(Boolean);
  while (from.length > 0 && from[0] === to[0]) {
    from.shift();
    to.shift();
  }
  const steps = [...from.map(() => ".."), ...to];
  // With Kettle's behaviour, a relative path would start from the working folder.
  if (edit.drawing.kettleBehaviour) steps.unshift("${Internal.Entry.Current.Directory}");
  return steps.join("/") || ".";
}

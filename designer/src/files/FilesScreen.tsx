import { Folder, Plus, SearchX, Waypoints, Workflow } from "lucide-react";
import { useState } from "react";
import { useLoad } from "../api/useLoad";
import { linkTo } from "../app/route";
import { folderOf } from "../browser/paths";
import { Button } from "../ui/Button";
import { Empty, Loaded } from "../ui/Empty";
import { Screen } from "../ui/Screen";
import { matches, SearchBox } from "../ui/SearchBox";
import { fetchFolder, type ListedFile } from "./folder";
import { NewFileDialog } from "./NewFileDialog";
import { Samples } from "./Samples";
import "./files.css";

function FileCard({ file: { path, kind, unsaved } }: { file: ListedFile }) {
  const Icon = kind === "job" ? Workflow : Waypoints;
  return (
    <a
      className="card file-card"
      href={linkTo({ screen: "edit", name: path })}
      aria-label={path}
      title={path}
    >
      <span className={`type-icon ${kind}`}>
        <Icon size={18} strokeWidth={1.8} />
      </span>
      <span className="grow two-lines">
        <b>{path.slice(folderOf(path).length)}</b>
        <small>
          {/\.ya?ml$/i.test(path) ? "YAML" : "Kettle"} {kind}
        </small>
      </span>
      {unsaved && <span className="badge running">Unsaved</span>}
    </a>
  );
}

function FileGroups({ files }: { files: ListedFile[] }) {
  const groups = [...Map.groupBy(files, ({ path }) => folderOf(path))].sort(([left], [right]) =>
    left.localeCompare(right),
  );
  if (groups.length === 0) return <Empty icon={SearchX} title="No file matches" />;
  return groups.map(([folder, members]) => (
    <section key={folder} className="file-group">
      {folder && (
        <h2 className="row">
          <Folder size={14} />
          {folder.slice(0, -1)}
        </h2>
      )}
      <div className="file-cards">
        {members.map((file) => (
          <FileCard key={file.path} file={file} />
        ))}
      </div>
    </section>
  ));
}

export function FilesScreen() {
  const load = useLoad("folder", fetchFolder);
  const [query, setQuery] = useState("");
  const [making, setMaking] = useState<ListedFile["kind"]>();
  const actions = (
    <>
      {!!load.value?.files.length && (
        <SearchBox label="Search files" value={query} onChange={setQuery} />
      )}
      <Button icon={Plus} onClick={() => setMaking("job")}>
        New job
      </Button>
      <Button look="primary" icon={Plus} onClick={() => setMaking("transformation")}>
        New transformation
      </Button>
    </>
  );
  return (
    <Screen title="Files" subtitle={load.value?.path} actions={actions}>
      <Loaded load={load}>
        {({ files }) =>
          files.length === 0 ? (
            <Samples />
          ) : (
            <FileGroups files={files.filter(({ path }) => matches(path, query))} />
          )
        }
      </Loaded>
      {making && <NewFileDialog kind={making} onClose={() => setMaking(undefined)} />}
    </Screen>
  );
}

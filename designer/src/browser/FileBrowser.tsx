import { ChevronRight, File, Folder, FolderOpen, Server } from "lucide-react";
import { Fragment, useState } from "react";
import { type Listing, task } from "../api/tasks";
import { useLoad } from "../api/useLoad";
import type { Edit } from "../document/drawing";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/Empty";
import { count, fileSize, moment } from "../ui/format";
import { Segmented } from "../ui/Segmented";
import { HdfsAddress } from "./HdfsAddress";
import { crumbsOf, isUrl } from "./paths";
import "./browser.css";

const PLACES = ["This machine", "HDFS"] as const;

interface ListProps {
  listing: Listing;
  chosen: string;
  onEnter: (folder: string) => void;
  onChoose: (name: string, isFinal: boolean) => void;
}

function FolderList({ listing: { folder, files, more }, chosen, onEnter, onChoose }: ListProps) {
  const visible = files.filter(({ name }) => !name.startsWith("."));
  return (
    <>
      <nav className="crumbs" aria-label="Folders">
        {crumbsOf(folder).map(({ name, path }, index) => (
          <Fragment key={path}>
            {index > 0 && <ChevronRight size={12} />}
            <Button look="quiet" small onClick={() => onEnter(path)}>
              {name}
            </Button>
          </Fragment>
        ))}
      </nav>
      <div className="folder-files">
        {visible.map(({ name, isFolder, size, modified }) => (
          <button
            key={name}
            type="button"
            className="list-row"
            aria-label={name}
            aria-current={name === chosen}
            onClick={() => (isFolder ? onEnter(`${folder}${name}/`) : onChoose(name, false))}
            onDoubleClick={() => !isFolder && onChoose(name, true)}
          >
            {isFolder ? (
              <Folder size={16} className="accent" />
            ) : (
              <File size={16} className="muted" />
            )}
            <span className="grow">{name}</span>
            <small>{isFolder ? "" : fileSize(size)}</small>
            <small className="modified">{moment(modified)}</small>
          </button>
        ))}
        {visible.length === 0 && <Empty icon={FolderOpen} title="This folder is empty" />}
        {more > 0 && <p className="padded muted">And {count(more)} more. Type the name below.</p>}
      </div>
    </>
  );
}

interface Props {
  /** Where to begin, as the file of `edit` would read it. */
  near: string;
  edit?: Edit;
  wantsFolder: boolean;
  onPick: (path: string) => void;
  onClose: () => void;
}

/** Picks a file or a folder on this machine or in HDFS. The file may be one that is not there yet. */
export function FileBrowser({ near, edit, wantsFolder, onPick, onClose }: Props) {
  const ownFolder = edit?.drawing.kettleBehaviour ? "${Internal.Entry.Current.Directory}" : ".";
  const [place, setPlace] = useState<(typeof PLACES)[number]>(
    isUrl(near) ? "HDFS" : "This machine",
  );
  const [path, setPath] = useState<string | null>(near || ownFolder);
  const [name, setName] = useState("");
  const load = useLoad(path, (signal) => task("browse", { path: path ?? "", edit }, { signal }));
  const folder = load.loading ? undefined : load.value?.folder;
  const pick = (chosen: string) =>
    folder && onPick(chosen ? folder + chosen : folder.replace(/(?<=[^/])\/$/, ""));
  const enter = (next: string | null) => {
    setName("");
    if (next === path) load.reload();
    setPath(next);
  };
  return (
    <Dialog
      title={wantsFolder ? "Choose a folder" : "Choose a file"}
      width={680}
      onClose={onClose}
      onSubmit={() => pick(name)}
      aside={
        <input
          className="file-name"
          aria-label="Name"
          placeholder={wantsFolder ? "A new folder's name" : "File name"}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      }
      actions={
        <Button look="primary" type="submit" disabled={!folder}>
          {name ? "Choose" : "Choose this folder"}
        </Button>
      }
    >
      <div className="row">
        <Segmented
          label="Place"
          choices={PLACES}
          value={place}
          onChange={(next) => {
            setPlace(next);
            enter(next === "HDFS" ? null : ownFolder);
          }}
        />
        {place === "HDFS" && (
          <HdfsAddress near={isUrl(near) ? near : ""} busy={load.loading} onConnect={enter} />
        )}
      </div>
      <div className="file-browser" aria-busy={load.loading}>
        {path === null && (
          <Empty icon={Server} title="Connect to a cluster">
            <p>Give the name node's address and port.</p>
          </Empty>
        )}
        <Loaded load={load}>
          {(listing) => (
            <FolderList
              listing={listing}
              chosen={name}
              onEnter={enter}
              onChoose={(chosen, isFinal) => (isFinal ? pick(chosen) : setName(chosen))}
            />
          )}
        </Loaded>
        {load.error && place === "This machine" && (
          <div className="padded">
            <Button onClick={() => enter(ownFolder)}>Go to the project's folder</Button>
          </div>
        )}
      </div>
    </Dialog>
  );
}

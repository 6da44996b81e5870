import { FolderOpen } from "lucide-react";
import { useState } from "react";
import { useEdit } from "../document/store";
import { useFolder } from "../files/folder";
import { Button } from "../ui/Button";
import { Suggest } from "../ui/Suggest";
import { FileBrowser } from "./FileBrowser";
import { asWritten } from "./paths";

interface Props {
  label: string;
  role: "path" | "folder" | "document";
  value: string;
  variables: string[];
  onChange: (value: string) => void;
}

export function PathControl({ role, ...props }: Props) {
  const edit = useEdit();
  const { path: root, files } = useFolder();
  const [browsing, setBrowsing] = useState(false);
  const pipelines = (role === "document" ? files : [])
    .filter(({ path }) => path !== edit.path)
    .map(({ path, kind }) => ({
      value: asWritten(`${root}/${path}`, root, edit),
      label: path,
      detail: kind,
    }));
  return (
    <div className="with-button">
      <Suggest {...props} suggestions={pipelines} />
      <Button
        look="quiet"
        small
        icon={FolderOpen}
        label={`Browse for ${props.label}`}
        onClick={() => setBrowsing(true)}
      />
      {browsing && (
        <FileBrowser
          near={props.value}
          edit={edit}
          wantsFolder={role === "folder"}
          onClose={() => setBrowsing(false)}
          onPick={(path) => {
            setBrowsing(false);
            props.onChange(asWritten(path, root, edit));
          }}
        />
      )}
    </div>
  );
}

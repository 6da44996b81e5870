import { ReactFlowProvider } from "@xyflow/react";
import { FileX2 } from "lucide-react";
import { useEffect, useState } from "react";
import { useLoad } from "../api/useLoad";
import { go } from "../app/route";
import { Canvas } from "../canvas/Canvas";
import { useChecking } from "../checking/useCheck";
import { Dock } from "../dock/Dock";
import { openFile, refreshFile } from "../document/persistence";
import { select, useDocument, useEdit } from "../document/store";
import { fetchFolder } from "../files/folder";
import { FilePanel } from "../inspector/FilePanel";
import { Inspector } from "../inspector/Inspector";
import { Palette } from "../palette/Palette";
import { Button } from "../ui/Button";
import { Empty, Spinner } from "../ui/Empty";
import { Problem } from "../ui/Notice";
import { toast } from "../ui/toasts";
import { Toolbar } from "./Toolbar";
import { useEditingKeys } from "./useEditingKeys";
import "./editor.css";

function Workbench({ trail }: { trail: string[] }) {
  const { path, drawing, syntax } = useEdit();
  const hasSelection = useDocument(({ selection }) => selection.length > 0);
  const [wantsSettings, setWantsSettings] = useState(false);
  if (hasSelection && wantsSettings) setWantsSettings(false);
  useChecking();
  useEditingKeys();
  useEffect(() => {
    const refresh = () => void refreshFile().catch(() => undefined);
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, []);
  const toggleSettings = () => {
    select();
    setWantsSettings(!wantsSettings);
  };
  return (
    <main className="editor">
      <title>{`${path} · decant`}</title>
      <Toolbar trail={trail} onSettings={toggleSettings} />
      <div className="editor-body">
        <div className="editor-work">
          <div className="editor-drawing">
            <Palette kind={drawing.kind} syntax={syntax} />
            <Canvas />
          </div>
          <Dock />
        </div>
        {wantsSettings ? <FilePanel onClose={toggleSettings} /> : <Inspector />}
      </div>
    </main>
  );
}

/** `trail` lists the files from which this one was entered. */
export function Editor({ path, trail }: { path: string; trail: string[] }) {
  const { loading, error } = useLoad(path, async () => {
    fetchFolder().catch(() => undefined);
    if (await openFile(path)) toast("Your unsaved changes are back");
  });
  if (loading) return <Spinner />;
  if (error) {
    return (
      <Empty icon={FileX2} title={`${path} cannot be opened`}>
        <Problem problem={error} located />
        <Button onClick={() => go({ screen: "files" })}>Back to the files</Button>
      </Empty>
    );
  }
  return (
    <ReactFlowProvider>
      <Workbench trail={trail} />
    </ReactFlowProvider>
  );
}

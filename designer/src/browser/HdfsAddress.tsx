import { Plug } from "lucide-react";
import { useState } from "react";
import { Button } from "../ui/Button";

const USUAL_PORTS = { hdfs: "8020", webhdfs: "9870" };
const REMEMBERED = "hdfs-address";

interface Props {
  /** A URL to start from; otherwise the one that was last used. */
  near: string;
  busy: boolean;
  onConnect: (root: string) => void;
}

export function HdfsAddress({ near, busy, onConnect }: Props) {
  const known = /^(\w+):\/\/([^/]*?)(?::(\d+))?\//.exec(
    near || (localStorage.getItem(REMEMBERED) ?? ""),
  );
  const [scheme, setScheme] = useState<keyof typeof USUAL_PORTS>(
    known?.[1] === "webhdfs" ? "webhdfs" : "hdfs",
  );
  const [host, setHost] = useState(known?.[2] ?? "");
  const [port, setPort] = useState(known?.[3] ?? "");
  const connect = () => {
    if (host.trim() === "") return;
    const root = `${scheme}://${host.trim()}:${port.trim() || USUAL_PORTS[scheme]}/`;
    localStorage.setItem(REMEMBERED, root);
    onConnect(root);
  };
  return (
    <div
      className="hdfs-address"
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        connect();
      }}
    >
      <select
        aria-label="Protocol"
        value={scheme}
        onChange={({ target }) => setScheme(target.value === "hdfs" ? "hdfs" : "webhdfs")}
      >
        {Object.keys(USUAL_PORTS).map((each) => (
          <option key={each} value={each}>
            {each}://
          </option>
        ))}
      </select>
      <input
        aria-label="Address"
        placeholder="Name node"
        value={host}
        onChange={({ target }) => setHost(target.value)}
      />
      <input
        aria-label="Port"
        placeholder={USUAL_PORTS[scheme]}
        inputMode="numeric"
        value={port}
        onChange={({ target }) => setPort(target.value)}
      />
      <Button icon={Plug} busy={busy} disabled={host.trim() === ""} onClick={connect}>
        Connect
      </Button>
    </div>
  );
}

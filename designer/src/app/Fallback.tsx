import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Empty";

/** Stands in for a screen that has crashed. */
export class Fallback extends Component<{ children: ReactNode }, { fault?: string }> {
  state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { fault: String(error) };
  }

  render() {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <Empty icon={Bug} title="The designer ran into a fault">
        <p>{this.state.fault}. Unsaved changes are kept.</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}

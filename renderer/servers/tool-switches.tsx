import type { ReactNode } from 'react';
import { tokensOf } from '../../preload/contract/control-words';
import type { ControlState } from '../../preload/contract/controls';
import type { Tool } from '../../preload/contract/servers';
import { core } from '../core';
import { useControls } from '../gateway/store';
import { Switch } from '../ui/field';
import { showError } from '../ui/toast';
import styles from './explorer.module.css';
import { roughly } from './tokens';

function disabledIn(controls: ControlState | null, server: string): string[] {
  const byServer = controls?.disabledTools ?? {};
  return (Object.hasOwn(byServer, server) && byServer[server]) || [];
}

function switchTools(server: string, tools: string[], on: boolean): void {
  core.call('controls.switchTools', { server, tools, on, from: 'window' }).catch(showError);
}

/** Whether clients are offered a tool. The explorer can call it either way. */
export function ToolSwitch({ server, tool }: { server: string; tool: string }): ReactNode {
  // Only its own state, so that one switch does not redraw hundreds.
  const isOff = useControls((controls) => disabledIn(controls, server).includes(tool));
  return (
    <Switch
      aria-label={`Offer ${tool} to clients`}
      title="Offer this tool to clients"
      checked={!isOff}
      onChange={(on) => switchTools(server, [tool], on)}
    />
  );
}

/** What the listed tools cost, and one switch for all of them. */
export function ToolTotals({ server, tools }: { server: string; tools: Tool[] }): ReactNode {
  const disabled = new Set(disabledIn(useControls(), server));
  const offered = tools.filter(({ name }) => !disabled.has(name));
  const tokens = offered.reduce((sum, tool) => sum + tokensOf(tool), 0);
  const names = tools.map(({ name }) => name);

  return (
    <div className={styles.totals}>
      <p>
        {offered.length} of {tools.length} on, {roughly(tokens)} tokens
      </p>
      <Switch
        aria-label="Offer the listed tools to clients"
        title="Offer the listed tools to clients"
        checked={offered.length > 0}
        onChange={(on) => switchTools(server, names, on)}
      />
    </div>
  );
}

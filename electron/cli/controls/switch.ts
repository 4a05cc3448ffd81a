import type { CoreClient } from '../../../preload/contract';
import { toolLabel } from '../../../preload/contract/control-words';
import { PerchError } from '../../../preload/contract/errors';
import { withCore } from '../core';
import { type JsonOption, report } from '../output';

export async function runSwitch(
  position: 'on' | 'off' | undefined,
  labels: string[],
  options: JsonOption,
): Promise<void> {
  if (position && labels.length === 0) {
    throw new PerchError('invalid_input', `Name the tools to switch ${position}, as SERVER/TOOL.`);
  }
  const byServer = groupByServer(labels);

  const { disabledTools } = await withCore(async (core) => {
    if (position === 'off') {
      for (const [server, tools] of byServer) await assertOffered(core, server, tools);
    }
    for (const [server, tools] of byServer) {
      await core.call('controls.switchTools', {
        server,
        tools,
        on: position === 'on',
        from: 'CLI',
      });
    }
    return core.call('controls.get');
  });

  const off = Object.entries(disabledTools).flatMap(([server, tools]) =>
    tools.map((tool) => toolLabel({ server, tool })),
  );
  report(options, { off }, () =>
    off.length > 0 ? ['Switched off:', ...off].join('\n  ') : 'Every tool is on.',
  );
}

function groupByServer(labels: string[]): Map<string, string[]> {
  const byServer = new Map<string, string[]>();
  for (const label of labels) {
    const [server, tool] = label.split(/\/(.*)/s);
    if (!server || !tool) {
      throw new PerchError('invalid_input', `Write ${label} as SERVER/TOOL.`);
    }
    byServer.getOrInsert(server, []).push(tool);
  }
  return byServer;
}

/** A misspelt name would leave the real tool on, with the user sure that it is off. */
async function assertOffered(core: CoreClient, server: string, tools: string[]): Promise<void> {
  const offered = await core.call('servers.tools', { server });
  const unknown = tools.find((tool) => !offered.some(({ name }) => name === tool));
  if (unknown === undefined) return;
  throw new PerchError(
    'unknown_tool',
    `${server} has no tool named ${unknown}. See \`perch inspect ${server}\`.`,
  );
}

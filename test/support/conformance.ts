import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import type { Outside } from './mcp';
import { ROOT } from './perch';

const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance');
const PRELOAD = new URL('conformance-preload.mjs', import.meta.url).href;

/** The command of the server that the suite's server scenarios expect. */
export function conformanceServer(era: 'legacy' | 'modern'): string[] {
  return [process.execPath, join(ROOT, 'test/support/conformance-server.mjs'), era];
}

/** The scenarios that a revision of the protocol requires of one side. */
export function requiredScenarios(revision: string, side: 'client' | 'server'): string[] {
  const requirements = fs.readFileSync(join(SUITE, `requirements/${revision}.yaml`), 'utf8');
  const [, listed] = new RegExp(`^${side}:\\n((?: {2}- .*\\n)+)`, 'm').exec(requirements);
  return listed.match(/(?<=- ).*/g);
}

export async function runSuite(outside: Outside, args: string[], env = {}) {
  const suite = spawn(
    process.execPath,
    ['--import', PRELOAD, join(SUITE, 'dist/index.js'), ...args],
    { cwd: ROOT, env: { PATH: process.env.PATH, ...env } },
  );
  outside.onDispose(() => suite.kill());
  const [printed, errors, [code]] = await Promise.all([
    text(suite.stdout),
    text(suite.stderr),
    once(suite, 'exit'),
  ]);

  const report = stripVTControlCharacters(printed + errors);
  return { code, report, passed: (scenario: string) => report.includes(`✓ ${scenario}:`) };
}

import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { type BuildOptions, build as bundleScripts } from 'rolldown';
import { build as bundlePage } from 'vite';
import manifest from '../package.json';
import { ROOT } from './commands';
import { Licences } from './licences';

const DIST = join(ROOT, 'dist');
const licences = new Licences();

/** CommonJS starts faster than ES modules, and is all that a sandboxed preload can load. */
function scripts(input: Record<string, string>, builtAt = 0): BuildOptions {
  return {
    cwd: ROOT,
    input,
    platform: 'node',
    // Only native modules are dependencies; everything else is bundled.
    external: ['electron', 'original-fs', ...Object.keys(manifest.dependencies)],
    resolve: {
      mainFields: ['module', 'main'],
      // Its "module" field names a file that it does not ship.
      alias: { '@xterm/headless': '@xterm/headless/lib-headless/xterm-headless.js' },
    },
    // Left as a warning, an import that is not found would only fail on a user's machine.
    onLog: (level, log, report) => report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
    plugins: [licences.plugin],
    moduleTypes: { '.py': 'text', '.R': 'text' },
    transform: { define: { BUILT_AT: String(builtAt) } },
    output: {
      dir: DIST,
      format: 'cjs',
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: 'chunks/[name]-[hash].cjs',
    },
  };
}

export async function bundle(): Promise<void> {
  rmSync(DIST, { recursive: true, force: true });
  const builtAt = Date.now();
  const cli = scripts({ cli: 'electron/cli/index.ts' }, builtAt);
  await Promise.all([
    // Agents run this constantly. Sharing chunks with the others would cut it into a dozen files,
    // and minified it is parsed sooner.
    bundleScripts({ ...cli, output: { ...cli.output, minify: true } }),
    bundleScripts(
      scripts(
        {
          core: 'electron/core/headless.ts',
          main: 'electron/main/index.ts',
          'clients-worker': 'electron/clients/worker.ts',
          'index-worker': 'electron/sessions/index/worker.ts',
          'sql-worker': 'electron/workbench/workers/sql.ts',
        },
        builtAt,
      ),
    ),
    // These two must each be one file: the daemon is copied, and a preload cannot require.
    // They carry no build time, which would make every running daemon look outdated.
    bundleScripts(scripts({ daemon: 'electron/pty/daemon/index.ts' })),
    bundleScripts(scripts({ preload: 'preload/bridge.ts' })),
    bundlePage({
      root: join(ROOT, 'renderer'),
      base: './',
      configFile: false,
      logLevel: 'warn',
      plugins: [react(), licences.plugin],
      build: {
        outDir: join(DIST, 'renderer'),
        emptyOutDir: true,
        assetsInlineLimit: 0,
        reportCompressedSize: false,
      },
    }),
  ]);
  chmodSync(join(DIST, 'cli.cjs'), 0o755);
  writeFileSync(join(DIST, 'licences.txt'), licences.text());
  await addInstallableParts();
}

/** What a browser needs to install the page as an app. It comes last: Vite empties the folder. */
async function addInstallableParts(): Promise<void> {
  const folder = join(DIST, 'renderer');
  for (const icon of ['icon.png', 'window.png']) {
    copyFileSync(join(ROOT, 'build/icons', icon), join(folder, icon));
  }
  await bundleScripts({
    cwd: ROOT,
    input: 'renderer/service-worker/index.ts',
    // A browser takes a new worker, and so a new offline shell, only when its bytes differ.
    transform: { define: { BUILT_AT: String(Date.now()) } },
    output: { file: join(folder, 'service-worker.js'), format: 'iife' },
  });
}

import { existsSync, type FSWatcher, realpathSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../preload/contract/errors';
import type { Notices } from '../notices';
import type { Paths } from '../paths';
import { Signal } from '../signal';
import { recordConfigFile } from './chosen-file';
import { defaultSettings, type Loaded, loadSettings, readGlobalFile } from './load';
import type { Settings } from './schema';

/** An editor empties a file before it writes the new content. */
const SETTLE_MS = 50;

/** The settings of a running core, kept in step with config.toml. */
export class Config {
  readonly changed = new Signal<Settings>();
  /** The last valid global settings. */
  current = defaultSettings();
  private readonly watchers: FSWatcher[];
  /** The file's text, while that is known to match `current`. */
  private checkedText: string | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly paths: Paths,
    private readonly notices: Notices,
  ) {
    recordConfigFile(paths);
    // A dotfile manager makes the file a link, and edits then happen in another folder.
    const target = existsSync(paths.config) ? realpathSync(paths.config) : paths.config;
    this.watchers = [...new Set([paths.config, target])]
      .filter((file) => existsSync(dirname(file)))
      .map((file) => this.watch(file));
    this.reload();
  }

  /**
   * Reads the files afresh, and throws if one is invalid. Whatever starts a process uses this: falling
   * back to defaults would run it without the user's wrapper or proxy.
   */
  load(directory?: string): Loaded {
    return loadSettings(this.paths, directory);
  }

  /**
   * Catches up with an edit that the watcher has yet to report, and throws if the file is invalid. Each
   * bridge and `perch run` comes through here, so a file that has not changed is not parsed.
   */
  refresh(): void {
    const text = readGlobalFile(this.paths);
    if (text === this.checkedText) return;
    if (!isDeepStrictEqual(this.load().settings, this.current)) this.reload();
    this.checkedText = text;
  }

  reload(): void {
    this.checkedText = undefined;
    const previous = this.current;
    try {
      this.current = this.load().settings;
      this.notices.clear('config');
    } catch (error) {
      this.notices.raise({ kind: 'config', level: 'error', message: messageOf(error) });
    }
    if (!isDeepStrictEqual(previous, this.current)) this.changed.emit(this.current);
  }

  close(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers) watcher.close();
  }

  private watch(file: string): FSWatcher {
    return watch(dirname(file), (_event, name) => {
      if (name !== basename(file)) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.reload(), SETTLE_MS);
    });
  }
}

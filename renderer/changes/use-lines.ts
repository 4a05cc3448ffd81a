import { useEffect, useState } from 'react';
import type { ChangedFile } from '../../preload/contract/changes';
import { messageOf } from '../../preload/contract/errors';
import { type Lines, readLines } from './lines';
import { fetchPatch } from './patches';

const MAX_KEPT_FILES = 100;

/** A file that is only scrolled past is not fetched. */
const PASSING_MS = 30;
const SCROLL_LASTS_MS = 200;

export interface Comparison {
  sessionId: string;
  base: string | undefined;
}

interface Read extends Lines {
  stamp: string;
}

/** The latest, last, so that a file that scrolls back into view has its height at once. */
const kept = new Map<string, Read>();

let scrolledAt = -Infinity;

export function noteScroll(): void {
  scrolledAt = performance.now();
}

/** A file's lines. Once it has changed, the old ones stay until the new are in. */
export function useLines({ sessionId, base }: Comparison, file: ChangedFile): Lines | undefined {
  const { path, from, stamp } = file;
  const key = JSON.stringify([sessionId, path]);
  const [read, setRead] = useState(kept.get(key));

  useEffect(() => {
    let isCurrent = true;

    async function load(): Promise<void> {
      const paths = from ? [from, path] : [path];
      const patch = await fetchPatch(sessionId, base, paths);
      if (!isCurrent) return;
      const fresh = { ...readLines(path, patch), stamp };
      keep(key, fresh);
      setRead(fresh);
    }

    function fail(error: unknown): void {
      if (isCurrent) setRead({ hunks: [], note: messageOf(error), stamp: '' });
    }

    if (kept.get(key)?.stamp === stamp) return setRead(kept.get(key));
    const mayPass = performance.now() - scrolledAt < SCROLL_LASTS_MS;
    const timer = setTimeout(() => load().catch(fail), mayPass ? PASSING_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key, sessionId, base, path, from, stamp]);

  return read;
}

function keep(key: string, read: Read): void {
  kept.delete(key);
  kept.set(key, read);
  const [oldest = ''] = kept.keys();
  if (kept.size > MAX_KEPT_FILES) kept.delete(oldest);
}

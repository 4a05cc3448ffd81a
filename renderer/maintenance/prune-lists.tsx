import { type ReactNode, useState } from 'react';
import type { KeptSession, PrunePreview } from '../../preload/contract/maintenance';
import { describeSize } from '../../preload/contract/maintenance-text';
import { PROVIDER_NAMES } from '../../preload/contract/providers';
import { counted } from '../../preload/contract/words';
import { folderName, useShortPath } from '../stores/host';
import { Button } from '../ui/button';
import styles from './maintenance.module.css';

const MAX_TITLE_LENGTH = 200;

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

export function DoomedList({ sessions }: Pick<PrunePreview, 'sessions'>): ReactNode {
  const shortPath = useShortPath();
  const [showsPaths, setShowsPaths] = useState(false);
  if (sessions.length === 0) return null;

  return (
    <div className={styles.doomed}>
      <Button variant="quiet" aria-pressed={showsPaths} onClick={() => setShowsPaths(!showsPaths)}>
        Show files
      </Button>
      <ul aria-label="To delete" className={styles.list}>
        {sessions.map(({ id, title, provider, cwd, updatedAt, bytes, paths }) => (
          <li key={id} className={styles.session}>
            <Title text={title} />
            <span className="muted">{describeSize(bytes)}</span>
            <p className={styles.detail}>
              {PROVIDER_NAMES[provider]} · {folderName(cwd)} · {dateFormat.format(updatedAt)}
            </p>
            {showsPaths && <pre className={styles.paths}>{paths.map(shortPath).join('\n')}</pre>}
          </li>
        ))}
      </ul>
    </div>
  );
}

export function KeptList({ sessions }: { sessions: KeptSession[] }): ReactNode {
  if (sessions.length === 0) return null;
  return (
    <div>
      <h3 className={styles.subheading}>Kept: {counted(sessions.length, 'session')}</h3>
      <ul aria-label="Kept" className={styles.list}>
        {sessions.map(({ id, title, reason }) => (
          <li key={id} className={styles.session}>
            <Title text={title} />
            <p className={styles.detail}>{reason}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Title({ text }: { text: string }): ReactNode {
  const start = text.slice(0, MAX_TITLE_LENGTH);
  return (
    <span className="truncate" title={start}>
      {start}
    </span>
  );
}

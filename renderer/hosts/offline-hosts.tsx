import { ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './offline-hosts.module.css';
import { RetryButton } from './retry-button';
import { useHosts } from './store';

/** A line in the sidebar for each. A banner would resize every terminal whenever a link drops. */
export function OfflineHosts(): ReactNode {
  return useHosts()
    .filter(({ state }) => state === 'offline')
    .map(({ name, problem }) => (
      <div key={name} role="status" className={styles.offline} title={problem ?? undefined}>
        <ServerOff aria-hidden />
        <span className="truncate">{name} is offline</span>
        <RetryButton variant="quiet" name={name} />
      </div>
    ));
}

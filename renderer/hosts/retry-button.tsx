import { type ReactNode, useState } from 'react';
import { core } from '../core';
import { Button } from '../ui/button';
import { showError } from '../ui/toast';

interface RetryButtonProps {
  name: string;
  variant?: 'quiet';
}

export function RetryButton({ name, variant }: RetryButtonProps): ReactNode {
  const [isTrying, setTrying] = useState(false);

  async function retry(): Promise<void> {
    setTrying(true);
    await core.call('hosts.reconnect', { name }).catch(showError);
    setTrying(false);
  }

  return (
    <Button variant={variant} aria-label={`Retry ${name}`} aria-busy={isTrying} onClick={retry}>
      {isTrying ? 'Trying…' : 'Retry'}
    </Button>
  );
}

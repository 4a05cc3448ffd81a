import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { Group, Panel } from 'react-resizable-panels';
import type { Session } from '../../preload/contract/sessions';
import type { Terminal } from '../../preload/contract/terminals';
import { useLayout } from '../stores/layout';
import { useFillIn } from '../stores/sessions';
import { useTerminals } from '../stores/terminals';
import { shellsOf } from '../terminal/actions';
import { Divider } from '../ui/divider';
import { AgentPane, ChangesPane, ConversationPane, ShellPane } from './panes';
import { SessionHeader } from './session-header';
import styles from './session-view.module.css';
import { useIsNarrow } from './use-is-narrow';

/** In less, neither a terminal nor a diff could be read, so the changes take the whole. */
const MIN_WIDTH_FOR_BOTH = 720;

/** One session: its agent or conversation, with its shells underneath. */
export function SessionView({ session, side }: { session: Session; side: number }): ReactNode {
  useFillIn(session);
  const element = useRef<HTMLElement>(null);
  const isNarrow = useIsNarrow(element, MIN_WIDTH_FOR_BOTH);
  const terminals = useTerminals();
  const maximised = useLayout((layout) => layout.maximised);
  const wantsConversation = useLayout((layout) => layout.showsConversation);
  const wantsChanges = useLayout((layout) => layout.showsChanges);
  const hit = useLayout(({ found }) => (found?.sessionId === session.id ? found : null));
  const isFound = hit !== null;

  // Where the changes take the whole, they would cover the hit.
  useEffect(() => {
    if (hit && isNarrow) useLayout.setState({ showsChanges: false });
  }, [hit, isNarrow]);

  const agent = terminals.find(({ id }) => id === session.terminalId);
  const shells = shellsOf(session.id, terminals);
  const maximisedShell = shells.find(({ id }) => id === maximised);
  const isAlone = maximised === session.id;
  const hasChanges = wantsChanges && !isAlone;
  const hasConversationBeside =
    wantsConversation && agent !== undefined && session.provider !== 'shell' && !isAlone;
  // Passing over a search hit must not resize its agent, so the hit takes the terminal's place.
  const showsAgent = agent && (hasConversationBeside || !isFound);

  function activate(): void {
    if (useLayout.getState().side !== side) useLayout.setState({ side });
  }

  return (
    <section
      ref={element}
      aria-label={session.title}
      className={styles.view}
      onFocusCapture={activate}
      onPointerDownCapture={activate}
    >
      <SessionHeader
        session={session}
        side={side}
        showsConversation={hasConversationBeside || isFound}
      />
      {maximisedShell ? (
        <ShellPane shell={maximisedShell} />
      ) : hasChanges && isNarrow ? (
        <ChangesPane session={session} />
      ) : (
        <Group className={styles.panes}>
          <Panel id={`terminals-${side}`} minSize={120}>
            <WithShells side={side} shells={isAlone ? [] : shells}>
              {showsAgent ? (
                <AgentPane session={session} terminal={agent} />
              ) : (
                <ConversationPane session={session} isMain />
              )}
            </WithShells>
          </Panel>
          {hasConversationBeside && (
            <>
              <Divider label="Width of the conversation" />
              <Panel id={`conversation-${side}`} minSize={160} defaultSize="45%">
                <ConversationPane session={session} />
              </Panel>
            </>
          )}
          {hasChanges && (
            <>
              <Divider label="Width of the changes" />
              <Panel id={`changes-${side}`} minSize={200} defaultSize="50%">
                <ChangesPane session={session} />
              </Panel>
            </>
          )}
        </Group>
      )}
    </section>
  );
}

interface WithShellsProps {
  side: number;
  shells: Terminal[];
  children: ReactNode;
}

/** Shells go underneath, because an agent repaints its whole history when its width changes. */
function WithShells({ side, shells, children }: WithShellsProps): ReactNode {
  return (
    <Group orientation="vertical">
      <Panel id={`main-${side}`} minSize={80}>
        {children}
      </Panel>
      {shells.length > 0 && (
        <>
          <Divider label="Height of the shells" />
          <Panel id={`shells-${side}`} minSize={80} defaultSize="34%">
            <Shells shells={shells} />
          </Panel>
        </>
      )}
    </Group>
  );
}

function Shells({ shells }: { shells: Terminal[] }): ReactNode {
  return (
    <Group>
      {shells.map((shell, index) => (
        <Fragment key={shell.id}>
          {index > 0 && <Divider label="Width of the shells" />}
          <Panel id={shell.id} minSize={100}>
            <ShellPane shell={shell} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

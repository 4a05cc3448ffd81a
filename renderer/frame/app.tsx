import { Fragment, type ReactNode, useState } from 'react';
import { Group, Panel, usePanelRef } from 'react-resizable-panels';
import { useConnection } from '../browser/connection';
import { ConnectionBanner } from '../browser/connection-banner';
import { useMenuRequest } from '../commands/menu-request';
import { useIsPhone } from '../phone/is-phone';
import { Sidebar } from '../sidebar/sidebar';
import { activeId, useLayout } from '../stores/layout';
import { useSession, useSessions } from '../stores/sessions';
import { Divider } from '../ui/divider';
import { onDemand } from '../ui/on-demand';
import { Announcer } from './announcer';
import styles from './app.module.css';
import { useHasPainted } from './first-paint';
import { Notices } from './notices';
import { CommandMenu, OVERLAYS, SCREENS, SessionView, Welcome } from './screens';

const PhoneApp = onDemand(async () => (await import('../phone/phone-app')).PhoneApp);

export function App(): ReactNode {
  const isPhone = useIsPhone();
  const hasConnected = useConnection(({ state }) => state !== 'connecting');
  if (!hasConnected) return <ConnectionBanner />;

  return (
    <>
      {isPhone ? <PhoneApp /> : <WideApp />}
      <Overlays />
      <Announcer />
    </>
  );
}

function WideApp(): ReactNode {
  const isHidden = useLayout(({ showsSidebar, screen }) => !showsSidebar && screen === 'sessions');
  // Only a session's header has the button that brings it back.
  const hasSession = useSession(useLayout(activeId)) !== undefined;
  const isSettingUp = useLayout(({ screen }) => screen === 'setup');
  const showsSidebar = (!isHidden || !hasSession) && !isSettingUp;
  const [firstWidth] = useState(useLayout.getState().sidebarWidth);
  const sidebar = usePanelRef();

  function rememberWidth(): void {
    const sidebarWidth = sidebar.current?.getSize().inPixels;
    if (sidebarWidth) useLayout.setState({ sidebarWidth });
  }

  return (
    <Group onLayoutChanged={(_, { isUserInteraction }) => isUserInteraction && rememberWidth()}>
      {showsSidebar && (
        <>
          <Panel
            id="sidebar"
            panelRef={sidebar}
            defaultSize={firstWidth}
            minSize={220}
            maxSize={480}
            groupResizeBehavior="preserve-pixel-size"
          >
            <Sidebar />
          </Panel>
          <Divider label="Sidebar width" />
        </>
      )}
      <Panel id="main" minSize={360}>
        <main className={styles.main}>
          <ConnectionBanner />
          <Notices />
          <CurrentScreen />
        </main>
      </Panel>
    </Group>
  );
}

function CurrentScreen(): ReactNode {
  const Screen = SCREENS[useLayout((layout) => layout.screen)];
  if (!useHasPainted()) return null;
  if (!Screen) return <ShownSessions />;
  return (
    <div data-region className={styles.screen}>
      <Screen />
    </div>
  );
}

function ShownSessions(): ReactNode {
  const shown = useLayout((layout) => layout.shown);
  const activeOnly = useLayout(({ maximised, side }) => (maximised ? side : null));
  const { byId, complete } = useSessions();

  const sides = shown.flatMap((id, side) => {
    const session = byId.get(id);
    return session && (activeOnly ?? side) === side ? { session, side } : [];
  });
  // A session that was on show may be among those still to be found.
  if (sides.length === 0) return (complete || (shown.length === 0 && byId.size > 0)) && <Welcome />;

  return (
    <Group className={styles.screen}>
      {sides.map(({ session, side }, index) => (
        <Fragment key={side}>
          {index > 0 && <Divider label="Width of the two sessions" />}
          <Panel id={`side-${side}`} minSize={180}>
            <SessionView session={session} side={side} />
          </Panel>
        </Fragment>
      ))}
    </Group>
  );
}

function Overlays(): ReactNode {
  const name = useLayout((layout) => layout.overlay);
  const menu = useMenuRequest();
  const Overlay = name && OVERLAYS[name];
  return (
    <>
      {Overlay && <Overlay />}
      {menu && <CommandMenu key={menu.name} {...menu} />}
    </>
  );
}

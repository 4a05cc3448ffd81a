import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useRef, useState } from 'react';
import type { ChangedFile } from '../../preload/contract/changes';
import styles from './changes.module.css';
import { estimateHeight, FileDiff, startsFolded } from './file-diff';
import { type Comparison, noteScroll } from './use-lines';

interface FileListProps {
  comparison: Comparison;
  files: ChangedFile[];
  foldsAll: boolean;
  canOpen: boolean;
}

/** Only the files in view are in the page, and only those have their lines fetched. */
export function FileList({ comparison, files, foldsAll, canOpen }: FileListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const isFolded = (file: ChangedFile): boolean =>
    chosen.get(file.path) ?? (foldsAll || startsFolded(file));

  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    estimateSize(index) {
      const file = files[index];
      return file ? estimateHeight(file, isFolded(file)) : 0;
    },
    overscan: 2,
  });

  return (
    <div ref={scroller} className={styles.scroller} onScroll={noteScroll}>
      <div style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start }) => {
          const file = files[index];
          if (!file) return null;
          // Placed by `top`, since a heading cannot stick inside a transform.
          return (
            <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              <FileDiff
                comparison={comparison}
                file={file}
                canOpen={canOpen}
                isFolded={isFolded(file)}
                onToggle={() => setChosen(new Map(chosen).set(file.path, !isFolded(file)))}
              />
            </div>
          );
        })}
      </div>
    </div>
  );
}

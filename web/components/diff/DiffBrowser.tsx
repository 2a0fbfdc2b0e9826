import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { LIMITS } from '../../../host/contract.ts'
import { Button, ChevronDownIcon, ChevronUpIcon } from '../../dsh/primitives.tsx'
import type { FileToReview } from '../../plan/files-to-review.ts'
import { moveByArrows } from './arrows.ts'
import css from './diff.module.css'
import { FileIndex } from './FileIndex.tsx'
import { LINE_HEIGHT } from './FileLines.tsx'
import { InView } from './InView.tsx'

interface Props {
  files: FileToReview[]
  /** It opens at the file with this path. */
  startAt?: string
  /** The file with this path is drawn even when it is out of view. */
  pinned?: string
  commented?: ReadonlySet<string>
  byOthers?: number
  /** These stand above the first file and below the last. */
  before?: ReactNode
  after?: ReactNode
  children(file: FileToReview, height: number): ReactNode
}

const FRAME_HEIGHT = 90
const CONTEXT_LINES = 6

function heightOf({ added, deleted, status }: FileToReview): number {
  const changed = added + deleted
  if (changed === 0 || changed > LIMITS.diffLinesAtOnce) return FRAME_HEIGHT
  return FRAME_HEIGHT + (changed + (status === 'modified' ? CONTEXT_LINES : -2)) * LINE_HEIGHT
}

/** A list of files beside one scrolling diff, of which only the part in view is drawn. */
export function DiffBrowser({ files, startAt, pinned, commented, byOthers, before, after, children }: Props) {
  const { t } = useTranslation()
  const scroller = useRef<HTMLDivElement>(null)
  const sections = useRef<HTMLDivElement>(null)
  const end = useRef<HTMLDivElement>(null)
  const [jump, setJump] = useState(startAt === undefined ? undefined : { path: startAt, takesFocus: false })
  const [current, setCurrent] = useState(startAt)
  const [showsIndex, setShowsIndex] = useState(false)
  // The files around the target of a jump load and change their height. It stays on top until the user moves on.
  const held = useRef<Element>(undefined)
  const letGo = () => (held.current = undefined)

  useLayoutEffect(() => {
    held.current = sections.current!.children[files.findIndex(({ path }) => path === jump?.path)]
    if (jump?.takesFocus) held.current?.querySelector('button')?.focus({ preventScroll: true })
    const hold = () => held.current?.scrollIntoView()
    hold()
    const observer = new ResizeObserver(hold)
    observer.observe(sections.current!)
    return () => observer.disconnect()
    // oxlint-disable-next-line react/exhaustive-deps -- a new list of files is no reason to jump again.
  }, [jump])

  function followScroll() {
    if (held.current) return
    const top = scroller.current!.scrollTop + LINE_HEIGHT
    const all = [...sections.current!.children] as HTMLElement[]
    setCurrent(files[all.findLastIndex(({ offsetTop }) => offsetTop <= top)]?.path)
  }

  function jumpTo(path: string) {
    setJump({ path, takesFocus: true })
    setCurrent(path)
    setShowsIndex(false)
  }

  function jumpToEnd() {
    held.current = end.current!
    end.current!.focus()
    setShowsIndex(false)
  }

  // Scrolling changes the current file, which must not draw the files again.
  const drawn = useMemo(
    () =>
      files.map((file, index) => (
        <InView
          key={file.path}
          className={css.place}
          estimate={heightOf(file)}
          pinned={file.path === pinned || (jump ? file.path === jump.path : index === 0)}
        >
          {height => children(file, height)}
        </InView>
      )),
    [files, pinned, jump, children],
  )

  return (
    <div className={css.browser} data-shows-index={showsIndex}>
      <div className={css.indexSwitch}>
        <Button
          size="sm"
          aria-expanded={showsIndex}
          icon={showsIndex ? <ChevronUpIcon /> : <ChevronDownIcon />}
          onClick={() => setShowsIndex(!showsIndex)}
        >
          {t('diff.index')}
        </Button>
      </div>
      <FileIndex
        files={files}
        current={files.some(({ path }) => path === current) ? current : undefined}
        commented={commented}
        byOthers={byOthers}
        onJump={jumpTo}
        onJumpToOthers={jumpToEnd}
      />
      <div
        ref={scroller}
        className={css.scroller}
        data-scroller=""
        role="group"
        aria-label={t('diff.label')}
        tabIndex={0}
        onScroll={followScroll}
        onWheel={letGo}
        onPointerDown={letGo}
        onKeyDownCapture={letGo}
        onKeyDown={event => moveByArrows(event, '[data-line]')}
      >
        <div className={css.beside}>{before}</div>
        <div ref={sections}>{drawn}</div>
        <div ref={end} className={css.beside} tabIndex={-1}>
          {after}
        </div>
      </div>
    </div>
  )
}

import { type FormEvent, type KeyboardEvent, memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { UndoFile } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import css from './changes.module.css'

interface Props {
  title: string
  files: UndoFile[]
  ticked: ReadonlySet<string>
  /** Says what a tick does to this file. It is shown beside a file that has a conflict. */
  verbOf(file: UndoFile): string
  onTick(files: UndoFile[], ticked: boolean): void
  /** Says more of why these files are here. */
  children?: ReactNode
}

/** A longer list is one stop for Tab, and the arrow keys move within it. */
const TAB_STOPS = 30

interface RowProps extends Pick<UndoFile, 'path' | 'conflict'> {
  verb: string
  ticked: boolean
  tabbable: boolean
}

// The list hears its rows' changes, so that a tick draws one row again and not thousands.
const heardByList = () => {}

const Row = memo(function Row({ path, conflict, verb, ticked, tabbable }: RowProps) {
  return (
    <li>
      <label className={`${shared.choice} ${css.file} ${css.tickable}`}>
        <input
          type="checkbox"
          value={path}
          aria-label={`${verb}: ${path}`}
          checked={ticked}
          disabled={conflict === 'blocked'}
          tabIndex={tabbable ? undefined : -1}
          onChange={heardByList}
        />
        <bdi className={css.path}>{path}</bdi>
        {conflict && conflict !== 'blocked' && <span className={css.kind}>{verb}</span>}
      </label>
    </li>
  )
})

function moveByArrow(event: KeyboardEvent) {
  if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return
  const row = (event.target as Element).closest('li')
  const next = event.key === 'ArrowDown' ? row?.nextElementSibling : row?.previousElementSibling
  if (!next) return
  event.preventDefault()
  next.querySelector('input')!.focus()
}

/** Files that are ticked one by one or all at once. All are listed, and a long list scrolls. */
export function TickList({ title, files, ticked, verbOf, onTick, children }: Props) {
  const { t } = useTranslation()
  const count = files.filter(({ path }) => ticked.has(path)).length
  const isBlocked = files.every(({ conflict }) => conflict === 'blocked')

  function tickOne(event: FormEvent) {
    const { value, checked } = event.target as HTMLInputElement
    const named = files.filter(({ path }) => path === value)
    onTick(named, checked)
  }

  return (
    <div>
      <label className={`${shared.choice} ${css.tickable}`}>
        <input
          type="checkbox"
          ref={box => void (box && (box.indeterminate = count > 0 && count < files.length))}
          aria-label={t('undo.tickAll', { title })}
          checked={count === files.length}
          disabled={isBlocked}
          onChange={({ target }) => onTick(files, target.checked)}
        />
        <span>
          <span role="heading" aria-level={3} className={css.title}>
            {title}
          </span>
          <span className={`${shared.caption} ${css.tally}`}>
            {t('undo.ticked', { ticked: count, total: files.length })}
          </span>
        </span>
      </label>
      {children && <div className={css.why}>{children}</div>}
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- The events are its checkboxes'. */}
      <ul
        className={`${shared.list} ${css.scrolling} ${css.ticks}`}
        aria-label={title}
        tabIndex={isBlocked ? 0 : undefined}
        onChange={tickOne}
        onKeyDown={moveByArrow}
      >
        {files.map((file, index) => (
          <Row
            key={file.path}
            path={file.path}
            conflict={file.conflict}
            verb={verbOf(file)}
            ticked={ticked.has(file.path)}
            tabbable={index === 0 || files.length <= TAB_STOPS}
          />
        ))}
      </ul>
    </div>
  )
}

import { type ReactNode, useState } from 'react'
import { useTranslation } from 'react-i18next'
import type { UndoFile } from '../../../host/contract.ts'
import shared from '../controls/shared.module.css'
import { TickList } from './TickList.tsx'

export interface Picking {
  ticked: ReadonlySet<string>
  onTick(files: UndoFile[], ticked: boolean): void
}

interface Props extends Picking {
  groups: { title: string; why?: ReactNode; files: UndoFile[] }[]
  verbOf(file: UndoFile): string
}

const SEARCHABLE = 20

const plain = (text: string) => text.normalize().toLowerCase().replaceAll('\\', '/')

/** Groups of files to tick. Among many files, a search narrows each group, and with it what its checkbox ticks. */
export function FilePicker({ groups, ...rest }: Props) {
  const { t } = useTranslation()
  const [search, setSearch] = useState('')
  const total = groups.reduce((sum, { files }) => sum + files.length, 0)
  const sought = plain(search.trim())
  const found = groups
    .map(group =>
      sought ? { ...group, files: group.files.filter(({ path }) => plain(path).includes(sought)) } : group,
    )
    .filter(({ files }) => files.length > 0)
  const shown = found.reduce((sum, { files }) => sum + files.length, 0)
  return (
    <>
      {(total > SEARCHABLE || search !== '') && (
        <input
          type="search"
          className={shared.field}
          aria-label={t('undo.search')}
          placeholder={t('undo.search')}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      {sought && <output className={shared.caption}>{t('undo.found', { shown, total })}</output>}
      {found.map(({ title, why, files }) => (
        <TickList key={title} title={title} files={files} {...rest}>
          {why}
        </TickList>
      ))}
    </>
  )
}

import { useTranslation } from 'react-i18next'
import type { Changes, TestChange } from '../../../host/contract.ts'
import { FileLine } from '../changes/FileLine.tsx'
import { FileList } from '../changes/FileList.tsx'

interface Props {
  title: string
  tests: TestChange[]
  /** The phase's changes, which have the diffs. They are absent until they have been read. */
  changes?: Pick<Changes, 'files' | 'afterFailure'> | null
  /** `afterFailure` asks for the change since the failed check, which the phase's whole diff may hide. */
  onOpen(path: string, afterFailure: boolean): void
}

/** The tests and files of a check that a phase changed, and how. Those that hold the run come first. */
export function TestChanges({ title, tests, changes, onOpen }: Props) {
  const { t } = useTranslation()
  const { files = [], afterFailure = [] } = changes ?? {}
  const open = (path: string) =>
    onOpen(
      path,
      afterFailure.some(file => file.path === path),
    )
  const holdingFirst = tests.toSorted((a, b) => Number(b.holds) - Number(a.holds))
  const listed = [...Map.groupBy(holdingFirst, ({ path }) => path)].map(([path, own]) => ({
    ...([...afterFailure, ...files].find(file => file.path === path) ?? { path, added: 0, deleted: 0 }),
    remark: own.map(({ kind }) => t(`check.tests.kinds.${kind}`)).join(' · '),
  }))
  return (
    <FileList whole title={title} files={listed}>
      {file => <FileLine file={file} remark={file.remark} onOpen={open} />}
    </FileList>
  )
}

import { useTranslation } from 'react-i18next'
import type { ChangedFile, TestChange } from '../../../host/contract.ts'
import { FileLine } from '../changes/FileLine.tsx'
import { FileList } from '../changes/FileList.tsx'

interface Props {
  title: string
  tests: TestChange[]
  /** The phase's changed files, which have the diffs. They are absent until they have been read. */
  files?: ChangedFile[]
  onOpen(path: string): void
}

/** The tests and files of a check that a phase changed, and how. Those that hold the run come first. */
export function TestChanges({ title, tests, files, onOpen }: Props) {
  const { t } = useTranslation()
  const holdingFirst = tests.toSorted((a, b) => Number(b.holds) - Number(a.holds))
  const listed = [...Map.groupBy(holdingFirst, ({ path }) => path)].map(([path, changes]) => ({
    ...(files?.find(file => file.path === path) ?? { path, added: 0, deleted: 0 }),
    remark: changes.map(({ kind }) => t(`check.tests.kinds.${kind}`)).join(' · '),
  }))
  return (
    <FileList whole title={title} files={listed}>
      {file => <FileLine file={file} remark={file.remark} onOpen={onOpen} />}
    </FileList>
  )
}

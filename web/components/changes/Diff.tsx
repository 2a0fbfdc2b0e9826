import { useTranslation } from 'react-i18next'
import { type FileDiff, LIMITS } from '../../../host/contract.ts'
import { DiffView } from '../../dsh/DiffView.tsx'
import { Button } from '../../dsh/primitives.tsx'
import { Notice } from '../controls/Notice.tsx'
import shared from '../controls/shared.module.css'

const permissions = (mode: number) => (mode & 0o7777).toString(8)

/** One file's changed lines, and whatever they do not show. */
export function Diff({ diff, onLoadWhole }: { diff: FileDiff; onLoadWhole(): void }) {
  const { t } = useTranslation()
  const { file, hunks, withheld, modes, notes } = diff
  const load = (
    <Button size="sm" variant="outline" onClick={onLoadWhole}>
      {t('diff.load')}
    </Button>
  )
  const said = [
    modes &&
      !notes.includes('link') &&
      t('diff.modes', { before: permissions(modes.before), after: permissions(modes.after) }),
    ...notes.map(note => t(`diff.${note}`)),
    !withheld &&
      hunks.length === 0 &&
      t(file.status === 'added' || file.status === 'deleted' ? 'diff.empty' : 'diff.same'),
  ].filter(Boolean)
  return (
    <>
      {said.length > 0 && <p className={shared.caption}>{said.join(' ')}</p>}
      {withheld && (
        <Notice actions={withheld === 'large' && load}>
          {t(`diff.${withheld}`, { lines: LIMITS.diffLines, megabytes: LIMITS.diffBytes / 2 ** 20 })}
        </Notice>
      )}
      {hunks.length > 0 && <DiffView path={file.path} hunks={hunks} />}
    </>
  )
}

/** DSH's own view of an edit. */
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'
import { type ComponentType, useMemo } from 'react'
import { useTranslation } from 'react-i18next'
import type { Hunk } from '../../host/contract.ts'
import css from './DiffView.module.css'
import { piecesOf } from './pieces.ts'

const DiffBlock = primitives.DiffBlock as ComponentType<primitives.DiffBlockProps & { labels: object }>

/** DSH compares each piece again, and gives up beyond so many lines. */
const COMPARES = 256

export function DiffView({ path, hunks }: { path: string; hunks: Hunk[] }) {
  const { t } = useTranslation()
  const diffs = useMemo(
    // It has no line numbers, so they go into the headings.
    () => piecesOf(hunks, COMPARES).map(({ line, ...sides }) => ({ ...sides, path: `${path}:${line}` })),
    [path, hunks],
  )
  const labels = {
    codeLabel: t('diff.label'),
    wrapLabel: t('diff.wrap'),
    unwrapLabel: t('diff.unwrap'),
    copy: t('common.copy'),
    copied: t('common.copied'),
  }
  return (
    <div className={css.colours}>
      <DiffBlock diffs={diffs} labels={labels} maxLines={Infinity} />
    </div>
  )
}
